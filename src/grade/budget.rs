//! The rows that say that the budget was spent. A run that it stopped is never `driven`.

use super::finding::{Cause, Finding};
use super::mutant_id::MutantId;
use super::row::{GradedRow, Unit};
use crate::ids::HunkId;

/// Returns the row of a hunk that was never tried.
pub fn untried_row(hunk: HunkId) -> GradedRow {
    GradedRow::new(
        hunk,
        Unit::Hunk,
        MutantId::Revert(hunk),
        Finding::of_spent_budget(),
    )
}

/// Every mutant may have its grade, and yet the run on the parent or the traced run be missing. If
/// none of these rows shows that the budget was spent, this returns one for the whole change.
pub fn row_for_unfinished_checks(hunks: &[HunkId], rows: &[GradedRow]) -> Option<GradedRow> {
    let shows_it = |row: &GradedRow| row.finding.grade.cause() == Some(Cause::Budget);
    if rows.iter().any(shows_it) {
        return None;
    }
    let mutant = MutantId::Group(hunks.to_vec());
    Some(GradedRow::new(
        *hunks.first()?,
        Unit::Group,
        mutant,
        Finding::of_spent_budget(),
    ))
}
