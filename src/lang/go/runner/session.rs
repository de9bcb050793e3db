//! Decides which packages to build and which tests to run in one checkout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use bstr::ByteSlice;
use itertools::Itertools;

use super::GoRunner;
use super::build::GoBuild;
use super::output::{GoOutcome, GoOutput, GoTest, MARK};
use crate::error::{At, Result};
use crate::folder::empty_folder;
use crate::lang::braces::Crash;
use crate::lang::go::Go;
use crate::lang::go::syntax::DIALECT;
use crate::observation::{Observation, Status, TestFilter, TestResult};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::Language;
use crate::runner::{
    BuildRequest, BuildResult, Session, SharedBound, TestRequest, WorkerDirs, failure_of_process,
    overrun, run_past_crashes,
};
use crate::test_id::TestId;

pub struct GoSession {
    runner: GoRunner,
    dirs: WorkerDirs,
    /// The latest build made these, each for the package in a folder.
    binaries: BTreeMap<RepoPath, PathBuf>,
    /// It was made with this option, which a `go` that a test starts needs too.
    overlay_option: Option<String>,
}

/// The test functions of one package that a run asks for, each with its file.
type WantedFunctions = BTreeMap<String, RepoPath>;

impl GoSession {
    pub fn new(runner: GoRunner, dirs: WorkerDirs) -> Self {
        Self {
            runner,
            dirs,
            binaries: BTreeMap::new(),
            overlay_option: None,
        }
    }

    fn wanted_in(&self, package: &RepoPath, request: &TestRequest) -> Result<WantedFunctions> {
        let mut wanted = WantedFunctions::new();
        for module in request
            .modules
            .iter()
            .filter(|module| module.parent() == *package)
        {
            if let TestFilter::Only(tests) = request.filter {
                let own = tests.iter().filter(|test| test.file == *module);
                wanted.extend(own.map(|test| (test.function_name().to_owned(), module.clone())));
            } else {
                let functions = self.runner.project.source(module)?.test_functions();
                wanted.extend(
                    functions
                        .into_iter()
                        .map(|test| (test.path.concat(), module.clone())),
                );
            }
        }
        Ok(wanted)
    }

    /// Runs the wanted tests that `earlier` leaves open, up to the first crash.
    fn launch(
        &self,
        launch: &GoLaunch,
        earlier: &[TestResult],
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Observation> {
        let is_settled = |function: &&String| {
            let own = earlier.iter().find(|test| test.id.name() == *function);
            own.is_some_and(|test| !holds_a_crash(test, earlier))
        };
        let functions = launch
            .wanted
            .keys()
            .filter(|function| !is_settled(function))
            .join("|");
        if functions.is_empty() {
            return Ok(Observation::default());
        }
        let mut command = self
            .dirs
            .command(&self.binaries[launch.package], launch.package);
        command.args([
            "-test.v=test2json",
            "-test.paniconexit0",
            &format!("-test.run=^({functions})$"),
        ]);
        let crashed = earlier
            .iter()
            .filter(|test| is_crash(test) && !holds_a_crash(test, earlier));
        let crashed = crashed.map(|test| exact_pattern(test.id.name())).join("|");
        if !crashed.is_empty() {
            command.arg(format!("-test.skip={crashed}"));
        }
        if let Some(option) = &self.overlay_option {
            let users = std::env::var("GOFLAGS").unwrap_or_default();
            command.env("GOFLAGS", format!("{users} '{option}'"));
        }
        if launch.may_stop {
            command.arg("-test.failfast");
        }

        let mut output = GoOutput::default();
        let ending = process::run(command, bounds, log, &mut |line| {
            output.read_line(&line.to_str_lossy())
        })?;
        Ok(self.observation(output, ending, launch.wanted, log))
    }

    /// A test that fails only with its subtests fails as the first of them does.
    fn failure_of(&self, test: &GoTest, earlier: &[TestResult]) -> (Status, String) {
        if let Some(crash) = test.recovered_panic(&self.dirs.root) {
            return (
                Status::Crash(crash.site(&self.dirs.root, &DIALECT)),
                crash.message,
            );
        }
        match subtests_of(&test.name, earlier).find(|one| one.status.is_failure()) {
            Some(subtest) => (subtest.status.clone(), subtest.message.clone()),
            None => (Status::Assertion, test.message.clone()),
        }
    }

    fn observation(
        &self,
        output: GoOutput,
        ending: Ending,
        wanted: &WantedFunctions,
        log: &Log,
    ) -> Observation {
        let how = format!("the test process ended with {ending}");
        let crash = output.crash(&self.dirs.root).unwrap_or(Crash {
            kind: ending.to_string(),
            message: how.clone(),
            frame: None,
        });
        let has_ended = output.has_ended;
        let mut seen = Observation {
            exit_status: ending.status(),
            ..Observation::default()
        };
        for test in output.into_tests() {
            let name = Go.test_name(&test.name);
            let Some(file) = wanted.get(&name.title) else {
                continue;
            };
            let (status, message) = match test.outcome {
                GoOutcome::Passed => (Status::Passed, String::new()),
                GoOutcome::Skipped => (Status::Skipped, test.message),
                GoOutcome::Failed => self.failure_of(&test, &seen.tests),
                GoOutcome::Unfinished if overrun(ending).is_some() => (Status::Stuck, how.clone()),
                GoOutcome::Unfinished => (
                    Status::Crash(crash.site(&self.dirs.root, &DIALECT)),
                    crash.message.clone(),
                ),
            };
            let message = message.replace(|letter: char| letter.is_control(), "");
            let result = TestResult::new(TestId::new(file.clone(), name), status, message);
            seen.tests.push(TestResult {
                took: test.took,
                ..result
            });
        }
        let has_failure = seen.tests.iter().any(|test| test.status.is_failure());
        let is_explained = has_ended && (ending.is_success() || has_failure);
        seen.failure = failure_of_process(ending, is_explained, &seen.tests, || {
            format!("{}: {}", crash.message, log.last_words().replace(MARK, ""))
        });
        seen
    }
}

/// One package's part in a run of tests.
struct GoLaunch<'a> {
    package: &'a RepoPath,
    wanted: &'a WantedFunctions,
    may_stop: bool,
}

