//! Reads the reporter's events: one JSON object on each line.

use serde::Deserialize;

use crate::lang::python::Python;
use crate::observation::{CrashSite, Observation, RunFailure, Status, TestResult};
use crate::path::RepoPath;
use crate::process::Ending;
use crate::project::Language;
use crate::runner::overrun;
use crate::test_id::TestId;

#[derive(Deserialize)]
struct Test {
    file: String,
    name: String,
}

impl From<Test> for TestId {
    fn from(test: Test) -> Self {
        Self::new(RepoPath::new(test.file), Python.test_name(&test.name))
    }
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event {
    Start(Test),
    Checked {
        checked: bool,
    },
    Result {
        #[serde(flatten)]
        test: Test,
        status: String,
        #[serde(default)]
        kind: String,
        #[serde(default)]
        function: String,
        #[serde(default)]
        message: String,
        #[serde(default)]
        reached: Vec<(String, usize)>,
    },
    Libraries {
        names: Vec<String>,
    },
    Broken {
        message: String,
    },
    WrongCopy {
        message: String,
    },
    Compiled {
        digest: String,
    },
    End,
}

/// A line that was cut off by a kill is passed over: its test then counts as unfinished.
fn events(text: &[u8]) -> impl Iterator<Item = Event> {
    text.split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
}

pub fn digest(text: &[u8]) -> Option<String> {
    events(text).find_map(|event| {
        if let Event::Compiled { digest } = event {
            Some(digest)
        } else {
            None
        }
    })
}

pub fn libraries(text: &[u8]) -> Option<Vec<String>> {
    events(text).find_map(|event| {
        if let Event::Libraries { names } = event {
            Some(names)
        } else {
            None
        }
    })
}

/// `last_words` explain a process that ended with no test running.
pub fn observation(text: &[u8], ending: Ending, last_words: &str) -> Observation {
    let mut seen = Observation {
        exit_status: ending.status(),
        ..Observation::default()
    };
    let (mut running, mut was_checked, mut has_ended) = (None::<TestId>, None, false);
    for event in events(text) {
        match event {
            Event::Start(test) => running = Some(test.into()),
            Event::Checked { checked } => was_checked = Some(checked),
            Event::Result {
                test,
                status,
                kind,
                function,
                message,
                reached,
            } => {
                let status = match &*status {
                    "passed" => Status::Passed,
                    "skipped" => Status::Skipped,
                    "expected" => Status::ExpectedFailure,
                    "assertion" => Status::Assertion,
                    "crash" => Status::Crash(CrashSite { kind, function }),
                    "missing" => Status::Missing(CrashSite { kind, function }),
                    "stuck" => Status::Stuck,
                    _ => Status::Broken,
                };
                running = None;
                let reached = reached
                    .into_iter()
                    .map(|(path, line)| (RepoPath::new(path), line.saturating_sub(1)))
                    .collect();
                seen.tests.push(TestResult {
                    id: test.into(),
                    status,
                    message,
                    checked: was_checked.take(),
                    reached,
                });
            }
            Event::Broken { message } => {
                seen.extend(Observation::failed(RunFailure::Broken(message)))
            }
            Event::WrongCopy { message } => {
                seen.extend(Observation::failed(RunFailure::WrongCopy(message)))
            }
            Event::Compiled { .. } | Event::Libraries { .. } => {}
            Event::End => has_ended = true,
        }
    }
    let death = format!("the test process ended with {ending}");
    let (status, failure) = match overrun(ending) {
        Some(failure) => (Status::Stuck, failure),
        None if has_ended && running.is_none() => return seen,
        None if running.is_none() && seen.tests.is_empty() => (
            Status::Broken,
            RunFailure::Broken(format!("{death}: {last_words}")),
        ),
        None => (
            Status::Crash(CrashSite {
                kind: ending.to_string(),
                function: String::new(),
            }),
            RunFailure::Died(death.clone()),
        ),
    };
    seen.tests
        .extend(running.map(|id| TestResult::new(id, status, death)));
    seen.extend(Observation::failed(failure));
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    const CUT_OFF: &[u8] = br#"{"event": "start", "file": "t.py", "name": "a"}
{"event": "result", "file": "t.py", "name": "a", "status": "pas"#;

    #[test]
    fn a_test_that_was_running_when_the_process_ended_has_not_passed() {
        let (exited, hung) = (
            observation(CUT_OFF, Ending::Exited(0), ""),
            observation(CUT_OFF, Ending::TimedOut, ""),
        );
        assert!(matches!(
            (&exited.tests[0].status, exited.failure),
            (Status::Crash(_), Some(RunFailure::Died(_)))
        ));
        assert_eq!(
            (&hung.tests[0].status, hung.failure),
            (&Status::Stuck, Some(RunFailure::Timeout))
        );
    }

    #[test]
    fn a_process_that_reports_nothing_is_broken_though_it_exits_well() {
        assert!(matches!(
            observation(b"", Ending::Exited(0), "").failure,
            Some(RunFailure::Broken(_))
        ));
    }
}
