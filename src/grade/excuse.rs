//! Decides when a change that no test minds is no gap in the tests.
//!
//! Some of the facts take a build or a run to learn, so they come through traits and are asked for
//! only when they can decide.

use super::mutant_id::MutantId;
use super::rules::Rules;
use super::skip::SkipReason;
use crate::error::Result;
use crate::ids::HunkId;
use crate::syntax::ConditionChange;

/// What can be learnt about one mutant that survived.
pub trait SurvivorFacts {
    /// Whether its lines are no part of the program on this machine.
    fn is_unbuilt(&mut self) -> Result<bool>;

    /// Returns the reason, if the source shows that no test should mind it.
    fn harmless_reason(&self) -> Option<SkipReason>;

    /// Says what the commit did there, if that was only to change which builds have some code.
    fn condition_change(&self) -> Option<ConditionChange>;

    /// Whether the compiler makes the same code with it and without.
    fn compiles_the_same(&mut self) -> Result<bool>;
}

/// Returns the reason for which a survivor is skipped, if there is one.
pub fn excuse(
    mutant: &MutantId,
    rules: &Rules,
    facts: &mut impl SurvivorFacts,
) -> Result<Option<SkipReason>> {
    let harmless_reason = if rules.excuses_harmless_changes {
        facts.harmless_reason()
    } else {
        None
    };
    // No test could mind typing on another machine either, so the verdict is not blind to it.
    if harmless_reason == Some(SkipReason::Typing) && facts.condition_change().is_none() {
        return Ok(harmless_reason);
    }
    // A group is tried only because reverting one member broke something, so it is built.
    let is_group = matches!(mutant, MutantId::Group(_));
    if !is_group && facts.is_unbuilt()? {
        return Ok(Some(SkipReason::NotBuilt));
    }
    // A trap is no edit of the piece, so how harmless it looks says nothing.
    if !rules.excuses_harmless_changes || mutant.is_trap() {
        return Ok(None);
    }
    if shows_only_in_another_build(facts)? {
        return Ok(Some(SkipReason::NotBuilt));
    }
    if harmless_reason.is_some() {
        return Ok(harmless_reason);
    }
    if mutant.undoes_a_change() && facts.compiles_the_same()? {
        return Ok(Some(SkipReason::Equivalent));
    }
    Ok(None)
}

/// Whether this survivor, whose lines are built, changes only conditions that hold here either way.
fn shows_only_in_another_build(facts: &mut impl SurvivorFacts) -> Result<bool> {
    match facts.condition_change() {
        None => Ok(false),
        Some(ConditionChange::Narrowed) => Ok(true),
        Some(ConditionChange::Rewritten) => facts.compiles_the_same(),
    }
}

/// What can be learnt about the hunks of a language for which the commit has no test.
pub trait UntestedFacts {
    /// Returns the reason, if the source shows that no test should mind it.
    fn harmless_reason(&mut self, hunk: HunkId) -> Option<SkipReason>;

    /// Whether the source leaves it open that the compiler makes the same code without the hunk.
    fn may_compile_the_same(&self, hunk: HunkId) -> bool;

    fn compiles_the_same(&mut self, hunk: HunkId) -> Result<bool>;

    /// Whether the hunk only changes which builds have some code.
    fn only_changes_conditions(&self, hunk: HunkId) -> bool;
}

/// Returns a reason to skip each of these hunks, if no test could be expected to mind any of them.
/// Otherwise they all count towards `no-tests`.
pub fn excuse_untested(
    hunks: &[HunkId],
    rules: &Rules,
    facts: &mut impl UntestedFacts,
) -> Result<Option<Vec<(HunkId, SkipReason)>>> {
    if !rules.excuses_harmless_changes {
        return Ok(None);
    }
    let mut skips = Vec::new();
    let mut for_the_compiler = Vec::new();
    for &hunk in hunks {
        match facts.harmless_reason(hunk) {
            Some(reason) => skips.push((hunk, reason)),
            None if facts.may_compile_the_same(hunk) => for_the_compiler.push(hunk),
            None => return Ok(None),
        }
    }
    for hunk in for_the_compiler {
        if !facts.compiles_the_same(hunk)? {
            return Ok(None);
        }
        if facts.only_changes_conditions(hunk) {
            skips.push((hunk, SkipReason::NotBuilt));
        } else {
            skips.push((hunk, SkipReason::Equivalent));
        }
    }
    Ok(Some(skips))
}
