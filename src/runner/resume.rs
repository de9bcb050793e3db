//! Runs again the tests that a crash has hidden, where a crash ends the whole process.

use super::time_bound::SharedBound;
use crate::error::Result;
use crate::observation::{Observation, RunFailure, TestResult};
use crate::process::Bounds;

/// The tests that are still hidden after this many crashes have no result.
const MOST_CRASHES: usize = 25;

/// Calls `run` until it gets to the end. That is given the results so far, and should leave out the
/// tests that have one. The first result of each test stands.
pub fn run_past_crashes(
    bound: &SharedBound,
    mut run: impl FnMut(&[TestResult], Bounds) -> Result<Observation>,
) -> Result<Observation> {
    let mut seen = Observation::default();
    for crashes in 1.. {
        let mut part = run(&seen.tests, bound.left())?;
        part.tests.retain(|test| seen.status(&test.id).is_none());
        let has_new_failure = part.tests.iter().any(|test| test.status.is_failure());
        let goes_on = has_new_failure
            && crashes < MOST_CRASHES
            && matches!(part.failure, Some(RunFailure::Died(_)));
        if goes_on {
            part.failure = None;
        }
        seen.extend(part);
        if !goes_on {
            break;
        }
    }
    Ok(seen)
}
