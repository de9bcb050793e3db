//! What it shows that some tests failed, or did not, without their implementation.
//!
//! The covering tests are those that `--req` or `--test` names. They run first on the working tree,
//! which is the baseline, and then on the graft, which has the production code of the base.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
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
    Flaky,
}

impl FailureClass {
    /// Whether a covering test failed without the implementation.
    pub fn is_red(self) -> bool {
        matches!(self, Self::Assertion | Self::Error)
    }

    pub fn exit_status(self, strict: bool) -> u8 {
        let fails = match self {
            Self::None => true,
            Self::NotApplicable => strict,
            Self::Assertion | Self::Error => false,
        };
        u8::from(fails)
    }
}

/// What the runs of one language's covering tests show.
#[derive(Clone, Debug)]
pub struct Red {
    pub class: FailureClass,
    pub cause: Option<RedCause>,
    pub detail: String,
}

impl Red {
    fn new(class: FailureClass, detail: impl Into<String>) -> Self {
        Self {
            class,
            cause: None,
            detail: detail.into(),
        }
    }

    fn not_applicable(cause: RedCause, detail: impl Into<String>) -> Self {
        Self {
            class: FailureClass::NotApplicable,
            cause: Some(cause),
            detail: detail.into(),
        }
    }

    pub fn of_spent_budget() -> Self {
        Self::not_applicable(RedCause::Timeout, "the budget was spent; raise --budget")
    }

    /// This is the answer where the graft would take away nothing that runs.
    pub fn nothing_withheld() -> Self {
        Self::not_applicable(
            RedCause::NothingWithheld,
            "the base has the same production code as the working tree; name an earlier one with --base",
        )
    }

