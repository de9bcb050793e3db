//! Reads the reporters' events, which are one JSON object on each line.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;
use serde::Deserialize;

use super::failure::Thrown;
use super::titles::Titles;
use crate::error::Result;
use crate::observation::{Observation, RunFailure, Status, TestResult};
use crate::path::RepoPath;
use crate::process::Ending;
use crate::project::Project;
use crate::runner::overrun;
use crate::test_id::TestId;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum ScriptEvent {
    Test(ScriptTest),
    /// A module did not load. Where the file or the message is empty, the reporter does not know it.
    Broken {
        file: String,
        message: String,
    },
    /// Something was thrown outside any test.
    Unhandled {
        message: String,
    },
    End,
}

#[derive(Deserialize)]
struct ScriptTest {
    file: String,
    titles: Vec<String>,
    status: String,
    thrown: Thrown,
    ms: Option<f64>,
}

/// Whether the runner got to the end of its run.
pub fn has_end(events: &[u8]) -> bool {
    let last = events.lines().next_back().unwrap_or_default();
    matches!(serde_json::from_slice(last), Ok(ScriptEvent::End))
}

/// One run of a runner.
pub struct ScriptRun<'a> {
    pub project: &'a Project,
    /// This is the checkout.
    pub root: &'a Path,
    /// It was asked for these.
    pub modules: &'a [RepoPath],
    pub ending: Ending,
    /// This is the line of its output that best says what went wrong.
    pub first_error: String,
}

impl ScriptRun<'_> {
    pub fn observation(&self, events: &[u8]) -> Result<Observation> {
        let mut seen = Observation {
            exit_status: self.ending.status(),
            ..Observation::default()
        };
        let mut titles: HashMap<&RepoPath, Titles> = HashMap::new();
        let mut failures = Vec::from_iter(overrun(self.ending));
        let mut has_ended = false;
        for line in events.lines() {
            match serde_json::from_slice(line) {
                Ok(ScriptEvent::Test(test)) => {
                    let Some(module) = self.module_at(&test.file) else {
                        continue;
                    };
                    let titles = match titles.entry(module) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(place) => {
                            place.insert(Titles::of(&*self.project.source(module)?))
                        }
                    };
                    seen.tests.push(self.result(test, module, titles)?);
                }
                Ok(ScriptEvent::Broken { file, message }) => {
                    let why = message
                        .lines()
                        .find(|line| !line.trim().is_empty())
                        .unwrap_or(&self.first_error);
                    failures.extend(
                        self.module_at(&file)
                            .map(|module| RunFailure::Broken(format!("{module}: {why}"))),
                    );
                }
                Ok(ScriptEvent::Unhandled { message }) => {
                    failures.push(RunFailure::Died(format!(
                        "an error was thrown outside any test: {message}"
                    )));
                }
                Ok(ScriptEvent::End) => has_ended = true,
                Err(cause) => failures.push(RunFailure::Broken(format!(
                    "a result of the tests could not be read: {cause}"
                ))),
            }
        }
        let is_unexplained =
            !self.ending.is_success() && !seen.tests.iter().any(|test| test.status.is_failure());
        if failures.is_empty() && (!has_ended || is_unexplained) {
            let how = format!(
                "the test process ended with {}: {}",
                self.ending, self.first_error
            );
            failures.push(if seen.tests.is_empty() {
                RunFailure::Broken(how)
            } else {
                RunFailure::Died(how)
            });
        }
        failures
            .into_iter()
            .for_each(|failure| seen.extend(Observation::failed(failure)));
        // Modules may run side by side, and end in any order.
        seen.tests
            .sort_by(|one, other| one.id.file.cmp(&other.id.file));
        Ok(seen)
    }

    /// A runner may take a path for a pattern, and so run more modules than it was asked for.
    fn module_at(&self, file: &str) -> Option<&RepoPath> {
        let path = RepoPath::within(self.root, Path::new(file));
        self.modules
            .iter()
            .find(|module| file.is_empty() || path.as_ref() == Some(module))
    }

    fn result(
        &self,
        test: ScriptTest,
        module: &RepoPath,
        titles: &mut Titles,
    ) -> Result<TestResult> {
        let status = match &*test.status {
            "passed" => Status::Passed,
            "skipped" => Status::Skipped,
            "expected" => Status::ExpectedFailure,
            "failed" => test.thrown.status(module, self.project, self.root)?,
            _ => Status::Broken,
        };
        let Thrown { name, message, .. } = &test.thrown;
        let message = if status.is_failure() {
            format!("{name}: {message}")
        } else {
            String::new()
        };
        // A title may hold the path of the checkout, which is another for each worker.
        let root = self.root.to_string_lossy();
        let path = test
            .titles
            .iter()
            .map(|one| one.replace(&*root, "<checkout>"));
        let id = TestId::new(module.clone(), titles.name(path.collect()));
        Ok(TestResult {
            took: test
                .ms
                .and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok()),
            ..TestResult::new(id, status, message)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    const PASSED: &str = r#"{"event":"test","file":"/r/a.test.js","titles":["adds"],"status":"passed","thrown":{"name":"","message":"","stack":""}}"#;
    const END: &str = r#"{"event":"end"}"#;

    fn observe(lines: &[&str], status: i32) -> Observation {
        let run = ScriptRun {
            project: &Sample::new().project(&[("a.test.js", "")]),
            root: Path::new("/r"),
            modules: &[RepoPath::new("a.test.js")],
            ending: Ending::Exited(status),
            first_error: String::new(),
        };
        run.observation(lines.join("\n").as_bytes()).unwrap()
    }

    #[test]
    fn a_module_that_was_not_asked_for_has_no_say() {
        let broken = r#"{"event":"broken","file":"/r/b/a.test.js","message":"no"}"#;
        let seen = observe(&[PASSED, &PASSED.replace("/r/", "/r/b/"), broken, END], 0);
        assert_eq!((seen.tests.len(), seen.failure), (1, None));
    }

    #[test]
    fn a_title_is_the_same_in_every_checkout() {
        let seen = observe(&[&PASSED.replace("adds", "reads /r/b"), END], 0);
        assert_eq!(seen.tests[0].id.name(), "reads <checkout>/b");
    }

    #[test]
    fn passing_tests_do_not_hide_a_run_that_went_wrong() {
        let unhandled = r#"{"event":"unhandled","message":"no"}"#;
        for seen in [
            observe(&[PASSED, unhandled, END], 1),
            observe(&[PASSED], 0),
            observe(&[PASSED, END], 1),
        ] {
            assert!(matches!(seen.failure, Some(RunFailure::Died(_))));
        }
    }
}
