//! Every rule that makes a verdict. Nothing here runs a test or reads a file: it is told what was
//! seen, and answers with what to try next or with what that shows.

mod baseline;
mod finding;
mod ladder;
mod parent;
mod red;
mod row;
mod rules;
mod skip;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use baseline::{Baseline, BaselineTests, RunStatus};
pub use finding::{Cause, Evidence, Finding, Grade, Outcome};
pub use ladder::{
    Choices, Climb, Entry, GuardMoves, HunkMoves, Moves, MutantId, OldLogic, Rungs, StandInSite,
    climb,
};
pub use parent::ParentResults;
pub use red::{FailureClass, Red, RedCause, red_baseline, red_class};
pub use row::Unit;
pub use rules::CrashRules;
pub use skip::SkipReason;
pub use trial::{Trial, TrialRequest};
pub use verdict::{Tally, Verdict};
