//! Sums up a run of the tests on a whole tree, and says which of them may judge a mutant.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rules::CrashRules;
use crate::observation::{Observation, RunFailure, Status, TestFilter, TestResult};
use crate::test_id::{TestId, TestKind};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum RunStatus {
    #[default]
    NotRun,
    Green,
    Empty,
    Timeout,
    Broken,
    Red,
}

impl RunStatus {
    /// Whether the tests were run, and were not green.
    pub fn is_worse_than_green(self) -> bool {
        !matches!(self, Self::NotRun | Self::Green)
    }
}

/// What a run of all the commit's tests showed, on its own tree or on its parent's.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub status: RunStatus,
    /// This says why it is not green.
    pub detail: String,
    /// These are in the order in which they ran.
    pub passed: Vec<TestId>,
    /// These failed, and were allowed to.
    pub set_aside: Vec<TestId>,
    pub tests_run: usize,
}

impl Baseline {
    /// A failing test for which `may_set_aside` holds does not make the run red.
    pub fn of(run: &Observation, may_set_aside: impl Fn(&TestId) -> bool) -> Self {
        let mut baseline = Self::default();
        let mut failed = Vec::new();
        for test in &run.tests {
            if test.status != Status::Skipped {
                baseline.tests_run += 1;
            }
            if test.status == Status::Passed {
                baseline.passed.push(test.id.clone());
            } else if test.status.is_failure() && may_set_aside(&test.id) {
                baseline.set_aside.push(test.id.clone());
            } else if test.status.is_failure() {
                failed.push(test);
            }
        }
        (baseline.status, baseline.detail) = status_and_detail(run, &failed);
        baseline
    }

    /// Whether the tests that the commit did not touch can judge survivors after this run of them.
    /// They need not all be green, but a run that passed a bound would pass it on every survivor.
    pub fn can_judge_survivors(&self, run: &Observation) -> bool {
        let is_spoilt = matches!(
            run.failure,
            Some(RunFailure::WrongCopy(_) | RunFailure::Timeout | RunFailure::Memory)
        );
        !self.passed.is_empty() && !is_spoilt
    }
}

/// `failed` are the failures that were not set aside.
fn status_and_detail(run: &Observation, failed: &[&TestResult]) -> (RunStatus, String) {
    let stuck = stuck_test(&run.tests);
    match (&run.failure, failed) {
        (Some(RunFailure::Timeout), _) => {
            let detail = format!("{stuck} did not finish in time");
            (RunStatus::Timeout, detail)
        }
        (Some(RunFailure::Memory), _) => {
            let detail = format!("{stuck} ran past the memory cap");
            (RunStatus::Broken, detail)
        }
        (Some(RunFailure::WrongCopy(how)), _) => (RunStatus::Broken, format!("wrong-copy: {how}")),
        (Some(RunFailure::Broken(why)), _) => (RunStatus::Broken, why.clone()),
        (_, [only]) => {
            let detail = format!("{} fails: {}", only.id, only.first_line());
            (RunStatus::Red, detail)
        }
        (_, [first, others @ ..]) => {
            let more = others.len();
            let detail = format!("{} and {more} more fail: {}", first.id, first.first_line());
            (RunStatus::Red, detail)
        }
        (Some(RunFailure::Died(how)), []) => (RunStatus::Red, how.clone()),
        (None, []) => green_or_empty(&run.tests),
    }
}

/// A run with no failure is green only if some test passed.
fn green_or_empty(tests: &[TestResult]) -> (RunStatus, String) {
    if tests.iter().any(|test| test.status == Status::Passed) {
        return (RunStatus::Green, String::new());
    }
    let with_message = tests.iter().find(|test| !test.message.is_empty());
    let Some(example) = with_message.or(tests.first()) else {
        return (RunStatus::Empty, "no test ran".to_owned());
    };
    let detail = format!(
        "all were skipped, set aside or expected to fail, such as {}",
        example.with_reason()
    );
    (RunStatus::Empty, detail)
}

/// Names, for a message, the test that was running when a bound was passed.
pub(super) fn stuck_test<'a>(tests: impl IntoIterator<Item = &'a TestResult>) -> String {
    match tests.into_iter().find(|test| test.status == Status::Stuck) {
        Some(test) => test.id.to_string(),
        None => "the tests".to_owned(),
    }
}

/// The tests that judge each mutant.
#[derive(Clone, Debug)]
pub struct BaselineTests {
    /// These passed in the baseline, in this order. Only they can kill.
    pub passed: Vec<TestId>,
    /// These are the ones that the commit added or edited. They are the likeliest to kill.
    pub edited: Vec<TestId>,
    /// These failed in the baseline already.
    pub set_aside: Vec<TestId>,
    pub crashes: CrashRules,
    /// Whether a trial goes on after a test has hung, to see if another one kills.
    pub looks_past_hangs: bool,
}

impl BaselineTests {
    pub fn new(
        baseline: &Baseline,
        crashes: CrashRules,
        is_edited: impl Fn(&TestId) -> bool,
    ) -> Self {
        // A doctest is too slow to be worth an early run.
        let goes_first = |test: &&TestId| is_edited(test) && test.kind() != TestKind::Doctest;
        Self {
            passed: baseline.passed.clone(),
            edited: baseline.passed.iter().filter(goes_first).cloned().collect(),
            set_aside: baseline.set_aside.clone(),
            crashes,
            looks_past_hangs: true,
        }
    }

    /// Returns these tests with one's say taken away. It may still run, and fail.
    pub fn without(&self, test: &TestId) -> Self {
        let mut tests = self.clone();
        tests.passed.retain(|other| other != test);
        tests.edited.retain(|other| other != test);
        tests.set_aside.push(test.clone());
        tests
    }

    /// Returns the tests for a mutant in a function that the parent had as a stub. A crash on the
    /// parent then only shows that the function was not written yet.
    pub fn for_filled_stub(&self) -> Self {
        let mut tests = self.clone();
        tests.crashes.reproduced_kills = false;
        tests
    }

    /// Returns the tests for a mutant that is not the parent's code. Two crashes with no known place,
    /// such as aborts, may then have nothing to do with each other.
    pub fn for_other_than_parent(&self) -> Self {
        let mut tests = self.clone();
        tests.crashes.trusts_unplaced = false;
        tests
    }

    /// Whether these are some of the tests, and so quicker to run than all of them.
    pub fn is_proper_part(&self, tests: &[TestId]) -> bool {
        !tests.is_empty() && tests.len() < self.passed.len()
    }

    /// Returns the runs to make where the edited tests alone may give the answer.
    pub fn edited_then_all(&self) -> Vec<TestFilter> {
        if self.is_proper_part(&self.edited) {
            vec![TestFilter::Only(self.edited.clone()), TestFilter::All]
        } else {
            vec![TestFilter::All]
        }
    }

    /// Whether every test that passed in the baseline passed in this run too.
    pub fn all_pass_in(&self, run: &Observation) -> bool {
        run.has_passed(&self.passed)
    }

    /// Whether this is a case that the baseline lacks, of a test that passed there. That happens
    /// where a test takes its parameters from production code.
    pub fn is_new_case(&self, test: &TestId) -> bool {
        let is_sibling = |other: &TestId| other.shares_function_with(test);
        !self.passed.contains(test)
            && !self.set_aside.contains(test)
            && self.passed.iter().any(is_sibling)
    }
}
