//! Tries the hunks of the files that the product loads or is built from.

use super::input::{Sweep, SweepResult};
use super::rest_of_suite::RestOfSuite;
use super::rows;
use super::test_set::TestSet;
use super::whole_change::WholeChange;
use crate::error::{ErrorKind, Result, WithinBudget};
use crate::grade::{self, Finding, Grade, GradedRow, MutantId, RunStatus, Unit};
use crate::ids::HunkId;
use crate::mutant::Mutant;
use crate::receipt::Row;

const BUDGET_SPENT: &str = "the budget was spent";

/// The rows that loaded files earn.
pub struct LoadedRows {
    rows: Vec<Row>,
    parent: RunStatus,
}

impl LoadedRows {
    pub fn added_to(self, mut result: SweepResult) -> SweepResult {
        result.rows.extend(self.rows);
        result.parent = self.parent;
        result
    }
}

/// The revert of one hunk of a loaded file, or of several from that one on.
struct LoadedRevert<'a> {
    hunk: HunkId,
    mutant: Mutant<'a>,
    log_name: String,
}

/// `parent` is how the tests did on the parent, if they have run there.
pub fn grade<'a>(
    sweep: &Sweep<'a>,
    own_tests: &mut TestSet<'a>,
    rest_of_suite: &mut RestOfSuite<'a>,
    parent: RunStatus,
) -> Result<LoadedRows> {
    let graded = try_each(sweep, own_tests, rest_of_suite, parent).within_budget()?;
    Ok(graded.unwrap_or_else(|| {
        remark_not_judged(sweep, BUDGET_SPENT);
        LoadedRows {
            rows: Vec::new(),
            parent,
        }
    }))
}

fn try_each<'a>(
    sweep: &Sweep<'a>,
    own_tests: &mut TestSet<'a>,
    rest_of_suite: &mut RestOfSuite<'a>,
    parent: RunStatus,
) -> Result<LoadedRows> {
    let reverts = reverts(sweep, own_tests, rest_of_suite)?;
    let mut rows = Vec::new();
    if reverts.is_empty() {
        return Ok(LoadedRows { rows, parent });
    }
    let findings = judge(sweep, &reverts, own_tests, rest_of_suite)?;

    let mut facts = WholeChange {
        sweep,
        own_tests,
        rest_of_suite: rest_of_suite.if_used(),
        skipped_test: None,
    };
    let conclusion = grade::conclude_loaded(&findings, parent, &mut facts)?;
    for index in conclusion.rows {
        let revert = &reverts[index];
        let mutant = MutantId::Revert(revert.hunk);
        let graded = GradedRow::new(revert.hunk, Unit::Hunk, mutant, findings[index].clone());
        let log = sweep.context.logs.path(&revert.log_name);
        rows.push(rows::row(&graded, &revert.mutant, log));
    }
    Ok(LoadedRows {
        rows,
        parent: conclusion.parent,
    })
}

/// Returns a revert for each hunk of the files that the tests may mind.
fn reverts<'a>(
    sweep: &Sweep<'a>,
    own_tests: &mut TestSet,
    rest_of_suite: &mut RestOfSuite,
) -> Result<Vec<LoadedRevert<'a>>> {
    let mut reverts = Vec::new();
    for (index, file) in sweep.change.loaded.iter().enumerate() {
        if file.judged_by != Some(sweep.language) {
            continue;
        }
        let revert = |hunks: &[HunkId], number: usize| LoadedRevert {
            hunk: hunks[0],
            mutant: Mutant::revert(&file.change, hunks),
            log_name: format!("{}-loaded-{}-{number}", sweep.language, index + 1),
        };
        let hunks = file.hunks();
        if grade::is_first_reverted_whole(hunks.len()) {
            let findings = judge(sweep, &[revert(&hunks, 0)], own_tests, rest_of_suite)?;
            if findings[0].grade == Grade::Survived {
                continue;
            }
        }
        for (place, &hunk) in hunks.iter().enumerate() {
            reverts.push(revert(&[hunk], place + 1));
        }
    }
    Ok(reverts)
}

fn judge(
    sweep: &Sweep,
    reverts: &[LoadedRevert],
    own_tests: &mut TestSet,
    rest_of_suite: &mut RestOfSuite,
) -> Result<Vec<Finding>> {
    let mutants: Vec<_> = reverts
        .iter()
        .map(|revert| (&revert.mutant, &*revert.log_name))
        .collect();
    sweep.context.progress.expect(mutants.len(), "mutants");
    let mut findings = own_tests.judge(&mutants, false)?;

    let mut places: Vec<usize> = (0..findings.len()).collect();
    places.retain(|&index| findings[index].grade == Grade::Survived);
    let survivors: Vec<_> = places.iter().map(|&index| mutants[index]).collect();
    if let Some(later) = rest_of_suite.judge(&survivors, &own_tests.parent.overlay, false)? {
        for (index, finding) in places.into_iter().zip(later) {
            findings[index] = finding;
        }
    }
    Ok(findings)
}

/// Takes the result of a sweep that had only loaded files to try. If its tests could not judge
/// them, that is only remarked on, since such a file never makes a commit inconclusive.
pub fn without_failure(sweep: &Sweep, result: Result<SweepResult>) -> Result<SweepResult> {
    let why = match result.within_budget() {
        Ok(Some(result)) if result.baseline.status.is_worse_than_green() => result.baseline.detail,
        Ok(Some(result)) => return Ok(result),
        Ok(None) => BUDGET_SPENT.to_owned(),
        Err(error) if error.kind == ErrorKind::NoRunner => error.message,
        Err(error) => return Err(error),
    };
    remark_not_judged(sweep, &why);
    Ok(SweepResult::default())
}

fn remark_not_judged(sweep: &Sweep, why: &str) {
    sweep.context.logs.remark(format!(
        "the tests could not judge the files that the product loads: {why}"
    ));
}
