//! Rungs 1 to 4. Each chooses the mutants to try, and returns those that speak for the rung.

use super::candidates::{Candidates, GuardSite, StandIns};
use crate::grade::finding::{Cause, Findings, Grade};
use crate::grade::mutant_id::MutantId;
use crate::grade::pending::{self, Pending};
use crate::grade::rules::{GuardRule, Rules};
use crate::ids::HunkId;

const BROKEN: Grade = Grade::Inconclusive(Cause::Broken);
const CRASH: Grade = Grade::Inconclusive(Cause::Crash);

/// What every rung reads.
pub struct Ladder<'a> {
    pub candidates: &'a dyn Candidates,
    pub rules: &'a Rules,
    pub findings: &'a Findings,
}

/// A mutant that has its grade.
#[derive(Clone)]
pub struct Tried {
    pub mutant: MutantId,
    pub grade: Grade,
}

/// A guard, with the edit that speaks for it.
pub struct TriedGuard {
    pub site: GuardSite,
    pub edit: Tried,
}

impl Ladder<'_> {
    fn tried(&self, mutant: MutantId) -> Result<Tried, Pending> {
        match self.findings.get(&mutant) {
            Some(finding) => Ok(Tried {
                mutant,
                grade: finding.grade,
            }),
            None => Err(Pending::on(mutant)),
        }
    }
}

/// Rung 1: the hunk is reverted alone.
pub fn revert(ladder: &Ladder, hunk: HunkId) -> Result<Tried, Pending> {
    ladder.tried(MutantId::Revert(hunk))
}

/// A hunk goes on to the lower rungs if its revert is broken, or crashes without killing.
pub fn goes_below_revert(revert: Grade) -> bool {
    revert == BROKEN || revert == CRASH
}

/// Rung 2: each guard of the hunk is disarmed, one at a time.
pub fn guards(ladder: &Ladder, hunk: HunkId) -> Result<Vec<TriedGuard>, Pending> {
    let rule = ladder.rules.guards;
    let mut steps = Vec::new();
    // This says, for each guard so far, whether those inside it are to be tried now.
    let mut is_open: Vec<bool> = Vec::new();
    for (index, &site) in ladder.candidates.contents(hunk).guards.iter().enumerate() {
        if rule == GuardRule::DisarmNew && site.holder.is_some_and(|holder| !is_open[holder]) {
            is_open.push(false);
            continue;
        }
        let step = disarm(ladder, hunk, index, site);
        // A guard inside a survivor gets no row, so it waits for its holder's grade.
        is_open.push(match &step {
            Ok(Some(guard)) => !matches!(guard.edit.grade, Grade::Survived | Grade::Excused(_)),
            Ok(None) => true,
            Err(_) => false,
        });
        steps.push(step);
    }
    Ok(pending::all(steps)?.into_iter().flatten().collect())
}

/// Tries a guard's edits in turn, up to the first that builds. A guard with none gets no row.
fn disarm(
    ladder: &Ladder,
    hunk: HunkId,
    guard: usize,
    site: GuardSite,
) -> Result<Option<TriedGuard>, Pending> {
    for edit in 0..site.edits {
        let edit = ladder.tried(MutantId::Guard { hunk, guard, edit })?;
        if edit.grade != BROKEN || ladder.rules.guards == GuardRule::RemoveEvery {
            return Ok(Some(TriedGuard { site, edit }));
        }
    }
    Ok(None)
}

/// Rung 3: the hunk is reverted with those that it is tied to, then with those of its function,
/// then with those of its file. Returns the narrowest group that says anything about the tests.
pub fn group(ladder: &Ladder, hunk: HunkId, revert: &Tried) -> Result<Option<Tried>, Pending> {
    let groups = ladder.candidates.groups(hunk);
    let is_alone = |members: &[HunkId]| members == [hunk];
    let mut last = revert.clone();

    for members in [&groups.by_name, &groups.by_value] {
        if goes_below_revert(last.grade) && !is_alone(members) {
            last = ladder.tried(MutantId::Group(members.clone()))?;
        }
    }
    // A crash goes no wider: hunks that share only a function or a file would lend it their kills.
    for members in [&groups.function, &groups.file] {
        if last.grade == BROKEN && !is_alone(members) {
            last = ladder.tried(MutantId::Group(members.clone()))?;
        }
    }

    if last.grade.is_informative() {
        Ok(Some(last))
    } else {
        Ok(None)
    }
}

/// Rung 4: a body or a value is replaced by each of its stand-ins. Returns the one that speaks for
/// them all, unless none builds.
pub fn placebo(ladder: &Ladder, stand_ins: StandIns) -> Result<Option<Tried>, Pending> {
    let tried = pending::all(stand_ins.mutants().map(|mutant| ladder.tried(mutant)))?;
    let built = tried.into_iter().filter(|tried| tried.grade != BROKEN);
    Ok(built.min_by_key(|tried| precedence(tried.grade)))
}

/// Of several stand-ins, the one with the lowest number speaks. So the function has survived if any
/// stand-in did, and is not killed while one might have.
fn precedence(grade: Grade) -> u8 {
    match grade {
        Grade::Survived => 0,
        Grade::Inconclusive(Cause::DidNotRun | Cause::Flaky | Cause::WrongCopy | Cause::Budget) => {
            1
        }
        Grade::Killed => 2,
        Grade::Excused(_) => 3,
        Grade::Inconclusive(Cause::Crash | Cause::Timeout | Cause::Memory | Cause::Broken) => 4,
    }
}
