//! What became of one mutant, and the rules that amend what its trial showed.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mutant_id::MutantId;
use super::skip::SkipReason;
use crate::error::Result;
use crate::ids::HunkId;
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
    Budget,
}

/// An outcome, with what the rules need to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Killed,
    Survived,
    /// It survived, and no test should mind it.
    Excused(SkipReason),
    Inconclusive(Cause),
}

impl Grade {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Killed => Outcome::Killed,
            Self::Survived | Self::Excused(_) => Outcome::Survived,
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
    pub fn is_conclusive(self) -> bool {
        self.cause().is_none()
    }

    /// Whether it survived, or is inconclusive only because its survival could not be shown.
    pub fn may_be_a_gap(self) -> bool {
        matches!(
            self,
            Self::Survived
                | Self::Inconclusive(
                    Cause::DidNotRun | Cause::Flaky | Cause::WrongCopy | Cause::Budget
                )
        )
    }

    /// Whether it says anything about the tests, so that no other row may take its place. A mutant
    /// that only breaks, crashes or hangs says that the edit was a poor one.
    pub fn is_informative(self) -> bool {
        self.is_conclusive() || self.may_be_a_gap()
    }
}

/// The finding for each mutant that has been tried.
pub type Findings = HashMap<MutantId, Finding>;

/// A grade, with what a row shows to support it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub grade: Grade,
    pub evidence: Option<Evidence>,
    pub killed_by: Vec<TestId>,
    /// Whether the killer crashed, and nothing shows where.
    pub is_unplaced_crash: bool,
    /// This is what the deciding test or the compiler said.
    pub message: String,
}

impl Finding {
    pub fn new(grade: Grade, message: impl Into<String>) -> Self {
        Self {
            grade,
            evidence: None,
            killed_by: Vec::new(),
            is_unplaced_crash: false,
            message: message.into(),
        }
    }

    pub fn killed(evidence: Evidence, killer: &TestResult) -> Self {
        Self {
            grade: Grade::Killed,
            evidence: Some(evidence),
            killed_by: vec![killer.id.clone()],
            is_unplaced_crash: killer.status.is_unplaced_crash(),
            message: killer.message.clone(),
        }
    }

    pub fn inconclusive(cause: Cause, message: impl Into<String>) -> Self {
        Self::new(Grade::Inconclusive(cause), message)
    }

    pub fn of_spent_budget() -> Self {
        Self::inconclusive(Cause::Budget, "")
    }

    /// A mutant that takes away a name which is still in use is broken, even if no test gets as
    /// far as that use. It needs no trial.
    pub fn of_unbound_name(name: &str) -> Self {
        let name = name.trim_start_matches('.');
        let message = format!("the name `{name}` would be left unbound");
        Self::inconclusive(Cause::Broken, message)
    }

    /// A test that only asks for a function which the parent lacks reproduces no bug.
    pub(super) fn unless_only_new_api(
        self,
        mutant: &MutantId,
        only_adds_api: impl FnOnce(HunkId) -> bool,
    ) -> Self {
        if self.evidence == Some(Evidence::Reproduced)
            && let MutantId::Revert(hunk) = *mutant
            && only_adds_api(hunk)
        {
            let message = "the test only asks for a function that the parent lacks";
            return Self::inconclusive(Cause::Broken, message);
        }
        self
    }

    /// Nothing survives if the tests load another copy of its file: they may never have met it.
    pub fn unless_other_copy(
        self,
        other_copy: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<Self> {
        if self.grade == Grade::Survived
            && let Some(how) = other_copy()?
        {
            return Ok(Self::inconclusive(Cause::WrongCopy, how));
        }
        Ok(self)
    }

    /// Nothing survives if a test that the commit added or edited was skipped: it might have killed.
    pub(super) fn unless_skipped(self, skipped_test: Option<&str>) -> Self {
        if self.grade == Grade::Survived
            && let Some(test) = skipped_test
        {
            let message = format!("{test}, which the commit added or edited, was skipped");
            return Self::inconclusive(Cause::DidNotRun, message);
        }
        self
    }
}
