//! Where the time of a run went.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Summed over all workers, so the parts can add up to more than the whole run took.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Timing {
    pub checkout_ms: u64,
    pub build_ms: u64,
    pub builds: u64,
    pub test_ms: u64,
    pub test_runs: u64,
}
