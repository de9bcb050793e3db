//! The receipt of a range of commits.

use crate::settings::FailOn;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::commit::{Row, Span};
use crate::error::Error;
use crate::grade::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AuditReceipt {
    /// As it was given.
    pub range: String,
    /// `K/N`, where only that share was audited.
    pub shard: Option<String>,
    /// Oldest first.
    pub commits: Vec<AuditedCommit>,
    /// By verdict. Commits with an error count under `error`.
    pub counts: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AuditedCommit {
    pub commit: String,
    pub subject: String,
    pub committed_utc: String,
    pub verdict: Option<Verdict>,
    pub detail: String,
    /// Those of the conditions in the audit's `fail_on` that hold for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_on: Option<Vec<FailOn>>,
    /// Sentences on what its verdict leaves out: edited settings, waivers and uncovered files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// The first place that it changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Span>,
    pub receipt_id: Option<String>,
    /// Whether an earlier receipt was taken, and nothing run.
    pub reused: bool,
    /// Why there is no verdict.
    pub error: Option<Error>,
    /// Its receipt's rows, for reports. Only survivors keep their `diff`, and only a short one.
    pub rows: Vec<Row>,
}
