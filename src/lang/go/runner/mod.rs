//! Builds each package's tests with `go test -c`, and runs the binaries directly.
//!
//! `session` leads. It has `build` make the binaries, with the help of `unused`, and `output` read
//! what they print. With `switch`, one build holds many mutants.

mod build;
mod output;
mod session;
mod switch;
mod unused;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::constraints::own_tags;
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::{BuildStep, Capabilities, MutantSwitch, Runner, Session, TestPlan, WorkerDirs};
use crate::settings::Settings;

/// A test binary of an older Go does not mark its own lines.
const OLDEST_MINOR_VERSION: u32 = 20;

#[derive(Clone)]
pub struct GoRunner {
    project: Arc<Project>,
    version: String,
    /// These come from `--features`.
    asked_tags: Vec<String>,
    /// The test modules are built only with these.
    needed_tags: BTreeSet<String>,
    build_timeout: Duration,
    /// Whether one build may hold several mutants.
    may_switch: bool,
}

impl GoRunner {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let mut command = process::command("go");
        command.args(["env", "GOVERSION"]).current_dir("/");
        let answer = process::ask(command)?.unwrap_or_default();
        let version = answer.trim().trim_start_matches("go").to_owned();
        let minor = version
            .split(|letter: char| !letter.is_ascii_digit())
            .nth(1);
        if version.is_empty()
            || minor
                .and_then(|minor| minor.parse().ok())
                .is_some_and(|minor: u32| minor < OLDEST_MINOR_VERSION)
        {
            return Err(Error::new(
                ErrorKind::NoRunner,
                format!("there is no Go 1.{OLDEST_MINOR_VERSION} or later here"),
                "install Go, and put `go` on PATH",
            ));
        }
        let mut needed_tags = BTreeSet::new();
        for module in &plan.modules {
            needed_tags.extend(own_tags(&project.text(module)?));
        }
        Ok(Self {
            project: project.clone(),
            version,
            asked_tags: settings.grading.features.clone(),
            needed_tags,
            build_timeout: settings.build_timeout,
            may_switch: settings.allows_shortcuts()
                && !switch::may_be_noticed(project, &plan.modules)?,
        })
    }

    /// Returns `go <verb>` for the package in this folder.
    fn command(&self, verb: &str, dirs: &WorkerDirs, package: &RepoPath) -> Command {
        let mut command = dirs.command("go", package);
        command.args([verb, "-buildvcs=false"]);
        let tags = self.asked_tags.iter().chain(&self.needed_tags).join(",");
        if !tags.is_empty() {
            command.arg(format!("-tags={tags}"));
        }
        command
    }
}

impl Runner for GoRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            build_step: BuildStep::Slow,
            keeps_build_output: true,
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        BTreeMap::from([("go".to_owned(), self.version.clone())])
    }

    fn describe(&self) -> String {
        format!("go test, of Go {}", self.version)
    }

    fn advice(&self) -> String {
        "see that `go test` works in a fresh clone; if the tests need build tags, name them with --features".to_owned()
    }

    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::GoSession::new(self.clone(), dirs)))
    }

    fn narrower(&self) -> Option<Box<dyn Runner>> {
        if self.needed_tags.is_empty() {
            return None;
        }
        Some(Box::new(Self {
            needed_tags: BTreeSet::new(),
            ..self.clone()
        }))
    }

    fn plain_commands(
        &self,
        dirs: &WorkerDirs,
        modules: &BTreeSet<RepoPath>,
    ) -> Result<Vec<Command>> {
        let in_package = |package: RepoPath| {
            let mut command = self.command("test", dirs, &package);
            command.env("GOCACHE", dirs.temp.join("go-build"));
            command
        };
        Ok(modules
            .iter()
            .map(RepoPath::parent)
            .unique()
            .map(in_package)
            .collect())
    }

    fn mutant_switch(&self) -> Option<&'static dyn MutantSwitch> {
        self.may_switch.then_some(&switch::GoSwitch)
    }
}
