//! Decides which packages to build and which tests to run in one checkout.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use bstr::ByteSlice;
use itertools::Itertools;

use super::command::SwiftCommand;
use super::{SwiftReport, SwiftResult, SwiftRunner, swift, swift_testing, trap, xctest};
use crate::error::{At, Result};
use crate::lang::braces::{Crash, StackFrame};
use crate::lang::swift::Swift;
use crate::lang::swift::syntax::{DIALECT, TestLibrary, library_of};
use crate::observation::{Observation, RunFailure, Status, TestResult};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::Language;
use crate::runner::{
    BuildFailure, BuildRequest, BuildResult, CompileError, Session, SharedBound, StartMode,
    TestRequest, WorkerDirs, failure_of_process, overrun, run_past_crashes,
};
use crate::test_id::TestId;

pub struct SwiftSession {
    pub runner: SwiftRunner,
    pub dirs: WorkerDirs,
}

/// The tests that one process is to run.
struct SwiftLaunch {
    package: RepoPath,
    library: TestLibrary,
    tests: Vec<TestId>,
    may_run_directly: bool,
}

impl SwiftSession {
    fn launches(&self, request: &TestRequest) -> Result<Vec<SwiftLaunch>> {
        let mut launches: Vec<SwiftLaunch> = Vec::new();
        for module in request.modules {
            let (source, package) = (
                self.runner.project.source(module)?,
                self.runner.package_of(module),
            );
            for function in source.test_functions() {
                let library = source.test_node(&function).and_then(library_of);
                let test = TestId::new(module.clone(), Swift.name_of_test(function.path));
                let Some(library) = library.filter(|_library| request.asks_for(&test)) else {
                    continue;
                };
                match launches
                    .iter_mut()
                    .find(|one| one.package == package && one.library == library)
                {
                    Some(launch) => launch.tests.push(test),
                    None => launches.push(SwiftLaunch {
                        package: package.clone(),
                        library,
                        tests: vec![test],
                        may_run_directly: self.runner.may_run_directly
                            && request.start_mode != StartMode::Fresh,
                    }),
                }
            }
        }
        Ok(launches)
    }

