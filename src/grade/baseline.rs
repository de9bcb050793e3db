//! Sums up a run of the tests on a whole tree: the commit's, or its parent's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::observation::{Observation, RunFailure, Status};
use crate::test_id::TestId;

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

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub status: RunStatus,
    /// Why it is not green.
    pub detail: String,
    /// In the order that they ran.
    pub passed: Vec<TestId>,
    pub set_aside: Vec<TestId>,
    pub tests_run: usize,
}

impl Baseline {
    /// A failing test for which `may_set_aside` holds does not make the run red.
    pub fn of(run: &Observation, may_set_aside: impl Fn(&TestId) -> bool) -> Self {
        let (aside, failed): (Vec<_>, Vec<_>) = run
            .tests
            .iter()
            .filter(|test| test.status.is_failure())
            .partition(|test| may_set_aside(&test.id));
        let passed: Vec<TestId> = run
            .tests
            .iter()
            .filter(|test| test.status == Status::Passed)
            .map(|test| test.id.clone())
            .collect();
        let stuck = run
            .tests
            .iter()
            .find(|test| test.status == Status::Stuck)
            .map_or("the tests".to_owned(), |test| test.id.to_string());
        let (status, detail) = match (&run.failure, &failed[..]) {
            (Some(RunFailure::Timeout), _) => (
                RunStatus::Timeout,
                format!("{stuck} did not finish in time"),
            ),
            (Some(RunFailure::Memory), _) => (
                RunStatus::Broken,
                format!("{stuck} ran past the memory cap"),
            ),
            (Some(RunFailure::WrongCopy(how)), _) => {
                (RunStatus::Broken, format!("wrong-copy: {how}"))
            }
            (Some(RunFailure::Broken(why)), _) => (RunStatus::Broken, why.clone()),
            (_, [first, others @ ..]) => {
                let more = if others.is_empty() {
                    " fails".to_owned()
                } else {
                    format!(" and {} more fail", others.len())
                };
                (
                    RunStatus::Red,
                    format!(
                        "{}{more}: {}",
                        first.id,
                        first.message.lines().next().unwrap_or_default()
                    ),
                )
            }
            (Some(RunFailure::Died(how)), []) => (RunStatus::Red, how.clone()),
            (None, []) if passed.is_empty() && run.tests.is_empty() => {
                (RunStatus::Empty, "no test ran".to_owned())
            }
            (None, []) if passed.is_empty() => {
                let example = run
                    .tests
                    .iter()
                    .find(|test| !test.message.is_empty())
                    .unwrap_or(&run.tests[0]);
                (
                    RunStatus::Empty,
                    format!(
                        "all were skipped, set aside or expected to fail, such as {}",
                        example.with_reason()
                    ),
                )
            }
            (None, []) => (RunStatus::Green, String::new()),
        };
        let tests_run = run
            .tests
            .iter()
            .filter(|test| test.status != Status::Skipped)
            .count();
        Self {
            status,
            detail,
            passed,
            set_aside: aside.into_iter().map(|test| test.id.clone()).collect(),
            tests_run,
        }
    }
}
