//! The receipt of written mutation proofs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grade::{PhaseName, PhaseStatus, ProofCause, ProofResult, ProofVerdict};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ProofReceipt {
    pub commit: String,
    pub tree: String,
    pub at_head: bool,
    pub verdict: ProofVerdict,
    /// Whether each test was green again once its edits were undone.
    pub restored: bool,
    /// Whether some entries were left out, or another file stood in for the commit's own.
    pub partial: bool,
    pub proofs: Vec<Proved>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Proved {
    pub id: String,
    pub test: String,
    /// The defect that it imitates.
    pub note: String,
    pub watches: Option<String>,
    pub blind_to: Option<String>,
    pub package: Option<String>,
    pub result: ProofResult,
    pub cause: Option<ProofCause>,
    /// What to do about the result; empty if it is `red-proofed`.
    pub fix: String,
    /// Where the first edit of `inject` is made.
    pub path: String,
    pub line: usize,
    /// The injected defect, as a patch.
    pub diff: String,
    pub phases: Vec<Phase>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Phase {
    pub name: PhaseName,
    pub status: PhaseStatus,
    /// What the test or the compiler said.
    pub message: String,
    /// Relative to the store.
    pub log: String,
}
