//! The ladder: each hunk goes down its rungs until it is graded.
//!
//! | rung | unit | function |
//! | --- | --- | --- |
//! | 1 | `hunk` | `rungs::revert` |
//! | 2 | `statement` | `rungs::guards` |
//! | 3 | `group` | `rungs::group` |
//! | 4 | `placebo` | `rungs::placebo` |
//! | 5 | `declaration` | `rows::declaration` |
//!
//! `rungs` says what each rung tries. `hunk` says when a hunk gets to each, and which of their
//! mutants become rows.
//!
//! [`descend`] keeps no state. It is given the findings so far and starts from the top each time. A
//! rung that needs a mutant which has not been tried returns it as [`Pending`]. The caller tries
//! all that are pending, and calls again.

mod candidates;
mod hunk;
mod rows;
mod rungs;

use std::collections::HashSet;

pub use candidates::{
    Candidates, Groups, GuardSite, HunkContents, NewValue, OldLogic, Part, StandIns,
};
pub use rungs::goes_below_revert;

use super::finding::Findings;
use super::pending::{self, Pending};
use super::row::GradedRow;
use super::rules::Rules;
use crate::ids::HunkId;

/// Returns the rows of these hunks, or else the mutants that must be tried first.
pub fn descend(
    hunks: &[HunkId],
    candidates: &dyn Candidates,
    rules: &Rules,
    findings: &Findings,
) -> Result<Vec<GradedRow>, Pending> {
    let ladder = rungs::Ladder {
        candidates,
        rules,
        findings,
    };
    let mut graded = pending::all(hunks.iter().map(|&id| hunk::go_down(&ladder, id)))?;

    // Stand-ins for values are the last resort, so they wait until every group is known.
    let grouped: HashSet<HunkId> = graded
        .iter()
        .flat_map(|hunk| hunk.group_members())
        .collect();
    let ungrouped = graded.iter_mut().filter(|hunk| !grouped.contains(&hunk.id));
    pending::all(ungrouped.map(|graded| hunk::try_values(&ladder, graded)))?;

    Ok(rows::list(graded, &grouped, findings))
}
