//! Says what a trial will find if its last checks go as they nearly always do.
//!
//! Those checks cost least when many trials share them. So the sweep goes on with the likely finding,
//! and has all of them made at its end.

use super::replay::TrialRequest;
use crate::grade::baseline::BaselineTests;
use crate::observation::{Observation, Status, TestFilter, TestResult};

/// Returns the usual answer to this request, if it is such a check.
pub fn usual_answer(request: &TrialRequest, tests: &BaselineTests) -> Option<Observation> {
    let passing = match request {
        TrialRequest::Restored(TestFilter::Only(alone)) if alone.len() == 1 => alone,
        TrialRequest::Shared(_) => &tests.passed,
        _ => return None,
    };
    let passed = |test| TestResult::new(test, Status::Passed, "");
    Some(Observation {
        tests: passing.iter().cloned().map(passed).collect(),
        ..Observation::default()
    })
}
