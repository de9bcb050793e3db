//! Reads what XCTest prints. Its JUnit report does not tell a trap from a failed check.

use std::sync::LazyLock;

use regex::Regex;

use super::trap::thrown;
use super::{SwiftReport, SwiftResult};
use crate::observation::Status;

/// The name is `Class.method` on Linux, and `-[Module.Class method]` on macOS.
static TEST_CASE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"Test Case '(?:-\[\w+\.)?(\w+)[. ](\w+)\]?' (started|passed|failed|skipped)")
        .expect("a fixed pattern")
});
static FAILURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?):(\d+): error: .+? : (.*)").expect("a fixed pattern"));

pub(super) fn read(output: &[String]) -> SwiftReport {
    let mut report = SwiftReport::default();
    // This is the first error that the running test threw.
    let mut error = None;
    for line in output {
        if let Some(found) = TEST_CASE.captures(line) {
            let path = vec![found[1].to_owned(), found[2].to_owned()];
            if &found[3] == "started" {
                error = None;
                report.tests.push(SwiftResult {
                    path,
                    ..SwiftResult::default()
                });
            } else if let Some(test) = report.tests.last_mut().filter(|test| test.path == path) {
                test.status = Some(match &found[3] {
                    "passed" => Status::Passed,
                    "skipped" => Status::Skipped,
                    _ => test
                        .status
                        .take()
                        .or(error.take())
                        .unwrap_or(Status::Broken),
                });
            }
        } else if let (Some(found), Some(test)) = (FAILURE.captures(line), report.tests.last_mut())
        {
            if test.status.is_some() {
                continue;
            }
            test.message = found[3].to_owned();
            if tells_of_a_throw(&test.message) {
                error.get_or_insert(thrown(
                    found[3].split_once("error").map_or("", |(_, what)| what),
                ));
            } else {
                test.status = Some(Status::Assertion);
                test.place = Some((found[1].to_owned(), found[2].to_owned()));
            }
        } else if line.starts_with("Test Suite '") {
            let is_outermost = line.contains("'Selected tests'") || line.contains("'All tests'");
            report.has_ended = is_outermost && !line.contains("' started");
        }
    }
    report
}

/// Whether the code under test threw, where the test did not ask whether it would.
fn tells_of_a_throw(said: &str) -> bool {
    let head = said.split('"').next().unwrap_or_default();
    (head.contains("threw error") || head.contains("caught error"))
        && !head.starts_with("XCTAssertNoThrow")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statuses(output: &str) -> Vec<Option<Status>> {
        let lines: Vec<String> = output.lines().map(str::to_owned).collect();
        read(&lines)
            .tests
            .into_iter()
            .map(|test| test.status)
            .collect()
    }

    #[test]
    fn a_failed_check_stands_though_the_test_then_traps() {
        let output = "Test Case 'A.testOne' started at 0\n/r/A.swift:5: error: A.testOne : XCTAssertTrue failed - \nFatal error: Index out of range";
        assert_eq!(statuses(output), [Some(Status::Assertion)]);
    }

    #[test]
    fn a_failed_check_a_throw_and_a_trap_are_told_apart() {
        let output = "\
Test Case 'A.testOne' started at 2026-01-01 00:00:00.000
/r/Tests/A.swift:5: error: A.testOne : XCTAssertEqual failed: (\"threw error\") is not equal to (\"2\") -
Test Case 'A.testOne' failed (0.001 seconds)
Test Case 'A.testTwo' started at 2026-01-01 00:00:00.001
<EXPR>:0: error: A.testTwo : threw error \"empty\"
Test Case 'A.testTwo' failed (0.0 seconds)
Test Case '-[ATests.A testThree]' started.
Test Case '-[ATests.A testThree]' passed (0.0 seconds).
Test Case 'A.testFour' started at 2026-01-01 00:00:00.002
A/A.swift:9: Fatal error: not written yet";
        assert_eq!(
            statuses(output),
            [
                Some(Status::Assertion),
                Some(thrown(" \"empty\"")),
                Some(Status::Passed),
                None
            ]
        );
    }
}
