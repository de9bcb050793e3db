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
    LazyLock::new(|| Regex::new(r":\d+: error: .+? : (.*)").expect("a fixed pattern"));

pub(super) fn read(output: &[String]) -> SwiftReport {
    let mut report = SwiftReport::default();
    let mut failures: Vec<&str> = Vec::new();
    for line in output {
        if let Some(found) = TEST_CASE.captures(line) {
            let path = vec![found[1].to_owned(), found[2].to_owned()];
            if &found[3] == "started" {
                failures.clear();
                report.tests.push(SwiftResult {
                    path,
                    file_name: None,
                    status: None,
                    message: String::new(),
                });
            } else if let Some(test) = report.tests.last_mut().filter(|test| test.path == path) {
                let deciding = failures
                    .iter()
                    .find(|said| !tells_of_a_throw(said))
                    .or(failures.first());
                test.message = deciding.copied().unwrap_or_default().to_owned();
                test.status = Some(match &found[3] {
                    "passed" => Status::Passed,
                    "skipped" => Status::Skipped,
                    _ if failures.is_empty() => Status::Broken,
                    _ if tells_of_a_throw(&test.message) => thrown(
                        test.message
                            .split_once("error")
                            .map_or("", |(_, what)| what),
                    ),
                    _ => Status::Assertion,
                });
            }
        } else if let Some(said) = FAILURE.captures(line).and_then(|found| found.get(1)) {
            failures.push(said.as_str());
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
