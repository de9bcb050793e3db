//! The steps from what a mutant's trial showed to its finding, in their order.

use super::excuse::{SurvivorFacts, excuse};
use super::finding::{Finding, Grade};
use super::mutant_id::MutantId;
use super::rules::Rules;
use crate::error::Result;
use crate::ids::HunkId;

/// Amends what the trial by the commit's tests showed. If the mutant has still survived after this,
/// it goes on to [`settle_survivor`].
pub fn settle_trial(
    mutant: &MutantId,
    finding: Finding,
    rules: &Rules,
    only_adds_api: impl FnOnce(HunkId) -> bool,
    facts: &mut impl SurvivorFacts,
) -> Result<Finding> {
    let mut finding = finding.unless_only_new_api(mutant, only_adds_api);
    if finding.grade == Grade::Survived
        && let Some(reason) = excuse(mutant, rules, facts)?
    {
        finding.grade = Grade::Excused(reason);
    }
    Ok(finding)
}

/// Returns the finding of a survivor that has no excuse. The rest of the suite decides, if it was
/// tried. `skipped_test` is one that the commit added or edited, and that the baseline skipped.
pub fn settle_survivor(
    in_rest_of_suite: Option<Finding>,
    skipped_test: Option<&str>,
    other_copy: impl FnOnce() -> Result<Option<String>>,
) -> Result<Finding> {
    let finding = in_rest_of_suite.unwrap_or_else(|| Finding::new(Grade::Survived, ""));
    finding
        .unless_skipped(skipped_test)
        .unless_other_copy(other_copy)
}
