//! From observations to outcomes to verdicts. Nothing here runs anything: it is told what was seen, and answers
//! with what to try next.

mod baseline;
mod ladder;
mod red;
#[cfg(test)]
mod tests;
mod trial;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use baseline::{Baseline, RunStatus};
pub use ladder::{
    Choices, Climb, Entry, GuardMoves, HunkMoves, Moves, MutantId, OldLogic, Rungs, StandInSite,
    climb,
};
pub use red::{FailureClass, Red, RedCause, red_baseline, red_class};
pub use trial::{BaselineTests, Finding, Request, judge};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Killed,
    Survived,
    Inconclusive,
}

/// Strongest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Assertion,
    Reproduced,
    Crash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Broken,
    Crash,
    Timeout,
    Memory,
    Flaky,
    DidNotRun,
    WrongCopy,
}

/// What became of one mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Killed,
    Survived,
    /// It survived, and a rule says that no test should mind.
    Excused,
    Inconclusive(Cause),
}

impl Grade {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Killed => Outcome::Killed,
            Self::Survived | Self::Excused => Outcome::Survived,
            Self::Inconclusive(_) => Outcome::Inconclusive,
        }
    }

    /// Whether it survived, or is inconclusive only because survival could not be shown. No other row may hide it.
    pub fn may_be_a_gap(self) -> bool {
        matches!(
            self,
            Self::Survived | Self::Inconclusive(Cause::DidNotRun | Cause::Flaky | Cause::WrongCopy)
        )
    }

    pub fn is_graded(self) -> bool {
        !matches!(self, Self::Inconclusive(_))
    }
}

/// All that a verdict depends on.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub rows: Vec<(Unit, Outcome)>,
    pub lacks_tests: bool,
    pub lacks_baseline: bool,
    pub has_unbuilt_code: bool,
}

impl Tally {
    pub fn verdict(&self) -> Verdict {
        let any = |wanted: Outcome| {
            self.rows
                .iter()
                .any(|&(unit, outcome)| outcome == wanted && unit != Unit::Declaration)
        };
        match () {
            () if self.rows.is_empty()
                && !self.lacks_tests
                && !self.lacks_baseline
                && !self.has_unbuilt_code =>
            {
                Verdict::NoProductionHunks
            }
            () if any(Outcome::Survived) => Verdict::Undriven,
            () if self.lacks_tests => Verdict::NoTests,
            () if self.lacks_baseline || any(Outcome::Inconclusive) || !any(Outcome::Killed) => {
                Verdict::Inconclusive
            }
            () => Verdict::Driven,
        }
    }
}

impl Verdict {
    pub fn exit_status(self, strict: bool) -> u8 {
        u8::from(
            matches!(self, Self::Undriven | Self::NoTests) || strict && self == Self::Inconclusive,
        )
    }
}

/// Why a hunk has no row.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    Comment,
    Format,
    Annotation,
    Deletion,
    NotBuilt,
    Waived,
    Moved,
    Rename,
    Import,
    Typing,
    Logging,
    Equivalent,
}
