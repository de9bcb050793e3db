//! Builds a package's tests, and runs them. With `switch`, one build holds many mutants.
//!
//! `session` leads, and starts a `command`. `xctest` and `swift_testing` each read what one library reports, and `trap` reads
//! what a process prints as it dies.

mod command;
mod session;
mod swift_testing;
mod switch;
mod trap;
mod xctest;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::MANIFEST;
use crate::error::{Error, ErrorKind, Result};
use crate::observation::Status;
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::{BuildStep, Capabilities, MutantSwitch, Runner, Session, TestPlan, WorkerDirs};
use crate::settings::Settings;

#[derive(Clone)]
pub struct SwiftRunner {
    project: Arc<Project>,
    version: String,
    build_timeout: Duration,
    may_run_directly: bool,
    may_switch: bool,
}

/// What one library has said of one test.
#[derive(Debug, Default)]
struct SwiftResult {
    /// These are the types that hold it, and then its own name.
    path: Vec<String>,
    /// This is the name of its file, where the library gives that.
    file_name: Option<String>,
    /// This is `None` for a test that the process ended in, unless a check of it had failed by then.
    status: Option<Status>,
    message: String,
    /// These are the file and the line of the check that failed, where set-up code may hold that.
    place: Option<(String, String)>,
}

/// What one library has said of one process.
#[derive(Debug, Default)]
struct SwiftReport {
    tests: Vec<SwiftResult>,
    has_ended: bool,
}

impl SwiftRunner {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let mut command = process::command("swift");
        command.arg("--version");
        let answer = process::ask(command)?.unwrap_or_default();
        let version = answer
            .split_once("Swift version ")
            .and_then(|(_, rest)| rest.split_whitespace().next());
        let major = version.and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        let (Some(version), Some(6..)) = (version, major) else {
            return Err(Error::new(
                ErrorKind::NoRunner,
                "there is no Swift 6 or later here",
                "install Swift, and put `swift` on PATH",
            ));
        };
        Ok(Self {
            project: project.clone(),
            version: version.to_owned(),
            build_timeout: settings.build_timeout,
            may_switch: settings.allows_shortcuts() && !switch::may_be_noticed(project, plan)?,
            may_run_directly: settings.allows_shortcuts(),
        })
    }

    fn package_of(&self, path: &RepoPath) -> RepoPath {
        self.project.folder_with(MANIFEST, path).unwrap_or_default()
    }
}

fn build_folder(package: &RepoPath, builds: &Path) -> PathBuf {
    builds.join(format!(
        "build-{:x}",
        crate::digest([package.bytes()]) as u32
    ))
}

/// Returns `swift <verb>` for the package in this folder, which builds somewhere below `builds`.
fn swift(verb: &str, dirs: &WorkerDirs, package: &RepoPath, builds: &Path) -> Command {
    let mut command = dirs.command("swift", package);
    command
        .args([verb, "--scratch-path"])
        .arg(build_folder(package, builds));
    command
}

impl Runner for SwiftRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            build_step: BuildStep::Slow,
            keeps_build_output: true,
            starts_slowly: true,
            runs_binaries_directly: true,
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        BTreeMap::from([("swift".to_owned(), self.version.clone())])
    }

    fn describe(&self) -> String {
        format!("swift test, of Swift {}", self.version)
    }

    fn advice(&self) -> String {
        "see that `swift test` works in a fresh clone".to_owned()
    }

    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::SwiftSession {
            runner: self.clone(),
            dirs,
        }))
    }

    fn plain_commands(
        &self,
        dirs: &WorkerDirs,
        modules: &BTreeSet<RepoPath>,
    ) -> Result<Vec<Command>> {
        let packages = modules
            .iter()
            .map(|module| self.package_of(module))
            .unique();
        Ok(packages
            .map(|package| swift("test", dirs, &package, &dirs.temp))
            .collect())
    }

    fn mutant_switch(&self) -> Option<&'static dyn MutantSwitch> {
        self.may_switch.then_some(&switch::SwiftSwitch)
    }
}