    /// A pass says nothing if the tests load another copy of what the graft takes away.
    pub fn unless_other_copy(
        self,
        other_copy: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<Self> {
        if self.class == FailureClass::None
            && let Some(how) = other_copy()?
        {
            return Ok(Self::not_applicable(RedCause::InvalidBaseline, how));
        }
        Ok(self)
    }

    /// A pass is not held against a test that was added after its implementation, since the base
    /// that was found for it then has that implementation already.
    pub fn unless_implemented_earlier(
        self,
        came_without_code: impl FnOnce() -> Result<bool>,
    ) -> Result<Self> {
        if self.class == FailureClass::None && came_without_code()? {
            return Ok(Self::not_applicable(
                RedCause::NothingWithheld,
                "the commit that added the test changed no production code, so the implementation came earlier; name its parent with --base",
            ));
        }
        Ok(self)
    }
}

/// Returns the result that stands, given one for each language. That is the first of the strongest,
/// and a run that shows nothing outranks a pass.
pub fn strongest_red<T>(results: Vec<T>, class_of: impl Fn(&T) -> FailureClass) -> Option<T> {
    results
        .into_iter()
        .min_by_key(|result| match class_of(result) {
            FailureClass::Assertion => 1,
            FailureClass::Error => 2,
            FailureClass::NotApplicable => 3,
            FailureClass::None => 4,
        })
}

/// Returns the run on the graft that decides. One failure may be chance, so a red is the second of
/// two. A pass after a red is no more to be trusted than the red was.
pub fn confirm_red<T>(
    mut run_on_graft: impl FnMut() -> Result<T>,
    red_of: impl Fn(&mut T) -> &mut Red,
) -> Result<T> {
    let mut first = run_on_graft()?;
    if !red_of(&mut first).class.is_red() {
        return Ok(first);
    }
    let mut second = run_on_graft()?;
    let red = red_of(&mut second);
    if red.class == FailureClass::None {
        let detail = "without the implementation, the tests failed once and passed once";
        *red = Red::not_applicable(RedCause::Flaky, detail);
    }
    Ok(second)
}

/// Whether the covering tests failed when run alone, as a test does that needs those before it.
pub fn may_need_other_tests(baseline: &Observation, covering: &[TestId]) -> bool {
    let results = results_of(baseline, covering);
    baseline.failure.is_none() && results.iter().any(|result| result.status.is_failure())
}

/// Says why the run on the working tree leaves nothing to compare with, if that is so.
pub fn red_baseline(run: &Observation, covering: &[TestId]) -> Option<Red> {
    let results = results_of(run, covering);
    let failed = results.iter().find(|result| result.status.is_failure());

    let (cause, why) = if run.failure == Some(RunFailure::Timeout) {
        (RedCause::Timeout, RunFailure::Timeout.to_string())
    } else if let Some(failure) = &run.failure {
        (RedCause::InvalidBaseline, failure.to_string())
    } else if let Some(failed) = failed {
        let why = format!("{} fails: {}", failed.id, failed.first_line());
        (RedCause::InvalidBaseline, why)
    } else if first_with(&results, Status::Passed).is_none() {
        (RedCause::NoTestRan, "no covering test ran".to_owned())
    } else {
        return None;
    };
    let detail = format!("on the working tree, {why}");
    Some(Red::not_applicable(cause, detail))
}

/// Says what one run on the graft shows. The first rule that holds decides.
pub fn red_class(baseline: &Observation, graft: &Observation, covering: &[TestId]) -> Red {
    if let Some(RunFailure::WrongCopy(how)) = &graft.failure {
        return Red::not_applicable(RedCause::InvalidBaseline, how);
    }

    // A test has no say if the baseline ran it and it did not pass.
    let mut results = results_of(graft, covering);
    results.retain(|result| matches!(baseline.status(&result.id), None | Some(Status::Passed)));
    if let Some(red) = failure_among(&results) {
        return red;
    }

    let is_past_a_bound = first_with(&results, Status::Stuck).is_some()
        || matches!(
            graft.failure,
            Some(RunFailure::Timeout | RunFailure::Memory)
        );
    if is_past_a_bound {
        return Red::not_applicable(
            RedCause::Timeout,
            "without the implementation, the tests ran past a bound on time or memory",
        );
    }

    let absent = first_absent(baseline, &results, covering);
    if let Some(RunFailure::Broken(why)) = &graft.failure
        && absent.is_some()
    {
        let detail = format!("without the implementation, the tests do not build or import: {why}");
        return Red::new(FailureClass::Error, detail);
    }
    if first_with(&results, Status::Passed).is_none() {
        let detail = "without the implementation, no covering test ran";
        return Red::not_applicable(RedCause::NoTestRan, detail);
    }
    if let Some(test) = absent {
        let detail = format!("{test} did not run without the implementation");
        return Red::not_applicable(RedCause::TestNotExecuted, detail);
    }
    class_of_a_pass(baseline, graft)
}

/// Returns the red that a failure among these results gives. An assertion outranks an error.
fn failure_among(results: &[&TestResult]) -> Option<Red> {
    if let Some(failed) = first_with(results, Status::Assertion) {
        let detail = format!(
            "{} fails on an assertion without the implementation: {}",
            failed.id,
            failed.first_line()
        );
        return Some(Red::new(FailureClass::Assertion, detail));
    }
    let failed = results
        .iter()
        .find(|result| result.status.is_failure() && result.status != Status::Stuck)?;
    let detail = format!(
        "{} fails without the implementation, but not on a check of its own: {}",
        failed.id,
        failed.first_line()
    );
    Some(Red::new(FailureClass::Error, detail))
}

/// Says what it shows that every covering test passed on the graft.
fn class_of_a_pass(baseline: &Observation, graft: &Observation) -> Red {
    let new_failure = graft.tests.iter().find(|result| {
        result.status.is_failure() && baseline.status(&result.id) == Some(&Status::Passed)
    });
    if let Some(other) = new_failure {
        let detail = format!(
            "only other tests fail without the implementation, such as {}",
            other.id
        );
        return Red::not_applicable(RedCause::UnrelatedFailure, detail);
    }
    Red::new(
        FailureClass::None,
        "the tests pass without the implementation, so they do not show that it is needed",
    )
}

/// Returns a covering test, or a case of one that passed in the baseline, that has no pass among
/// the graft's results.
fn first_absent<'a>(
    baseline: &'a Observation,
    on_graft: &[&TestResult],
    covering: &'a [TestId],
) -> Option<&'a TestId> {
    let mut expected: Vec<&TestId> = covering.iter().collect();
    for result in results_of(baseline, covering) {
        if result.status == Status::Passed {
            expected.push(&result.id);
        }
    }
    let has_passed = |test: &TestId| {
        on_graft
            .iter()
            .any(|result| result.id.is_within(test) && result.status == Status::Passed)
    };
    expected.into_iter().find(|test| !has_passed(test))
}

/// Returns the results of these tests and of their cases.
fn results_of<'a>(run: &'a Observation, tests: &[TestId]) -> Vec<&'a TestResult> {
    run.tests
        .iter()
        .filter(|result| tests.iter().any(|test| result.id.is_within(test)))
        .collect()
}

fn first_with<'a>(results: &[&'a TestResult], status: Status) -> Option<&'a TestResult> {
    results
        .iter()
        .copied()
        .find(|result| result.status == status)
}
