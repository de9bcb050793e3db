//! Lists the rows of all the hunks, once every rung has had its answer.

use std::collections::HashSet;

use super::hunk::GradedHunk;
use super::rungs::Tried;
use crate::grade::finding::Findings;
use crate::grade::row::{GradedRow, Unit};
use crate::ids::HunkId;

/// `grouped` are the members of the groups that have rows.
pub fn list(
    hunks: Vec<GradedHunk>,
    grouped: &HashSet<HunkId>,
    findings: &Findings,
) -> Vec<GradedRow> {
    let mut rows = Vec::new();
    // A group, or a function that spans several hunks, is listed once, under the first of them.
    let mut listed = HashSet::new();
    for hunk in hunks {
        let id = hunk.id;
        for (unit, Tried { mutant, .. }) in rows_of(hunk, grouped.contains(&id)) {
            if listed.insert(mutant.clone()) {
                let finding = findings[&mutant].clone();
                rows.push(GradedRow::new(id, unit, mutant, finding));
            }
        }
    }
    rows
}

fn rows_of(hunk: GradedHunk, is_grouped: bool) -> Vec<(Unit, Tried)> {
    let mut rows = hunk.rows.clone();
    if is_grouped && !hunk.revert.grade.is_conclusive() {
        // A group replaces its members' rows that say nothing, and never a possible gap.
        rows.retain(|(_, tried)| tried.grade.is_informative());
    } else {
        rows.extend(declaration(&hunk));
    }
    if let Some(group) = hunk.group {
        rows.push((Unit::Group, group));
    }
    rows
}

/// Rung 5: a hunk with nothing to grade is listed as a declaration, which is outside the verdict.
///
/// Logic is never filed so. If no rung could grade it, and no row of the hunk says so already, the
/// hunk's inconclusive revert becomes a row.
fn declaration(hunk: &GradedHunk) -> Option<(Unit, Tried)> {
    let has_inconclusive_row = hunk
        .rows
        .iter()
        .any(|(_, tried)| !tried.grade.is_conclusive());
    if !hunk.ungraded.is_empty() && !has_inconclusive_row {
        Some((Unit::Hunk, hunk.revert.clone()))
    } else if hunk.rows.is_empty() {
        Some((Unit::Declaration, hunk.revert.clone()))
    } else {
        None
    }
}
