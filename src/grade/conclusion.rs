//! The rules that follow the ladder: excused rows become skips, and the parent's run has its say.

use super::baseline::RunStatus;
use super::finding::{Finding, Findings, Grade};
use super::ladder::goes_below_revert;
use super::mutant_id::MutantId;
use super::row::{GradedRow, Unit};
use super::rules::Rules;
use super::skip::SkipReason;
use crate::error::Result;
use crate::ids::{HunkId, PieceId};
use crate::test_id::TestId;

/// What became of one language's hunks.
pub struct Conclusion {
    pub rows: Vec<GradedRow>,
    pub skips: Vec<LateSkip>,
    pub parent: RunStatus,
}

/// A skip that is known only once tests have run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LateSkip {
    Hunk(HunkId, SkipReason),
    Piece(PieceId, SkipReason),
    /// The guard, function or value that this mutant edits is not built on this machine.
    Unbuilt(MutantId),
    /// The waived guards and functions of this hunk, if it has any, would have had rows.
    WaivedInside(HunkId),
}

/// What can be learnt about the change as a whole. `killers` are the tests on which a `driven`
/// would rest; there are none where it is out of the question.
pub trait ParentFacts {
    /// Returns how the commit's tests do on the parent's production code.
    fn status(&mut self, killers: &[TestId]) -> Result<RunStatus>;

    /// Returns the same of the rest of the suite, if that has judged any mutant.
    fn status_in_rest_of_suite(&mut self, killers: &[TestId]) -> Result<Option<RunStatus>>;

    /// Returns all the hunks that set the commit apart from its parent, or `None` if `--only`
    /// asked about part of them.
    fn whole_change(&self) -> Option<Vec<HunkId>>;

    /// Returns a reason for each hunk, if undoing them all changes nothing that a test should mind.
    fn harmless_reasons(&self) -> Option<Vec<(HunkId, SkipReason)>>;

    /// Names a test that the commit added or edited and that was skipped, if there is one.
    fn skipped_test(&self) -> Option<&str>;

    /// Describes a copy of a changed file that the tests load, other than the checkout's.
    fn other_copy(&mut self) -> Result<Option<String>>;
}

/// Takes the rows that the ladder gave for these hunks, and returns those of the receipt.
pub fn conclude(
    hunks: &[HunkId],
    rows: Vec<GradedRow>,
    findings: &Findings,
    rules: &Rules,
    facts: &mut impl ParentFacts,
) -> Result<Conclusion> {
    let (excused, rows): (Vec<_>, Vec<_>) = rows
        .into_iter()
        .partition(|row| matches!(row.finding.grade, Grade::Excused(_)));
    let mut skips = Vec::new();
    for row in &excused {
        for skip in skips_for_excused(row, &rows, findings) {
            if !skips.contains(&skip) {
                skips.push(skip);
            }
        }
    }
    for &hunk in hunks {
        if goes_below_revert(findings[&MutantId::Revert(hunk)].grade) {
            skips.push(LateSkip::WaivedInside(hunk));
        }
    }

    let mut conclusion = Conclusion {
        rows,
        skips,
        parent: RunStatus::NotRun,
    };
    if rules.runs_parent && !conclusion.rows.is_empty() {
        conclusion.parent = parent_status(&conclusion.rows, facts)?;
    }
    if conclusion.parent == RunStatus::Green {
        apply_green_parent(&mut conclusion, facts)?;
    }
    Ok(conclusion)
}

/// Returns what stands in the place of an excused row. `kept` are the rows that are not excused.
fn skips_for_excused(row: &GradedRow, kept: &[GradedRow], findings: &Findings) -> Vec<LateSkip> {
    let Grade::Excused(reason) = row.finding.grade else {
        return Vec::new();
    };
    match &row.mutant {
        MutantId::Revert(hunk) => vec![LateSkip::Hunk(*hunk, reason)],
        MutantId::Group(members) => {
            let rests_on_the_group = |hunk: HunkId| {
                let revert = findings.get(&MutantId::Revert(hunk));
                revert.is_some_and(|revert| !revert.grade.is_conclusive())
                    && kept.iter().all(|row| row.hunk != hunk)
            };
            members
                .iter()
                .filter(|&&hunk| rests_on_the_group(hunk))
                .map(|&hunk| LateSkip::Hunk(hunk, reason))
                .collect()
        }
        MutantId::Piece { piece, .. } => vec![LateSkip::Piece(*piece, reason)],
        // Code that is not built is listed, since the verdict is blind to it.
        inner if reason == SkipReason::NotBuilt => vec![LateSkip::Unbuilt(inner.clone())],
        MutantId::Guard { .. } | MutantId::StandIn { .. } => {
            let lists_the_hunk = |other: &GradedRow| {
                let reverted = other.mutant.reverted_hunks().unwrap_or_default();
                other.hunk == row.hunk || reverted.contains(&row.hunk)
            };
            if kept.iter().any(lists_the_hunk) {
                return Vec::new();
            }
            vec![LateSkip::Hunk(row.hunk, reason)]
        }
    }
}

fn has_grade(rows: &[GradedRow], grade: Grade) -> bool {
    rows.iter().any(|row| row.finding.grade == grade)
}

/// The parent is green only if every set of tests that has judged is green there.
fn parent_status(rows: &[GradedRow], facts: &mut impl ParentFacts) -> Result<RunStatus> {
    let mut killers = Vec::new();
    if !has_grade(rows, Grade::Survived) {
        killers.extend(rows.iter().flat_map(|row| row.finding.killed_by.clone()));
    }
    let status = facts.status(&killers)?;
    if status != RunStatus::Green {
        return Ok(status);
    }
    match facts.status_in_rest_of_suite(&killers)? {
        None | Some(RunStatus::Empty) => Ok(RunStatus::Green),
        Some(status) => Ok(status),
    }
}

/// Tests that pass on the parent cannot tell the commit from it, so the commit is never `driven`.
/// Where no row survived, the whole change is added as one that did.
fn apply_green_parent(conclusion: &mut Conclusion, facts: &mut impl ParentFacts) -> Result<()> {
    let rows = &mut conclusion.rows;
    if has_grade(rows, Grade::Survived) {
        return Ok(());
    }
    let (Some(members), Some(first)) = (facts.whole_change(), rows.first()) else {
        return Ok(());
    };
    let first_hunk = first.hunk;

    // Hunks may need each other and still be harmless together, as an import and its annotation.
    if let Some(reasons) = facts.harmless_reasons() {
        for (hunk, reason) in reasons {
            if rows.iter().any(|row| row.hunk == hunk) {
                conclusion.skips.push(LateSkip::Hunk(hunk, reason));
            }
        }
        rows.clear();
        conclusion.parent = RunStatus::NotRun;
        return Ok(());
    }

    let finding = Finding::new(Grade::Survived, "the commit's tests pass on its parent")
        .unless_skipped(facts.skipped_test())
        .unless_other_copy(|| facts.other_copy())?;
    if has_grade(rows, finding.grade) {
        return Ok(());
    }
    let mutant = MutantId::Group(members);
    rows.retain(|row| row.mutant != mutant);
    rows.push(GradedRow {
        is_from_parent_run: true,
        ..GradedRow::new(first_hunk, Unit::Group, mutant, finding)
    });
    Ok(())
}
