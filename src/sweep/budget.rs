//! Gets the most out of a budget, and accounts for what is left when it is spent.
//!
//! A kill counts only once it is confirmed, and the executor confirms a batch at its end. So under a
//! budget, mutants are tried in portions that each take a small part of the time left.

use crate::change::Piece;
use std::collections::HashSet;
use std::time::Duration;

use super::input::{Sweep, SweepResult};
use super::rows;
use crate::error::Result;
use crate::grade::{self, Baseline, RunStatus};
use crate::ids::{HunkId, PieceId};
use crate::mutant::Mutant;

/// The rows of mutants that were not tried name this log.
pub const BUDGET_LOG: &str = "budget";
/// A portion should take no more than one part in this many of the time left.
const PARTS_OF_TIME_LEFT: u32 = 4;

/// Says how many mutants to try at once.
pub struct Portions {
    size: usize,
    least: usize,
}

impl Portions {
    pub fn new(time_left: Option<Duration>, jobs: usize) -> Self {
        let size = if time_left.is_some() {
            jobs
        } else {
            usize::MAX
        };
        Self { size, least: size }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Learns from a portion of so many mutants. The size at most doubles, as mutants differ much.
    pub fn adapt(&mut self, mutants: usize, took: Duration, time_left: Duration) {
        let each = took.as_secs_f64() / mutants as f64;
        let fitting = ((time_left / PARTS_OF_TIME_LEFT).as_secs_f64() / each) as usize;
        self.size = fitting.clamp(self.least, mutants.saturating_mul(2).max(self.size));
    }
}

/// Returns the hunks that have pieces, and only these.
pub fn hunks_made_of(sweep: &Sweep, pieces: &[PieceId]) -> HashSet<HunkId> {
    let (chosen, others): (Vec<_>, Vec<_>) =
        (sweep.change.pieces.iter_enumerated()).partition(|(id, _)| pieces.contains(id));
    let hunks_of = |pieces: Vec<(PieceId, &Piece)>| -> HashSet<HunkId> {
        pieces
            .iter()
            .flat_map(|(_, piece)| piece.hunks.clone())
            .collect()
    };
    &hunks_of(chosen) - &hunks_of(others)
}

pub fn note_in_log(sweep: &Sweep) -> Result<()> {
    let note = "not graded: the budget was spent";
    sweep.context.logs.note(BUDGET_LOG, note)
}

/// Returns the result of a sweep that the budget stopped before its baseline had ended.
pub fn before_baseline(sweep: &Sweep) -> Result<SweepResult> {
    note_in_log(sweep)?;
    let row = |&hunk: &HunkId| {
        let mutant = Mutant::revert(sweep.change, &[hunk]);
        let log = sweep.context.logs.path(BUDGET_LOG);
        rows::row(&grade::untried_row(hunk), &mutant, log)
    };
    Ok(SweepResult {
        rows: sweep.hunks.iter().map(row).collect(),
        baseline: Baseline {
            status: RunStatus::Timeout,
            detail: "the budget was spent before they had run".to_owned(),
            ..Baseline::default()
        },
        ..SweepResult::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn portions_grow_while_there_is_time_and_shrink_to_the_jobs() {
        let seconds = Duration::from_secs;
        assert_eq!(Portions::new(None, 2).size(), usize::MAX);

        let mut portions = Portions::new(Some(seconds(100)), 2);
        let mut next = |took, left| {
            portions.adapt(portions.size(), seconds(took), seconds(left));
            portions.size()
        };
        assert_eq!(
            [next(0, 99), next(4, 96), next(8, 20), next(5, 1)],
            [4, 8, 5, 2]
        );
    }
}
