//! Receipts, and the store that keeps them.
//!
//! The JSON Schemas derive from the types that are serialized, so their names and doc comments are
//! part of what `witness schema` prints.

mod answers;
mod audit;
mod branch;
mod commit;
mod common;
mod difference;
mod ledger;
mod left_out;
mod logs;
mod proof;
mod red;
mod run_id;
mod sealed;
mod secrets;
mod spelling;
mod store;
mod summary;
#[cfg(test)]
mod tests;
mod timing;

pub use answers::{
    Detected, Diagnosis, Lint, Problem, ProblemKind, Verification, Violation, ViolationKind, Waived,
};
pub use audit::{AuditReceipt, AuditedCommit};
pub use branch::{ChangedPath, SpannedCommits};
pub use commit::{
    BaselineRun, CommitReceipt, ParentRun, Plan, PlannedHunk, Row, RowEdit, Skipped, Span,
};
pub use common::{Body, GitState, Receipt};
pub use difference::{CutShort, Difference, Searched};
pub use left_out::{LeftOut, SettingsEdit};
pub use logs::Logs;
pub use proof::{Phase, ProofReceipt, Proved};
pub use red::{Provenance, RedReceipt};
pub use run_id::{new_run_id, run_id_start};
pub use sealed::Sealed;
pub use secrets::Secrets;
pub use spelling::{short, timestamp, word};
pub use store::Store;
pub use summary::Summary;
pub use timing::Timing;
