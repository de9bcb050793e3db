//! Builds a checkout and runs its tests. A runner reports what each test did, never a verdict.

pub mod cargo;
mod junit;
pub mod python;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::{LanguageId, NamedTest, Project};
use crate::settings::Settings;
use crate::syntax::LineRange;

/// Variables that tell a snapshot library to accept what it sees.
const SNAPSHOT_SWITCHES: &[&str] = &[
    "BLESS",
    "INSTA_FORCE_PASS",
    "INSTA_FORCE_UPDATE",
    "INSTA_FORCE_UPDATE_SNAPSHOTS",
    "INSTA_WORKSPACE_ROOT",
    "SNAPSHOTS",
    "TRYBUILD",
    "TRYCMD",
    "UPDATE_EXPECT",
    "UPDATE_GOLDENFILES",
    "UPDATE_SNAPSHOT",
    "UPDATE_SNAPSHOTS",
];

/// What a runner will be asked to run, and for the sake of which code.
#[derive(Clone, Debug, Default)]
pub struct TestPlan {
    pub modules: BTreeSet<RepoPath>,
    /// The modules whose documentation examples count too.
    pub with_doctests: BTreeSet<RepoPath>,
    /// Changed code and edited tests, which must be built if they can be.
    pub places: Vec<(RepoPath, LineRange)>,
}

/// The folders of one worker.
#[derive(Clone, Debug)]
pub struct WorkerDirs {
    pub root: PathBuf,
    /// Emptied before each run.
    pub temp: PathBuf,
    /// The runner's own, kept from one run of witness to the next.
    pub scratch: PathBuf,
}

/// How much of its start a run may share with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StartMode {
    /// None: a build and a process of its own.
    Fresh,
    /// A switched build, or a fork of a process that has loaded the test runner.
    Warm,
    /// As `Warm`, with the libraries that the project imports loaded too.
    Preloaded,
}

/// What to note of each test, besides its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    Nothing,
    /// Whether it ran any check.
    Checks,
    /// Which changes it came near.
    Reach,
}

#[derive(Clone, Debug)]
pub struct Run<'a> {
    pub modules: &'a BTreeSet<RepoPath>,
    pub filter: &'a TestFilter,
    /// Whether the run may end at the first failed assertion.
    pub may_stop: bool,
    pub start_mode: StartMode,
    pub watch: Watch,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Build<'a> {
    pub modules: &'a BTreeSet<RepoPath>,
    /// Files that differ from the commit's. They must compile even if no test needs them.
    pub edited: Vec<&'a RepoPath>,
    pub cores: usize,
}

#[derive(Clone, Debug)]
pub struct BuildFailure {
    pub failure: RunFailure,
    pub errors: Vec<CompileError>,
    pub exit_status: Option<i32>,
}

#[derive(Clone, Debug)]
pub struct CompileError {
    pub message: String,
    /// The byte where it points, and each macro call that led there. Empty if the code there may not be to blame.
    pub places: Vec<(RepoPath, usize)>,
}

impl From<RunFailure> for BuildFailure {
    fn from(failure: RunFailure) -> Self {
        Self {
            failure,
            errors: Vec::new(),
            exit_status: None,
        }
    }
}

/// How a runner's files behave, as far as a checkout must know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capabilities {
    /// A build takes long enough that a mutant should not be put in place twice.
    pub builds: bool,
    /// A build trusts what an earlier one left in the checkout, so that must stay.
    pub keeps_build_output: bool,
    /// Compiled Python is trusted by size and whole-second mtime, so the mtime must stand for the content.
    pub dates_by_content: bool,
    /// One build can hold many mutants behind a switch.
    pub switches: bool,
}

pub trait Runner: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    /// Of the tools that it runs.
    fn versions(&self) -> BTreeMap<String, String>;

    /// What runs the tests, for `witness doctor`.
    fn describe(&self) -> String;

    /// What to try when the tests cannot be loaded.
    fn advice(&self) -> String {
        "see that the tests run in a fresh clone; `setup` in witness.toml can prepare a checkout"
            .to_owned()
    }

    fn session(&self, place: WorkerDirs) -> Result<Box<dyn Session>>;

    /// Gives up what it switched on by itself, as the commit would not build. False if there was nothing.
    fn retreat(&self) -> bool {
        false
    }

    /// Switches on all else that the tests might need, and says what. `None` if there is nothing.
    fn widen(&self) -> Option<String> {
        None
    }
}

