//! Runs one test program, and turns what it printed into an observation.

use std::collections::HashMap;

use super::classify::{self, FailedTest, FailureCause};
use super::commands::Cargo;
use super::kept_doctests::KeptDoctests;
use super::launch::{Backtraces, ProgramRun, launch, launch_doctests};
use super::libtest::LibtestOutcome;
use super::output::last_line;
use super::program::{TestHarness, TestProgram};
use super::sources::BuiltSources;
use crate::error::Result;
use crate::observation::{CrashSite, Observation, RunFailure, Status, TestResult};
use crate::process::{Bounds, Log};
use crate::runner::{SharedBound, TestRequest, overrun};
use crate::syntax::Node;
use crate::test_id::TestId;

/// One program's part in a run of tests.
pub struct ProgramObserver<'a> {
    pub cargo: &'a Cargo,
    pub program: &'a TestProgram,
    pub kept_doctests: &'a mut Option<KeptDoctests>,
    pub request: &'a TestRequest<'a>,
    pub sources: &'a mut BuiltSources,
    pub log: &'a mut Log,
}

impl ProgramObserver<'_> {
    pub fn observe(&mut self, tests: &[&TestId], bounds: Bounds) -> Result<Observation> {
        let run = if self.program.is_rustdoc() {
            launch_doctests(
                self.cargo,
                self.program,
                self.kept_doctests,
                bounds,
                self.log,
            )?
        } else {
            self.launch(tests, Backtraces::Off, bounds)?
        };
        let mut observation = Observation {
            exit_status: run.ending.status(),
            failure: run_failure(&run, self.log),
            ..Observation::default()
        };

        let ids = self.ids_by_name(tests, &run);
        for test in &run.tests {
            let Some(id) = ids.get(test.name.as_str()) else {
                continue;
            };
            let result = self.result(id, &test.outcome, &run)?;
            let is_enough = self.request.may_stop && result.status == Status::Assertion;
            observation.tests.push(result);
            if is_enough {
                break;
            }
        }
        Ok(observation)
    }

    fn launch(
        &mut self,
        tests: &[&TestId],
        backtraces: Backtraces,
        bounds: Bounds,
    ) -> Result<ProgramRun> {
        launch(
            self.cargo,
            self.program,
            tests,
            backtraces,
            bounds,
            self.log,
        )
    }

    /// Returns the id for each name that the program may have printed.
    fn ids_by_name<'name>(
        &self,
        tests: &[&'name TestId],
        run: &'name ProgramRun,
    ) -> HashMap<&'name str, TestId> {
        if let TestHarness::Rustdoc { file, documents } = &self.program.harness {
            let names = run.tests.iter().map(|test| test.name.as_str());
            return self
                .cargo
                .setup
                .doctest_names
                .identify(file, documents, names);
        }
        tests.iter().map(|&id| (id.name(), id.clone())).collect()
    }

    fn result(
        &mut self,
        id: &TestId,
        outcome: &LibtestOutcome,
        run: &ProgramRun,
    ) -> Result<TestResult> {
        Ok(match outcome {
            LibtestOutcome::Passed => TestResult::new(id.clone(), Status::Passed, ""),
            LibtestOutcome::Ignored(reason) if reason == "ignored" && self.lacks_nightly(id) => {
                TestResult::new(id.clone(), Status::Skipped, "it needs a nightly toolchain")
            }
            LibtestOutcome::Ignored(reason) => TestResult::new(id.clone(), Status::Skipped, reason),
            LibtestOutcome::Failed(output) => {
                let cause = self.cause_of_failure(id, output.as_deref())?;
                TestResult::new(id.clone(), cause.status, cause.message)
            }
            LibtestOutcome::Unfinished => unfinished_result(id, run),
        })
    }

    /// Whether an attribute of the test speaks of nightly, and that is not what built it.
    fn lacks_nightly(&mut self, id: &TestId) -> bool {
        let names_nightly = |function: Node| {
            let mut attributes = function.attributes();
            attributes.any(|attribute| attribute.text().contains("nightly"))
        };
        !self.cargo.toolchain(&self.program.package).is_nightly()
            && self.sources.test_function(id).is_some_and(names_nightly)
    }

    /// If the output is lost or does not tell, the test runs again, alone and with a backtrace.
    fn cause_of_failure(&mut self, id: &TestId, output: Option<&str>) -> Result<FailureCause> {
        if let Some(output) = output
            && let Some(cause) = self.classify(id, output)?
        {
            return Ok(cause);
        }
        if !self.program.is_rustdoc() {
            let bounds = SharedBound::new(self.request.bounds).left();
            let rerun = self.launch(&[id], Backtraces::On, bounds)?;
            if let Some(test) = rerun.tests.first()
                && let LibtestOutcome::Failed(Some(output)) = &test.outcome
                && let Some(cause) = self.classify(id, output)?
            {
                return Ok(cause);
            }
        }
        Ok(FailureCause {
            status: Status::Broken,
            message: "it failed, and no place could be found for the failure".to_owned(),
        })
    }

    fn classify(&mut self, id: &TestId, output: &str) -> Result<Option<FailureCause>> {
        let test = FailedTest {
            id,
            output,
            package_folder: &self.program.package.folder,
            is_doctest: self.program.is_rustdoc(),
            is_libtest: matches!(self.program.harness, TestHarness::Libtest { .. }),
        };
        classify::classify(&test, self.sources)
    }
}

/// Returns what went wrong with the process as a whole, if anything did.
fn run_failure(run: &ProgramRun, log: &Log) -> Option<RunFailure> {
    if run.is_complete {
        return None;
    }
    if let Some(failure) = overrun(run.ending) {
        return Some(failure);
    }
    if run.tests.is_empty() {
        let reason = format!("{}: {}", how_it_ended(run), log.first_error());
        return Some(RunFailure::Broken(reason));
    }
    Some(RunFailure::Died(how_it_ended(run)))
}

/// Returns the result of the test that was running when the process ended.
fn unfinished_result(id: &TestId, run: &ProgramRun) -> TestResult {
    if overrun(run.ending).is_some() {
        return TestResult::new(id.clone(), Status::Stuck, how_it_ended(run));
    }
    let site = CrashSite {
        kind: run.ending.to_string(),
        function: String::new(),
        is_stub: false,
    };
    let last_words = last_line(&run.output).unwrap_or_default();
    let message = format!("{}: {last_words}", how_it_ended(run));
    TestResult::new(id.clone(), Status::Crash(site), message)
}

fn how_it_ended(run: &ProgramRun) -> String {
    format!("the test process ended with {}", run.ending)
}
