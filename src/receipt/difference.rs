//! What the search for a survivor's difference did, and what it found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An input on which the commit and the mutant behave differently.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// The call, as source text. For an existing test, its id.
    pub input: String,
    /// What the commit gives.
    pub commit: String,
    /// What the mutant gives.
    pub mutant: String,
    /// The test that passed twice on the commit, and failed on the mutant.
    pub test: String,
    /// A patch that adds that test. Null if it exists already, outside the commit's modules.
    pub patch: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Searched {
    /// How many inputs were tried.
    pub inputs: usize,
    /// How many of them ran the survivor's lines. Null where that cannot be told.
    pub reached: Option<usize>,
    /// Why the search ended early with no difference, if it did.
    pub cut_short: Option<CutShort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CutShort {
    /// No test that can be varied gets near the survivor through the public API.
    NothingToVary,
    /// No input is varied in the survivor's language, so only existing tests were tried.
    Language,
    /// This system cannot confine a varied input, so only existing tests were tried.
    Unconfined,
    /// The inputs took too long.
    Slow,
    /// Some inputs seemed to differ, and their tests did not bear that out.
    Unconfirmed,
    Budget,
    /// The varied tests could not be built or run. The search's log says why.
    Failed,
}
