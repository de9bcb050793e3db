//! The fields that all kinds of receipt share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::audit::AuditReceipt;
use super::commit::CommitReceipt;
use super::proof::ProofReceipt;
use super::red::RedReceipt;
use super::timing::Timing;
use crate::settings::Grading;

/// What every kind of receipt holds, around what is its own.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    #[serde(flatten)]
    pub body: Body,
    pub run_id: String,
    pub exit_status: u8,
    pub timestamp_utc: String,
    pub duration_ms: u64,
    pub timing: Timing,
    /// The user's own checkout when the run began.
    pub git: GitState,
    /// Versions of witness and of the runners.
    pub tool: BTreeMap<String, String>,
    pub settings: Grading,
    /// `sha256:` and the hash of all other fields in canonical JSON (RFC 8785).
    pub digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "schema")]
pub enum Body {
    #[serde(rename = "witness.commit.v1")]
    Commit(Box<CommitReceipt>),
    #[serde(rename = "witness.audit.v1")]
    Audit(AuditReceipt),
    #[serde(rename = "witness.req.v1")]
    Red(RedReceipt),
    #[serde(rename = "witness.proof.v1")]
    Proof(ProofReceipt),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GitState {
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub dirty: bool,
}
