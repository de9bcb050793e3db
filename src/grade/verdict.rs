//! Sums up the rows of all a commit's languages as its verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finding::Outcome;
use super::row::Unit;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Driven,
    Undriven,
    NoTests,
    Inconclusive,
    NoProductionHunks,
}

/// All that a verdict depends on.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub rows: Vec<(Unit, Outcome)>,
    /// Whether some language has hunks to witness and no test module in the commit.
    pub lacks_tests: bool,
    /// Whether the baseline of some language is not green.
    pub lacks_baseline: bool,
    /// Whether some hunk was skipped as `not-built`.
    pub has_unbuilt_code: bool,
}

impl Tally {
    /// Counts the rows with this outcome. Declarations are outside the verdict.
    pub fn count(&self, wanted: Outcome) -> usize {
        self.rows
            .iter()
            .filter(|(unit, outcome)| *outcome == wanted && *unit != Unit::Declaration)
            .count()
    }

    /// The first rule that holds decides.
    pub fn verdict(&self) -> Verdict {
        let any = |outcome| self.count(outcome) > 0;
        let has_hunks_to_witness = !self.rows.is_empty()
            || self.lacks_tests
            || self.lacks_baseline
            || self.has_unbuilt_code;

        if !has_hunks_to_witness {
            Verdict::NoProductionHunks
        } else if any(Outcome::Survived) {
            Verdict::Undriven
        } else if self.lacks_tests {
            Verdict::NoTests
        } else if self.lacks_baseline || any(Outcome::Inconclusive) || !any(Outcome::Killed) {
            Verdict::Inconclusive
        } else {
            Verdict::Driven
        }
    }
}
