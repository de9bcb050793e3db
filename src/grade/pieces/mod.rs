//! A kill speaks only for the piece that earned it. So after the ladder, each piece is graded.
//!
//! 1. `settled` finds the pieces that need no run: a row or a skip speaks for them already.
//! 2. `fate` tries each of the others: by its reach, by undoing it, and by near misses.
//! 3. `accounts` gives every piece one row, skip or count, and amends the ladder's rows by that.
//!
//! Like the ladder, [`grade_pieces`] keeps no state, and says which mutants it is waiting for.

mod accounts;
mod candidates;
mod fate;
mod settled;

use std::collections::BTreeMap;

pub use accounts::{Account, PieceRows};
pub use candidates::{FunctionId, NearMissCounts, PieceCandidates, PieceFacts, PiecePurpose};

use super::finding::Findings;
use super::pending::{self, Pending};
use super::row::GradedRow;
use super::rules::Rules;
use crate::ids::PieceId;

/// What every step reads.
struct PieceGrader<'a> {
    ladder_rows: &'a [GradedRow],
    candidates: &'a dyn PieceCandidates,
    rules: &'a Rules,
    findings: &'a Findings,
}

/// Returns the pieces that the ladder's rows leave open. Only their reach has to be known.
pub fn open_pieces(ladder_rows: &[GradedRow], candidates: &dyn PieceCandidates) -> Vec<PieceId> {
    let mut open = candidates.pieces();
    open.retain(|&piece| settled::fate(piece, ladder_rows, candidates).is_none());
    open
}

/// Returns the rows that stand once each piece is accounted for, or else the mutants that must be
/// tried first.
pub fn grade_pieces(
    ladder_rows: &[GradedRow],
    candidates: &dyn PieceCandidates,
    rules: &Rules,
    findings: &Findings,
) -> Result<PieceRows, Pending> {
    let grader = PieceGrader {
        ladder_rows,
        candidates,
        rules,
        findings,
    };
    let mut fates = BTreeMap::new();
    let mut steps = Vec::new();
    for piece in candidates.pieces() {
        let step = match settled::fate(piece, ladder_rows, candidates) {
            Some(fate) => Some(Ok(fate)),
            None => grader.try_piece(piece, &fates),
        };
        if let Some(step) = step {
            steps.push(step.map(|fate| fates.insert(piece, fate)));
        }
    }
    pending::all(steps)?;
    Ok(grader.account_for(fates))
}
