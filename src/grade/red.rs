//! What it shows that some tests failed, or did not, without their implementation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::observation::{Observation, RunFailure, Status, TestResult};
use crate::test_id::TestId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureClass {
    Assertion,
    Error,
    None,
    NotApplicable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RedCause {
    NothingWithheld,
    NoTestRan,
    InvalidBaseline,
    TestNotExecuted,
    UnrelatedFailure,
    Timeout,
}

#[derive(Clone, Debug)]
pub struct Red {
    pub class: FailureClass,
    pub cause: Option<RedCause>,
    pub detail: String,
}

impl Red {
    fn new(class: FailureClass, detail: String) -> Self {
        Self {
            class,
            cause: None,
            detail,
        }
    }

    pub fn not_applicable(cause: RedCause, detail: impl Into<String>) -> Self {
        Self {
            class: FailureClass::NotApplicable,
            cause: Some(cause),
            detail: detail.into(),
        }
    }
}

fn covering<'a>(run: &'a Observation, tests: &[TestId]) -> Vec<&'a TestResult> {
    run.tests
        .iter()
        .filter(|result| tests.iter().any(|test| result.id.is_within(test)))
        .collect()
}

/// Why the run on the working tree leaves nothing to compare with, if it does.
pub fn red_baseline(run: &Observation, tests: &[TestId]) -> Option<Red> {
    let own = covering(run, tests);
    let invalid = |why: String| {
        Red::not_applicable(
            RedCause::InvalidBaseline,
            format!("on the working tree, {why}"),
        )
    };
    match (
        &run.failure,
        own.iter().find(|result| result.status.is_failure()),
    ) {
        (Some(RunFailure::Timeout), _) => Some(Red::not_applicable(
            RedCause::Timeout,
            "on the working tree, the tests did not finish in time",
        )),
        (Some(failure), _) => Some(invalid(failure.to_string())),
        (None, Some(failed)) => Some(invalid(format!(
            "{} fails: {}",
            failed.id,
            failed.first_line()
        ))),
        (None, None) => own
            .iter()
            .all(|result| result.status != Status::Passed)
            .then(|| {
                Red::not_applicable(
                    RedCause::NoTestRan,
                    "on the working tree, no covering test ran",
                )
            }),
    }
}

pub fn red_class(baseline: &Observation, graft: &Observation, tests: &[TestId]) -> Red {
    let mut own = covering(graft, tests);
    own.retain(|result| {
        baseline
            .status(&result.id)
            .is_none_or(|status| *status == Status::Passed)
    });
    let with = |wanted: fn(&Status) -> bool| own.iter().find(|result| wanted(&result.status));
    let has_passed = |test: &TestId| {
        own.iter()
            .any(|result| result.id.is_within(test) && result.status == Status::Passed)
    };
    let passed_before = covering(baseline, tests)
        .into_iter()
        .filter(|result| result.status == Status::Passed)
        .map(|result| &result.id);
    let absent = tests
        .iter()
        .chain(passed_before)
        .find(|test| !has_passed(test));
    let is_new_failure = |result: &&TestResult| {
        result.status.is_failure() && baseline.status(&result.id) == Some(&Status::Passed)
    };
    if let Some(RunFailure::WrongCopy(how)) = &graft.failure {
        Red::not_applicable(RedCause::InvalidBaseline, how)
    } else if let Some(failed) = with(|status| *status == Status::Assertion) {
        Red::new(
            FailureClass::Assertion,
            format!(
                "{} fails on an assertion without the implementation: {}",
                failed.id,
                failed.first_line()
            ),
        )
    } else if let Some(failed) = with(|status| status.is_failure() && *status != Status::Stuck) {
        Red::new(
            FailureClass::Error,
            format!(
                "{} fails without the implementation, but not on a check of its own: {}",
                failed.id,
                failed.first_line()
            ),
        )
    } else if with(|status| *status == Status::Stuck).is_some()
        || matches!(
            graft.failure,
            Some(RunFailure::Timeout | RunFailure::Memory)
        )
    {
        Red::not_applicable(
            RedCause::Timeout,
            "without the implementation, the tests ran past a bound on time or memory",
        )
    } else if let (Some(RunFailure::Broken(why)), Some(_)) = (&graft.failure, absent) {
        Red::new(
            FailureClass::Error,
            format!("without the implementation, the tests do not build or import: {why}"),
        )
    } else if own.iter().all(|result| result.status != Status::Passed) {
        Red::not_applicable(
            RedCause::NoTestRan,
            "without the implementation, no covering test ran",
        )
    } else if let Some(test) = absent {
        Red::not_applicable(
            RedCause::TestNotExecuted,
            format!("{test} did not run without the implementation"),
        )
    } else if let Some(other) = graft.tests.iter().find(is_new_failure) {
        Red::not_applicable(
            RedCause::UnrelatedFailure,
            format!(
                "only other tests fail without the implementation, such as {}",
                other.id
            ),
        )
    } else {
        Red::new(
            FailureClass::None,
            "the tests pass without the implementation, so they do not show that it is needed"
                .to_owned(),
        )
    }
}
