//! Reads the reporter's events, which are one JSON object on each line.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;

use crate::coverage::Coverage;
use crate::lang::python::test_name;
use crate::observation::{CrashSite, Observation, RunFailure, Status, TestResult};
use crate::path::RepoPath;
use crate::process::Ending;
use crate::runner::overrun;
use crate::test_id::TestId;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum ReporterEvent {
    Start(ReportedTest),
    /// This says whether the running test ran a check. It comes before that test's result.
    Checked {
        checked: bool,
    },
    Result(ReportedResult),
    /// The test modules loaded these installed modules.
    Libraries {
        names: Vec<String>,
    },
    /// A test function that the job did not know has these cases.
    Cases {
        function: String,
        names: Vec<String>,
    },
    /// Each statement is a file, a line that counts from 1, and its tests.
    Coverage {
        statements: Vec<(String, usize, Option<Vec<usize>>)>,
        unseen: BTreeSet<usize>,
    },
    /// Something went wrong outside any test.
    Broken {
        message: String,
    },
    /// That would have stopped a job for any more modules too.
    NoModuleLoads,
    /// A changed file was imported from outside the checkout.
    WrongCopy {
        message: String,
    },
    /// This answers a job that compiles a file.
    Compiled {
        digest: String,
    },
    /// The job ran to its end.
    End,
}

#[derive(Deserialize)]
struct ReportedTest {
    file: String,
    name: String,
}

impl ReportedTest {
    fn into_id(self) -> TestId {
        TestId::new(RepoPath::new(self.file), test_name::parse(&self.name))
    }
}

/// How one test ended. `witness_reporter/outcome.py` describes the fields.
#[derive(Deserialize)]
struct ReportedResult {
    #[serde(flatten)]
    test: ReportedTest,
    status: String,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    function: String,
    #[serde(default)]
    message: String,
    #[serde(default)]
    is_stub: bool,
    took_ms: Option<u64>,
}

impl ReportedResult {
    fn into_result(self, checked: Option<bool>) -> TestResult {
        let site = CrashSite {
            kind: self.kind,
            function: self.function,
            is_stub: self.is_stub,
        };
        let status = match &*self.status {
            "passed" => Status::Passed,
            "skipped" => Status::Skipped,
            "expected" => Status::ExpectedFailure,
            "assertion" => Status::Assertion,
            "crash" => Status::Crash(site),
            "missing" => Status::Missing(site),
            "stuck" => Status::Stuck,
            _ => Status::Broken,
        };
        TestResult {
            id: self.test.into_id(),
            status,
            message: self.message,
            checked,
            took: self.took_ms.map(Duration::from_millis),
        }
    }
}

/// Passes over a last line that a kill cut off, so that its test counts as unfinished. Any other
/// line that cannot be read may have told of a failure, so it breaks the run.
fn events(text: &[u8]) -> impl Iterator<Item = ReporterEvent> {
    text.split_inclusive(|&byte| byte == b'\n')
        .filter_map(|line| match serde_json::from_slice(line) {
            Ok(event) => Some(event),
            Err(cause) if line.ends_with(b"\n") => Some(ReporterEvent::Broken {
                message: format!("a result of the tests could not be read: {cause}"),
            }),
            Err(_) => None,
        })
}

/// Returns the digest of the file that the job compiled, if it did compile.
pub fn digest(text: &[u8]) -> Option<String> {
    events(text).find_map(|event| match event {
        ReporterEvent::Compiled { digest } => Some(digest),
        _ => None,
    })
}

/// Returns the installed modules that the test modules loaded, if the job reported them.
pub fn libraries(text: &[u8]) -> Option<Vec<String>> {
    events(text).find_map(|event| match event {
        ReporterEvent::Libraries { names } => Some(names),
        _ => None,
    })
}

/// Returns the names of the cases of each test function that was new to the job.
pub fn cases(text: &[u8]) -> impl Iterator<Item = (String, Vec<String>)> {
    events(text).filter_map(|event| match event {
        ReporterEvent::Cases { function, names } => Some((function, names)),
        _ => None,
    })
}

/// Returns what a job's tests did. `last_words` are the end of the process's output, which explain
/// one that ended before any test.
pub fn observation(text: &[u8], ending: Ending, last_words: &str) -> Observation {
    let mut job = JobProgress::default();
    for event in events(text) {
        job.record(event);
    }
    job.finish(ending, last_words)
}

/// What the events of one job have said so far.
#[derive(Default)]
struct JobProgress {
    seen: Observation,
    running: Option<TestId>,
    /// Whether the running test ran a check, if that was reported.
    checked: Option<bool>,
    has_ended: bool,
}

impl JobProgress {
    fn record(&mut self, event: ReporterEvent) {
        match event {
            ReporterEvent::Start(test) => self.running = Some(test.into_id()),
            ReporterEvent::Checked { checked } => self.checked = Some(checked),
            ReporterEvent::Result(result) => {
                self.running = None;
                self.seen
                    .tests
                    .push(result.into_result(self.checked.take()));
            }
            ReporterEvent::Coverage { statements, unseen } => {
                let statements = statements.into_iter().map(|(path, line, tests)| {
                    ((RepoPath::new(path), line.saturating_sub(1)), tests)
                });
                let statements = statements.collect();
                self.seen.coverage = Some(Coverage { statements, unseen });
            }
            ReporterEvent::Broken { message } => self.fail(RunFailure::Broken(message)),
            ReporterEvent::NoModuleLoads => self.seen.stops_every_module = true,
            ReporterEvent::WrongCopy { message } => self.fail(RunFailure::WrongCopy(message)),
            ReporterEvent::Cases { .. }
            | ReporterEvent::Compiled { .. }
            | ReporterEvent::Libraries { .. } => {}
            ReporterEvent::End => self.has_ended = true,
        }
    }

