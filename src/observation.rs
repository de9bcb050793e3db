//! What a run of tests showed. Runners make these; grading reads them.

use std::fmt;

use crate::path::RepoPath;
use crate::test_id::TestId;

/// What was raised, and in which function. Line numbers differ between versions, so they are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CrashSite {
    pub kind: String,
    pub function: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Skipped,
    /// It is marked as expected to fail, so it says nothing either way.
    ExpectedFailure,
    /// Its own check failed.
    Assertion,
    Crash(CrashSite),
    /// Production code asked for a name that is not there. That is a crash only if the parent did the same.
    Missing(CrashSite),
    /// Its set-up failed, or it asked for a name that is not there.
    Broken,
    /// It was running when a bound was passed.
    Stuck,
}

impl Status {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped | Self::ExpectedFailure)
    }
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub id: TestId,
    pub status: Status,
    pub message: String,
    /// Whether any of its checks ran, where that was watched.
    pub checked: Option<bool>,
    /// Changed lines in functions that it called, where that was watched. Some may be missing.
    pub reached: Vec<(RepoPath, usize)>,
}

impl TestResult {
    /// Its id, and the first line of what it said.
    pub fn with_reason(&self) -> String {
        self.message.lines().next().map_or_else(
            || self.id.to_string(),
            |said| format!("{} ({said})", self.id),
        )
    }

    pub fn new(id: TestId, status: Status, message: impl Into<String>) -> Self {
        Self {
            id,
            status,
            message: message.into(),
            checked: None,
            reached: Vec::new(),
        }
    }
}

/// What went wrong with the run itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunFailure {
    /// Something did not compile, import or collect.
    Broken(String),
    /// The test process ended before its work did.
    Died(String),
    /// Other code ran than the checkout's.
    WrongCopy(String),
    Timeout,
    Memory,
}

impl fmt::Display for RunFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Broken(said) | Self::Died(said) | Self::WrongCopy(said) => said,
            Self::Timeout => "the tests did not finish in time",
            Self::Memory => "the tests ran past the memory cap",
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// The highest of the processes that finished.
    pub exit_status: Option<i32>,
    /// In the order that they ran.
    pub tests: Vec<TestResult>,
    pub failure: Option<RunFailure>,
    /// Whether libraries were imported ahead of the project, which a fresh process would not do.
    pub was_preloaded: bool,
    /// Builds aside.
    pub took: std::time::Duration,
}

impl Observation {
    pub fn failed(failure: RunFailure) -> Self {
        Self {
            failure: Some(failure),
            ..Self::default()
        }
    }

    pub fn status(&self, id: &TestId) -> Option<&Status> {
        self.tests
            .iter()
            .find(|test| test.id == *id)
            .map(|test| &test.status)
    }

    /// Adds a later part of the same run. Of two troubles, the one that says less about the code is kept.
    pub fn extend(&mut self, other: Self) {
        let weight = |failure: &RunFailure| match failure {
            RunFailure::Died(_) => 0,
            RunFailure::Broken(_) => 1,
            RunFailure::Timeout | RunFailure::Memory => 2,
            RunFailure::WrongCopy(_) => 3,
        };
        self.tests.extend(other.tests);
        self.was_preloaded |= other.was_preloaded;
        self.exit_status = self.exit_status.max(other.exit_status);
        self.failure = other
            .failure
            .into_iter()
            .chain(self.failure.take())
            .max_by_key(weight);
    }
}

/// Which tests of some modules to run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TestFilter {
    All,
    /// These, with all their cases.
    Only(Vec<TestId>),
}