    /// Runs the tests that have no `earlier` result, up to the first trap.
    fn launch(
        &self,
        launch: &SwiftLaunch,
        earlier: &[TestResult],
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Observation> {
        let left = launch
            .tests
            .iter()
            .filter(|test| earlier.iter().all(|result| result.id != **test))
            .collect_vec();
        if left.is_empty() {
            return Ok(Observation::default());
        }
        let events = self.dirs.temp.join("swift-testing-events.jsonl");
        fs::write(&events, "").at("write", &events)?;
        let wanted = SwiftCommand {
            dirs: &self.dirs,
            package: &launch.package,
            library: launch.library,
            tests: &left,
            events: &events,
        };
        let direct = if launch.may_run_directly {
            wanted.direct()?
        } else {
            None
        };
        let command = direct.unwrap_or_else(|| wanted.through_swift());

        let mut output = Vec::new();
        let ending = process::run(command, bounds, log, &mut |line| {
            output.push(line.to_str_lossy().into_owned())
        })?;
        let report = match launch.library {
            TestLibrary::XcTest => xctest::read(&output),
            TestLibrary::SwiftTesting => {
                swift_testing::read(&fs::read(&events).unwrap_or_default())
            }
        };
        Ok(self.observation(report, &left, &output, ending))
    }

    fn failed_in_set_up(&self, result: &SwiftResult) -> bool {
        let root = &self.dirs.root;
        let frame = result
            .place
            .as_ref()
            .and_then(|(file, line)| StackFrame::within(root, file, line));
        let function = Crash {
            frame,
            ..Crash::default()
        }
        .site(root, &DIALECT)
        .function;
        function.contains("::setUp") || function.contains("::tearDown")
    }

    fn observation(
        &self,
        report: SwiftReport,
        asked: &[&TestId],
        output: &[String],
        ending: Ending,
    ) -> Observation {
        let how = format!("the test process ended with {ending}");
        let mut seen = Observation {
            exit_status: ending.status(),
            ..Observation::default()
        };
        for result in report.tests {
            let Some(&id) = asked.iter().find(|test| is_result_of(&result, test)) else {
                continue;
            };
            let (status, message) = match result.status {
                Some(_) if self.failed_in_set_up(&result) => (Status::Broken, result.message),
                Some(status) => (status, result.message),
                None if overrun(ending).is_some() => (Status::Stuck, how.clone()),
                None => {
                    let crash = trap::read(output, &how, &self.dirs.root);
                    (
                        Status::Crash(crash.site(&self.dirs.root, &DIALECT)),
                        crash.message,
                    )
                }
            };
            // Functions that differ only in their labels share an id, and a failure of any stands.
            seen.tests
                .retain(|other| other.id != *id || other.status.is_failure());
            if seen.status(id).is_none() {
                seen.tests
                    .push(TestResult::new(id.clone(), status, message));
            }
        }
        let has_failure = seen.tests.iter().any(|test| test.status.is_failure());
        // A filter that matches nothing starts no test at all.
        let has_passed = ending.is_success() && (report.has_ended || seen.tests.is_empty());
        let is_explained = has_passed || (has_failure && report.has_ended);
        seen.failure = failure_of_process(ending, is_explained, &seen.tests, || {
            format!("{how}: {}", first_error(output))
        });
        seen
    }
}

impl Session for SwiftSession {
    fn build(&mut self, request: &BuildRequest, log: &mut Log) -> Result<BuildResult> {
        let tested: BTreeSet<RepoPath> = request
            .modules
            .iter()
            .map(|module| self.runner.package_of(module))
            .collect();
        let edited = request
            .edited
            .iter()
            .map(|path| self.runner.package_of(path));
        for package in tested.iter().cloned().chain(edited).unique() {
            let mut command = swift("build", &self.dirs, &package, &self.dirs.scratch);
            if tested.contains(&package) {
                command.arg("--build-tests");
            }
            let (bounds, mut output) = (Bounds::of_time(self.runner.build_timeout), Vec::new());
            let ending = process::run(command, bounds, log, &mut |line| {
                output.push(line.to_str_lossy().into_owned())
            })?;
            if !ending.is_success() {
                let why =
                    first_error(&output).replace(&format!("{}/", self.dirs.root.display()), "");
                return Ok(Err(BuildFailure {
                    cause: overrun(ending).unwrap_or(RunFailure::Broken(why)),
                    errors: compile_errors(&output, &self.dirs.root),
                    exit_status: None,
                }));
            }
        }
        Ok(Ok(()))
    }

    fn test(&mut self, request: &TestRequest, log: &mut Log) -> Result<Observation> {
        let bound = SharedBound::new(request.bounds);
        let mut seen = Observation::default();
        for launch in self.launches(request)? {
            seen.extend(run_past_crashes(&bound, |earlier, bounds| {
                self.launch(&launch, earlier, bounds, log)
            })?);
            if request.is_answered_by(&seen) {
                break;
            }
        }
        Ok(seen)
    }
}

/// An extension names a nested type with dots, and a library with slashes.
fn is_result_of(result: &SwiftResult, test: &TestId) -> bool {
    let is_in_its_file = result
        .file_name
        .as_ref()
        .is_none_or(|name| *name == test.file.name());
    is_in_its_file && result.path.join("/") == test.name().replace('.', "/")
}

/// Places each error at the start of its line in the checkout at `root`.
fn compile_errors(output: &[String], root: &Path) -> Vec<CompileError> {
    let error_in = |line: &String| {
        let (place, _) = line.split_once(": error: ")?;
        let mut parts = place.rsplitn(3, ':').skip(1);
        let frame = parts
            .next_tuple()
            .and_then(|(number, file)| StackFrame::within(root, file, number));
        Some(CompileError {
            message: line.replace(&format!("{}/", root.display()), ""),
            places: Vec::from_iter(frame.and_then(|frame| frame.start_of_line(root))),
        })
    };
    // An indented line only quotes an error beside its source.
    let own_lines = output.iter().filter(|line| line.starts_with(['/', '<']));
    own_lines.unique().filter_map(error_in).collect()
}

fn first_error(output: &[String]) -> &str {
    let placed = output.iter().find(|line| line.contains(": error: "));
    placed
        .or(output.iter().find(|line| line.contains("error")))
        .or(output.last())
        .map_or("no output", String::as_str)
}