impl Session for GoSession {
    fn build(&mut self, request: &BuildRequest, log: &mut Log) -> Result<BuildResult> {
        self.binaries.clear();
        let folder = self.dirs.scratch.join("tests");
        empty_folder(&folder)?;
        let mut build = GoBuild::new(&self.runner, &self.dirs, &request.edited)?;

        let tested: BTreeSet<RepoPath> = request.modules.iter().map(RepoPath::parent).collect();
        for (number, package) in tested.iter().enumerate() {
            let binary = folder.join(format!("{number}.test"));
            let arguments = [
                "-c",
                "-vet=off",
                "-ldflags=-s -w",
                "-o",
                &binary.to_string_lossy(),
            ];
            if let Err(failure) = build.run("test", package, &arguments, log)? {
                return Ok(Err(failure));
            }
            if binary.try_exists().at("read", &binary)? {
                self.binaries.insert(package.clone(), binary);
            }
        }
        let sources = request
            .edited
            .iter()
            .filter(|path| path.extension() == "go");
        for package in sources
            .map(|path| path.parent())
            .unique()
            .filter(|package| !tested.contains(package))
        {
            if let Err(failure) = build.run("build", &package, &["-o", "/dev/null"], log)? {
                return Ok(Err(failure));
            }
        }
        self.overlay_option = build.overlay_option();
        Ok(Ok(()))
    }

    fn test(&mut self, request: &TestRequest, log: &mut Log) -> Result<Observation> {
        let bound = SharedBound::new(request.bounds);
        let mut seen = Observation::default();
        for package in self.binaries.keys() {
            let launch = GoLaunch {
                package,
                wanted: &self.wanted_in(package, request)?,
                may_stop: request.may_stop && *request.filter == TestFilter::All,
            };
            let mut part = run_past_crashes(&bound, |earlier, bounds| {
                self.launch(&launch, earlier, bounds, log)
            })?;
            part.tests.retain(|test| request.asks_for(&test.id));
            seen.extend(part);
            if request.is_answered_by(&seen) {
                break;
            }
        }
        Ok(seen)
    }
}

fn is_crash(test: &TestResult) -> bool {
    matches!(test.status, Status::Crash(_))
}

/// Whether a subtest of this test has crashed, and so may have hidden others.
fn holds_a_crash(test: &TestResult, all: &[TestResult]) -> bool {
    subtests_of(test.id.name(), all).any(is_crash)
}

fn subtests_of<'a>(name: &str, all: &'a [TestResult]) -> impl Iterator<Item = &'a TestResult> {
    let prefix = format!("{name}/");
    all.iter()
        .filter(move |one| one.id.name().starts_with(&prefix))
}

/// Go matches each level of a name by itself.
fn exact_pattern(name: &str) -> String {
    name.split('/')
        .map(|level| format!("^{}$", regex::escape(level)))
        .join("/")
}
