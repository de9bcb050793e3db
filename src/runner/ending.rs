//! Says what the way in which a process ended means for its run.

use crate::observation::{RunFailure, TestResult};
use crate::process::Ending;

/// Returns what went wrong with a test process as a whole, unless it `is_explained` by its tests'
/// results. One that reported no test is broken, for the reason that `why_broken` gives.
pub fn failure_of_process(
    ending: Ending,
    is_explained: bool,
    tests: &[TestResult],
    why_broken: impl FnOnce() -> String,
) -> Option<RunFailure> {
    match overrun(ending) {
        None if is_explained => None,
        None if tests.is_empty() => Some(RunFailure::Broken(why_broken())),
        None => Some(RunFailure::Died(format!(
            "the test process ended with {ending}"
        ))),
        overrun => overrun,
    }
}

/// Returns the failure that this ending stands for, if the process passed a bound.
pub fn overrun(ending: Ending) -> Option<RunFailure> {
    match ending {
        Ending::Exited(_) => None,
        Ending::TimedOut => Some(RunFailure::Timeout),
        Ending::OutOfMemory => Some(RunFailure::Memory),
    }
}
