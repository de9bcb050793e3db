//! A row as the rules see it. The sweep adds its place and its diff for the receipt.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::mutant_id::MutantId;
use crate::ids::HunkId;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Hunk,
    Group,
    Placebo,
    Statement,
    Declaration,
}

#[derive(Clone, Debug)]
pub struct GradedRow {
    /// The row is listed under this hunk.
    pub hunk: HunkId,
    pub unit: Unit,
    /// Of the mutants that were tried for the row, this one stands for it.
    pub mutant: MutantId,
    pub finding: Finding,
    /// Whether the finding comes from the run on the parent, and not from a trial of the mutant.
    pub is_from_parent_run: bool,
    /// A killed row counts this many pieces.
    pub pieces: usize,
}

impl GradedRow {
    pub fn new(hunk: HunkId, unit: Unit, mutant: MutantId, finding: Finding) -> Self {
        Self {
            hunk,
            unit,
            mutant,
            finding,
            is_from_parent_run: false,
            pieces: 0,
        }
    }
}
