//! Every rule that makes a verdict. Nothing here runs a test or reads a file: it is told what was
//! seen, and answers with what to try next or with what that shows.
//!
//! A commit meets the rules in this order:
//!
//! 1. [`Baseline`] says whether the commit's tests are fit to judge.
//! 2. [`descend`] takes each hunk down the ladder, and so chooses the mutants and the rows.
//! 3. A [`Trial`] chooses the runs for one mutant, and says what they show. Its killer has no say
//!    if it [`only_reads_source`].
//! 4. [`settle_trial`] amends that, and excuses a survivor that no test should mind. Any other
//!    survivor goes to [`settle_survivor`], where the rest of the suite and skipped tests count.
//! 5. [`grade_pieces`] tries each piece that no row speaks for yet, by steps 3 and 4 again.
//! 6. [`conclude`] turns excused rows into skips, and applies the run on the parent.
//! 7. [`conclude_loaded`] gives rows to the files that the product loads, where they earn any.
//! 8. [`Tally`] sums the rows up as the verdict.
//! 9. [`Policy`] says whether the commit fails the check.
//!
//! [`Rules`] holds all that the flags change about these steps.
//!
//! The other modes have a file of rules each: `red`, `proof` and `audit`.

mod audit;
mod baseline;
mod budget;
mod conclusion;
mod excuse;
mod finding;
mod ladder;
mod loaded;
mod mutant_id;
mod parent;
mod pending;
mod pieces;
mod policy;
mod proof;
mod red;
mod row;
mod rules;
mod settle;
mod skip;
mod source_reader;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use audit::audit_exit_status;
pub use baseline::{Baseline, BaselineTests, RunStatus};
pub use budget::{row_for_unfinished_checks, untried_row};
pub use conclusion::{Conclusion, LateSkip, ParentFacts, conclude};
pub use excuse::{SurvivorFacts, UntestedFacts, excuse_untested};
pub use finding::{Cause, Evidence, Finding, Findings, Grade, Outcome};
pub use ladder::{
    Candidates, Groups, GuardSite, HunkContents, NewValue, OldLogic, Part, StandIns, descend,
};
pub use loaded::{LoadedTally, conclude_loaded, is_first_reverted_whole};
pub use mutant_id::{MutantId, PieceEdit, StandInKind, StandInSite};
pub use parent::ParentResults;
pub use pieces::{
    Account, FunctionId, NearMissCounts, PieceCandidates, PieceFacts, PiecePurpose, grade_pieces,
    open_pieces,
};
pub use policy::{Policy, PolicyFacts, exit_status};
pub use proof::{
    PhaseName, PhaseStatus, ProofCause, ProofFacts, ProofGrade, ProofResult, ProofVerdict,
    grade_proof, phase_status,
};
pub use red::{
    FailureClass, Red, RedCause, confirm_red, may_need_other_tests, red_baseline, red_class,
    strongest_red,
};
pub use row::{GradedRow, Unit};
pub use rules::{GuardRule, RestoredDeletions, Rules};
pub use settle::{settle_survivor, settle_trial};
pub use skip::SkipReason;
pub use source_reader::only_reads_source;
pub use trial::{ResultAlone, Trial, TrialHints, TrialRequest, check_shared_run};
pub use verdict::{Tally, Verdict};
