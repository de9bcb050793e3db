//! What a receipt holds of a change that spans several commits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SpannedCommits {
    /// Merges are not counted.
    pub count: usize,
    /// Whether a shallow clone may lack some of them.
    pub is_cut_short: bool,
    /// The first line of the message of the newest that is no merge.
    pub newest_subject: Option<String>,
}

/// A path that the change touches, with the id of what it holds before and after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChangedPath {
    pub path: String,
    pub old_id: Option<String>,
    pub new_id: Option<String>,
}
