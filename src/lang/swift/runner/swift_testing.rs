//! Reads Swift Testing's stream of events, which are one JSON object on each line.

use bstr::ByteSlice;
use serde::Deserialize;

use super::trap::thrown;
use super::{SwiftReport, SwiftResult};
use crate::observation::Status;

#[derive(Deserialize)]
struct SwiftRecord {
    payload: SwiftEvent,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SwiftEvent {
    kind: String,
    /// This reads as `Module.Suite/function(label:)/File.swift:5:6`.
    #[serde(rename = "testID")]
    test_id: String,
    issue: SwiftIssue,
    messages: Vec<SwiftMessage>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SwiftIssue {
    is_known: bool,
    is_failure: Option<bool>,
}

#[derive(Deserialize)]
struct SwiftMessage {
    text: String,
}

pub(super) fn read(events: &[u8]) -> SwiftReport {
    let mut report = SwiftReport::default();
    // These are the issues of the running test so far. Tests run one at a time.
    let mut issues: Vec<String> = Vec::new();
    for SwiftRecord { payload: event } in events
        .lines()
        .filter_map(|line| serde_json::from_slice(line).ok())
    {
        report.has_ended |= event.kind == "runEnded";
        let Some(mut test) = test_of(&event.test_id) else {
            continue;
        };
        let said = event
            .messages
            .first()
            .map(|one| one.text.clone())
            .unwrap_or_default();
        match &*event.kind {
            "testStarted" => issues.clear(),
            "testSkipped" => test.status = Some(Status::Skipped),
            "issueRecorded" if !event.issue.is_known && event.issue.is_failure != Some(false) => {
                issues.push(said);
                continue;
            }
            "testEnded" => {
                report.tests.retain(|other| other.status.is_some());
                let mut graded: Vec<(Status, String)> = issues
                    .drain(..)
                    .map(|said| (status_of(&said), said))
                    .collect();
                graded.sort_by_key(|(status, _)| *status != Status::Assertion);
                let (status, message) = graded
                    .into_iter()
                    .next()
                    .unwrap_or((Status::Passed, String::new()));
                (test.status, test.message) = (Some(status), message);
            }
            _ => continue,
        }
        report.tests.push(test);
    }
    let failed_check = issues
        .into_iter()
        .find(|said| status_of(said) == Status::Assertion);
    if let (Some(said), Some(unfinished)) = (failed_check, report.tests.last_mut()) {
        (unfinished.status, unfinished.message) = (Some(Status::Assertion), said);
    }
    report
}

/// Returns `None` for a suite.
fn test_of(id: &str) -> Option<SwiftResult> {
    let (_module, below) = id.split_once('.')?;
    let (names, place) = below.rsplit_once('/')?;
    let (file_name, _line) = place.split_once(".swift:")?;
    let (names, _labels) = names.split_once('(')?;
    Some(SwiftResult {
        path: names.split('/').map(str::to_owned).collect(),
        file_name: Some(format!("{file_name}.swift")),
        ..SwiftResult::default()
    })
}

fn status_of(issue: &str) -> Status {
    if let Some((_, what)) = issue
        .split_once("Caught error")
        .filter(|(before, _)| !before.contains("Expectation"))
    {
        thrown(what)
    } else if issue.contains("Time limit was exceeded") {
        Status::Stuck
    } else if [
        "Expectation failed",
        "Issue recorded",
        "Confirmation was",
        "Known issue was not",
    ]
    .iter()
    .any(|words| issue.contains(words))
    {
        Status::Assertion
    } else {
        Status::Broken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(kind: &str, name: &str, text: &str) -> String {
        let id = format!("ATests.Sums/{name}(n:)/Sums.swift:5:6");
        let payload =
            serde_json::json!({ "kind": kind, "testID": id, "messages": [{ "text": text }] });
        format!(
            "{}\n",
            serde_json::json!({ "kind": "event", "payload": payload })
        )
    }

    #[test]
    fn each_test_has_the_status_of_its_issues_and_none_if_it_never_ended() {
        let events = [
            event("testStarted", "a", ""),
            event("issueRecorded", "a", "Caught error: empty"),
            event("issueRecorded", "a", "Expectation failed: 1 == 2"),
            event("testEnded", "a", ""),
            event("testStarted", "b", ""),
            event("issueRecorded", "b", "Caught error: empty"),
            event("testEnded", "b", ""),
            event("testSkipped", "c", ""),
            event("testStarted", "d", ""),
        ];
        let report = read(events.concat().as_bytes());
        assert_eq!(report.tests[0].path, ["Sums", "a"]);
        let statuses: Vec<_> = report.tests.into_iter().map(|test| test.status).collect();
        assert_eq!(
            statuses,
            [
                Some(Status::Assertion),
                Some(thrown(": empty")),
                Some(Status::Skipped),
                None
            ]
        );
        assert!(!report.has_ended);
    }
}
