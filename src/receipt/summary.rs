//! The few fields of a stored receipt by which it is listed and found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What is needed to find a receipt. It is read without checking the digest.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Summary {
    pub run_id: String,
    pub schema: String,
    pub timestamp_utc: String,
    pub commit: Option<String>,
    pub base: Option<String>,
    pub tree: Option<String>,
    pub base_tree: Option<String>,
    pub spans_commits: bool,
    pub subject: Option<String>,
    pub verdict: Option<String>,
    pub req_id: Option<String>,
    pub failure_class: Option<String>,
    pub base_provenance: Option<String>,
    pub exit_status: u8,
}

impl Summary {
    /// Puts the newest first. One that could not be read has no time, and counts as the newest.
    pub fn sort(summaries: &mut [Self]) {
        summaries.sort_by(|one, other| other.recency().cmp(&one.recency()));
    }

    fn recency(&self) -> (bool, &str, &str) {
        let is_unreadable = self.timestamp_utc.is_empty();
        (is_unreadable, &self.timestamp_utc, &self.run_id)
    }
}