    /// Accounts for the way that the process ended.
    fn finish(mut self, ending: Ending, last_words: &str) -> Observation {
        let message = format!("the test process ended with {ending}");
        if let Some(failure) = overrun(ending) {
            if let Some(test) = self.running.take() {
                self.seen
                    .tests
                    .push(TestResult::new(test, Status::Stuck, message));
            }
            self.fail(failure);
        } else if let Some(test) = self.running.take() {
            let crash = Status::Crash(CrashSite {
                kind: ending.to_string(),
                function: String::new(),
                is_stub: false,
            });
            self.seen.tests.push(TestResult::new(test, crash, &message));
            self.fail(RunFailure::Died(message));
        } else if !self.has_ended {
            if self.seen.tests.is_empty() {
                self.fail(RunFailure::Broken(format!("{message}: {last_words}")));
            } else {
                self.fail(RunFailure::Died(message));
            }
        }
        self.seen.exit_status = ending.status();
        self.seen
    }

    /// This also drops the coverage, whose tests may no longer be in their places.
    fn fail(&mut self, failure: RunFailure) {
        self.seen.extend(Observation::failed(failure));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = r#"{"event": "start", "file": "t.py", "name": "a"}"#;
    const PASSED: &str = r#"{"event": "result", "file": "t.py", "name": "a", "status": "passed"}"#;
    const CUT_OFF: &str = r#"{"event": "result", "file": "t.py", "name": "a", "status": "pas"#;
    const END: &str = r#"{"event": "end"}"#;

    fn observe(lines: &[&str], ending: Ending) -> Observation {
        observation(lines.join("\n").as_bytes(), ending, "last words")
    }

    #[test]
    fn a_job_that_ran_to_its_end_has_no_failure_whatever_its_exit_status() {
        let seen = observe(&[START, PASSED, END], Ending::Exited(3));
        assert_eq!(seen.tests[0].id.to_string(), "t.py::a");
        assert_eq!(seen.tests[0].status, Status::Passed);
        assert_eq!(seen.failure, None);
        assert_eq!(seen.exit_status, Some(3));
    }

    #[test]
    fn a_test_that_was_running_when_the_process_exited_has_crashed() {
        let seen = observe(&[START, CUT_OFF], Ending::Exited(0));
        assert!(matches!(seen.tests[0].status, Status::Crash(_)));
        assert!(matches!(seen.failure, Some(RunFailure::Died(_))));
    }

    #[test]
    fn a_test_that_was_running_when_time_ran_out_is_stuck() {
        let seen = observe(&[START, CUT_OFF], Ending::TimedOut);
        assert_eq!(seen.tests[0].status, Status::Stuck);
        assert_eq!(seen.failure, Some(RunFailure::Timeout));
    }

    #[test]
    fn a_process_that_ends_between_tests_has_died_and_blames_no_test() {
        let seen = observe(&[START, PASSED], Ending::Exited(0));
        assert_eq!(seen.tests.len(), 1);
        assert!(matches!(seen.failure, Some(RunFailure::Died(_))));
    }

    #[test]
    fn a_process_that_reports_nothing_is_broken_though_it_exits_well() {
        let failure = observe(&[], Ending::Exited(0)).failure;
        assert!(matches!(failure, Some(RunFailure::Broken(said)) if said.ends_with("last words")));
    }

    #[test]
    fn a_whole_line_that_cannot_be_read_breaks_the_run() {
        let seen = observe(&[START, PASSED, CUT_OFF, END], Ending::Exited(0));
        assert!(matches!(seen.failure, Some(RunFailure::Broken(_))));
    }

    #[test]
    fn a_check_counts_only_for_the_next_result() {
        let checked = r#"{"event": "checked", "checked": true}"#;
        let seen = observe(&[checked, PASSED, PASSED, END], Ending::Exited(0));
        assert_eq!(seen.tests[0].checked, Some(true));
        assert_eq!(seen.tests[1].checked, None);
    }

    #[test]
    fn a_result_keeps_its_crash_site() {
        let result = serde_json::json!({
            "event": "result", "file": "t.py", "name": "a", "status": "crash",
            "kind": "KeyError", "function": "f",
        });
        let seen = observe(&[&result.to_string(), END], Ending::Exited(1));
        let site = CrashSite {
            kind: "KeyError".to_owned(),
            function: "f".to_owned(),
            is_stub: false,
        };
        assert_eq!(seen.tests[0].status, Status::Crash(site));
    }

    #[test]
    fn coverage_counts_lines_from_zero() {
        let event = r#"{"event": "coverage", "statements": [["a.py", 7, [0]]], "unseen": []}"#;
        let coverage = observe(&[PASSED, event, END], Ending::Exited(0))
            .coverage
            .unwrap();
        assert_eq!(
            coverage.tests_of(&RepoPath::new("a.py"), &[6]),
            Some(&[0][..])
        );
    }

    #[test]
    fn a_wrong_copy_outweighs_a_later_timeout() {
        let wrong_copy = r#"{"event": "wrong-copy", "message": "elsewhere"}"#;
        let seen = observe(&[wrong_copy, START], Ending::TimedOut);
        assert_eq!(
            seen.failure,
            Some(RunFailure::WrongCopy("elsewhere".to_owned()))
        );
    }
}
