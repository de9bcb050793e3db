//! Says when a killer has no say, because it reads a function's source and does not run it.

use crate::observation::Status;

/// `status` is that of the test, alone on the commit with a probe in each changed function.
///
/// A test that reads the source may well object to the probes. Any other failure may have kept it
/// from getting to the function, so then its kill stands.
pub fn only_reads_source(status: Option<&Status>, runs_the_code: bool) -> bool {
    !runs_the_code && matches!(status, Some(Status::Passed | Status::Assertion))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killer_loses_its_say_only_if_it_got_to_its_checks_without_the_code() {
        for status in [Status::Passed, Status::Assertion] {
            assert!(only_reads_source(Some(&status), false));
            assert!(!only_reads_source(Some(&status), true));
        }
        for status in [None, Some(&Status::Broken), Some(&Status::Stuck)] {
            assert!(!only_reads_source(status, false));
        }
    }
}