/// A runner at work in one checkout.
pub trait Session: Send {
    /// For a runner that builds: called whenever the checkout's source has changed, before any test runs.
    fn build(&mut self, _build: &Build, _log: &mut Log) -> Result<Result<(), BuildFailure>> {
        Ok(Ok(()))
    }

    /// Does ahead of time what the first run would have to.
    fn warm_up(&mut self, _bounds: Bounds) -> Result<()> {
        Ok(())
    }

    fn test(&mut self, run: &Run, log: &mut Log) -> Result<Observation>;

    /// A digest of what the compiler makes of this file, positions aside; `None` if that cannot be had.
    fn compiled(&mut self, _path: &RepoPath, _log: &mut Log) -> Result<Option<String>> {
        Ok(None)
    }
}

/// Fails with `no-runner` if the family's tools are not here.
pub fn detect(
    family: LanguageId,
    project: &Arc<Project>,
    plan: &TestPlan,
    settings: &Settings,
) -> Result<Box<dyn Runner>> {
    Ok(match family {
        LanguageId::Python => Box::new(python::PythonTestRunner::detect(project, plan, settings)?),
        LanguageId::Rust => Box::new(cargo::Cargo::detect(project, plan, settings)?),
        LanguageId::Suite(index) => Box::new(junit::SuiteRunner::new(
            project,
            &settings.grading.suites[index],
            settings,
        )?),
    })
}

/// The family whose runner reports the version of this tool, and the extension of its files.
pub fn family_of_tool(tool: &str) -> Option<(LanguageId, &'static str)> {
    match tool {
        "python" | "pytest" => Some((LanguageId::Python, "py")),
        "cargo" => Some((LanguageId::Rust, "rs")),
        _ => None,
    }
}

/// The versions of the tools that would run this test module.
pub fn versions(
    family: LanguageId,
    project: &Arc<Project>,
    module: &RepoPath,
    settings: &Settings,
) -> Result<BTreeMap<String, String>> {
    let plan = TestPlan {
        modules: Some(module.clone())
            .filter(|module| project.tree.has(module))
            .into_iter()
            .collect(),
        ..TestPlan::default()
    };
    Ok(detect(family, project, &plan, settings)?.versions())
}

impl TestPlan {
    /// For running these tests while those files are edited.
    pub fn for_tests<'a>(tests: &[&NamedTest], edited: impl Iterator<Item = &'a RepoPath>) -> Self {
        let written = tests.iter().filter_map(|test| {
            Some((
                test.id.file.clone(),
                test.written.as_ref()?.function.lines.clone(),
            ))
        });
        Self {
            modules: tests.iter().map(|test| test.id.file.clone()).collect(),
            with_doctests: tests
                .iter()
                .filter(|test| test.id.is_doctest())
                .map(|test| test.id.file.clone())
                .collect(),
            places: written
                .chain(edited.map(|path| (path.clone(), 0..0)))
                .collect(),
        }
    }
}

impl WorkerDirs {
    /// A command that runs in `folder` of this checkout.
    pub fn command(&self, program: impl AsRef<OsStr>, folder: &RepoPath) -> Command {
        let mut command = process::command(program);
        for name in SNAPSHOT_SWITCHES {
            command.env_remove(name);
        }
        let folder = self
            .root
            .join(folder.as_path())
            .components()
            .collect::<PathBuf>();
        command
            .env("PWD", &folder)
            .current_dir(folder)
            .env("TMPDIR", &self.temp)
            .env("INSTA_UPDATE", "no");
        command.env("TMP", &self.temp).env("TEMP", &self.temp);
        command
    }
}

/// One bound shared by several processes that run in turn.
struct Allowance {
    bounds: Bounds,
    started: Instant,
}

impl Allowance {
    fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            started: Instant::now(),
        }
    }

    fn left(&self) -> Bounds {
        Bounds {
            time: self
                .bounds
                .time
                .saturating_sub(self.started.elapsed())
                .max(Duration::from_millis(1)),
            ..self.bounds
        }
    }
}

/// The trouble that this ending is, if a bound was passed.
fn overrun(ending: Ending) -> Option<RunFailure> {
    match ending {
        Ending::Exited(_) => None,
        Ending::TimedOut => Some(RunFailure::Timeout),
        Ending::OutOfMemory => Some(RunFailure::Memory),
    }
}
