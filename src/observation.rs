//! What a run of tests showed. Runners make these; grading reads them.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use crate::coverage::Coverage;
use crate::test_id::TestId;

/// What was raised, and in which function. Line numbers differ between versions of the code, so
/// they are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CrashSite {
    pub kind: String,
    /// This is empty where the place is not known.
    pub function: String,
    /// Whether the code only said that it is not written yet.
    pub is_stub: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Skipped,
    /// It is marked as expected to fail, so it says nothing either way.
    ExpectedFailure,
    /// Its own check failed.
    Assertion,
    /// Something was raised that it did not expect.
    Crash(CrashSite),
    /// Production code asked for a name that is not there. That counts as a crash only if the
    /// parent did the same.
    Missing(CrashSite),
    /// Its set-up failed, or it asked for a name that is not there.
    Broken,
    /// It was running when a bound was passed.
    Stuck,
}

impl Status {
    /// Whether it crashed, and nothing shows where.
    pub fn is_unplaced_crash(&self) -> bool {
        matches!(self, Self::Crash(site) if site.function.is_empty())
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped | Self::ExpectedFailure)
    }
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub id: TestId,
    pub status: Status,
    pub message: String,
    /// This says whether any of its checks ran, where that was watched.
    pub checked: Option<bool>,
    /// This is its own time, where the runner reports that.
    pub took: Option<Duration>,
}

impl TestResult {
    pub fn new(id: TestId, status: Status, message: impl Into<String>) -> Self {
        Self {
            id,
            status,
            message: message.into(),
            checked: None,
            took: None,
        }
    }

    /// Returns the first line of its message.
    pub fn first_line(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// Returns its id, and the first line of its message if it has one.
    pub fn with_reason(&self) -> String {
        if self.message.is_empty() {
            self.id.to_string()
        } else {
            format!("{} ({})", self.id, self.first_line())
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
    /// This is the highest of those of the processes that finished.
    pub exit_status: Option<i32>,
    /// These are in the order in which they ran.
    pub tests: Vec<TestResult>,
    pub failure: Option<RunFailure>,
    /// Whether that would have kept the tests of every other module from starting too.
    pub stops_every_module: bool,
    /// Whether libraries were imported ahead of the project, which a fresh process would not do.
    pub was_preloaded: bool,
    /// This is there if it was asked for, and the runner can tell.
    pub coverage: Option<Coverage>,
    /// This leaves out the build.
    pub took: Duration,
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

    /// Whether each of these tests ran and passed.
    pub fn has_passed<'a>(&self, tests: impl IntoIterator<Item = &'a TestId>) -> bool {
        let passed = self
            .tests
            .iter()
            .filter(|test| test.status == Status::Passed);
        let passed: HashSet<&TestId> = passed.map(|test| &test.id).collect();
        tests.into_iter().all(|test| passed.contains(test))
    }

    /// Returns the time that one of its tests took at most.
    pub fn time_of(&self, test: &TestResult) -> Duration {
        test.took.unwrap_or(self.took)
    }

    /// Whether one of its tests was stopped for its time, and not for its memory.
    pub fn shows_hang_of(&self, test: &TestResult) -> bool {
        test.status == Status::Stuck && self.failure != Some(RunFailure::Memory)
    }

    /// Adds a later part of the same run. Of two failures, the one that casts more doubt on the
    /// results is kept, or else the earlier.
    pub fn extend(&mut self, later: Self) {
        let doubt = |failure: &Option<RunFailure>| match failure {
            None => 0,
            Some(RunFailure::Died(_)) => 1,
            Some(RunFailure::Broken(_)) => 2,
            Some(RunFailure::Timeout | RunFailure::Memory) => 3,
            Some(RunFailure::WrongCopy(_)) => 4,
        };
        if doubt(&later.failure) > doubt(&self.failure) {
            self.failure = later.failure;
        }
        match (&mut self.coverage, later.coverage) {
            (Some(coverage), Some(more)) => coverage.extend(more, self.tests.len()),
            (_, more) if self.tests.is_empty() => self.coverage = more,
            _ => self.coverage = None,
        }
        self.tests.extend(later.tests);
        self.stops_every_module |= later.stops_every_module;
        self.was_preloaded |= later.was_preloaded;
        self.exit_status = self.exit_status.max(later.exit_status);
    }
}

/// Which tests of some modules to run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TestFilter {
    All,
    /// These run, with all their cases.
    Only(Vec<TestId>),
}
