//! The receipt of a test or requirement that was run without its implementation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grade::{FailureClass, RedCause};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RedReceipt {
    /// Null with `--test`.
    pub req_id: Option<String>,
    /// The work item that owns the requirement.
    pub obpi_id: Option<String>,
    pub tests: Vec<String>,
    /// The working tree that the tests came from.
    pub tree: String,
    /// Null where the tests came with the first commit.
    pub base_commit: Option<String>,
    pub base_provenance: Provenance,
    pub failure_class: FailureClass,
    pub cause: Option<RedCause>,
    pub detail: String,
    /// The end of what the deciding run printed: 4,000 characters at most.
    pub output_tail: String,
    pub output_truncated: bool,
    /// Of the test run on the graft; null if none finished.
    pub graft_exit_status: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Provenance {
    /// The base is `HEAD`.
    WorkingTree,
    Reconstructed,
}
