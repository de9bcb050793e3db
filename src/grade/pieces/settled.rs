//! Finds the pieces that need no run of their own.

use super::candidates::{PieceCandidates, PiecePurpose};
use super::fate::Fate;
use crate::grade::finding::{Cause, Grade};
use crate::grade::mutant_id::MutantId;
use crate::grade::row::GradedRow;
use crate::ids::PieceId;

/// Returns the piece's fate, if the ladder's rows or the source decide it.
pub fn fate(piece: PieceId, rows: &[GradedRow], candidates: &dyn PieceCandidates) -> Option<Fate> {
    if let Some(row) = rows.iter().find(|row| speaks_for(row, piece, candidates)) {
        return Some(match row.finding.grade {
            // Such a row becomes no skip of its own.
            Grade::Excused(reason) if !row.mutant.reverts_hunks() => Fate::Skipped(reason),
            _ => Fate::InRow(row.mutant.clone()),
        });
    }
    let facts = candidates.facts(piece);
    // A hunk that is nothing but this piece has tried it already.
    let is_its_own_kill = |row: &&GradedRow| {
        row.finding.grade == Grade::Killed
            && matches!(row.mutant, MutantId::Revert(hunk) if facts.own_hunks.contains(&hunk))
    };
    let needs_more = matches!(facts.purpose, PiecePurpose::Path | PiecePurpose::Result);
    match rows.iter().find(is_its_own_kill) {
        Some(row) if !needs_more => Some(Fate::Killed(row.mutant.clone())),
        _ => facts.skip.map(Fate::Skipped),
    }
}

/// Whether the piece lies in what this mutant takes back or replaces, in whole or in part.
pub fn lies_in(piece: PieceId, mutant: &MutantId, candidates: &dyn PieceCandidates) -> bool {
    match mutant.reverted_hunks() {
        Some(reverted) => {
            let hunks = &candidates.facts(piece).hunks;
            hunks.iter().any(|hunk| reverted.contains(hunk))
        }
        None => candidates.lies_in(piece, mutant),
    }
}

/// A row that is or may be a gap speaks for all in it. So does a hunk whose revert hangs, where the
/// ladder ends. An excuse speaks only for what lies wholly within it.
fn speaks_for(row: &GradedRow, piece: PieceId, candidates: &dyn PieceCandidates) -> bool {
    let grade = row.finding.grade;
    if let (Grade::Excused(_), Some(reverted)) = (grade, row.mutant.reverted_hunks()) {
        let hunks = &candidates.facts(piece).hunks;
        return hunks.iter().all(|hunk| reverted.contains(hunk));
    }
    let is_final =
        grade.may_be_a_gap() || matches!(grade, Grade::Excused(_)) || is_hung_revert(row);
    is_final && lies_in(piece, &row.mutant, candidates)
}

pub fn is_hung_revert(row: &GradedRow) -> bool {
    let hangs = matches!(
        row.finding.grade.cause(),
        Some(Cause::Timeout | Cause::Memory)
    );
    hangs && matches!(row.mutant, MutantId::Revert(_))
}
