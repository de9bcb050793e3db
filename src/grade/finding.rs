//! What became of one mutant.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::observation::TestResult;
use crate::test_id::TestId;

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

/// An outcome, with what the rules need to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Killed,
    Survived,
    /// It survived, and no test should mind it.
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

    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::Inconclusive(cause) => Some(cause),
            _ => None,
        }
    }

    /// Whether the tests gave a clear answer.
    pub fn is_graded(self) -> bool {
        self.cause().is_none()
    }

    /// Whether it survived, or is inconclusive only because its survival could not be shown.
    pub fn may_be_a_gap(self) -> bool {
        matches!(
            self,
            Self::Survived | Self::Inconclusive(Cause::DidNotRun | Cause::Flaky | Cause::WrongCopy)
        )
    }
}

/// A grade, with what a row shows to support it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub grade: Grade,
    pub evidence: Option<Evidence>,
    pub killed_by: Vec<TestId>,
    /// This is what the deciding test or the compiler said.
    pub message: String,
}

impl Finding {
    pub fn new(grade: Grade, message: impl Into<String>) -> Self {
        Self {
            grade,
            evidence: None,
            killed_by: Vec::new(),
            message: message.into(),
        }
    }

    pub fn killed(evidence: Evidence, killer: &TestResult) -> Self {
        Self {
            grade: Grade::Killed,
            evidence: Some(evidence),
            killed_by: vec![killer.id.clone()],
            message: killer.message.clone(),
        }
    }

    pub fn inconclusive(cause: Cause, message: impl Into<String>) -> Self {
        Self::new(Grade::Inconclusive(cause), message)
    }
}
