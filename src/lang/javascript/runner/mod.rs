//! Runs vitest, jest or `node --test`, each with a reporter of ours.
//!
//! A `session` gives its checkout the user's `packages`, and has `exports` look for a name that an edit
//! took away. It starts a `command` and reads the reporter's `events`, with the help of `titles` and `failure`.
//! `warm` keeps a runner loaded from one run to the next.

mod command;
mod events;
mod exports;
mod failure;
mod packages;
mod session;
mod titles;
mod warm;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

pub use titles::Titles;

use super::package::{MANIFEST, TestCommand, TestTool};
use super::workspace::build_order;
use crate::error::{Error, ErrorKind, Result};
use crate::lang::bundles::script_or_bundle;
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::{
    AlternativeRunner, BuildStep, Capabilities, OpenedFile, Runner, Session, TestPlan, WorkerDirs,
};
use crate::settings::Settings;

#[derive(Clone)]
pub struct NodeRunner {
    project: Arc<Project>,
    /// These are the plan's test modules, by how they are run.
    modules: BTreeMap<TestCommand, Vec<RepoPath>>,
    versions: BTreeMap<String, String>,
    /// The changed code and the tests need these packages, which have a `build` script.
    buildable: Vec<RepoPath>,
    /// Whether those scripts are run before the tests.
    builds_packages: bool,
    build_timeout: Duration,
    may_start_warm: bool,
}

impl NodeRunner {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let mut command = process::command("node");
        command.arg("--version");
        let Some(version) = process::ask(command)? else {
            return Err(Error::new(
                ErrorKind::NoRunner,
                "`node --version` does not work here",
                "install Node.js, and put `node` on PATH",
            ));
        };
        let mut versions = BTreeMap::from([(
            "node".to_owned(),
            version.trim().trim_start_matches('v').to_owned(),
        )]);

        let mut modules: BTreeMap<TestCommand, Vec<RepoPath>> = BTreeMap::new();
        for module in &plan.modules {
            let Some(command) = TestCommand::for_file(project, module)? else {
                let message =
                    format!("no package.json above {module} names vitest, jest or `node --test`");
                return Err(Error::new(
                    ErrorKind::NoRunner,
                    message,
                    "name one in the `test` script, or add a [[suite]] to witness.toml",
                ));
            };
            if command.tool != TestTool::Node {
                versions.insert(
                    command.tool.name().to_owned(),
                    installed_version(project, &command)?,
                );
            }
            modules.entry(command).or_default().push(module.clone());
        }

        let files = plan
            .places
            .iter()
            .map(|(path, _)| path)
            .chain(&plan.modules);
        let buildable = build_order(
            project,
            files.filter_map(|path| project.folder_with(MANIFEST, path)),
        )?;
        Ok(Self {
            project: project.clone(),
            modules,
            versions,
            buildable,
            builds_packages: false,
            build_timeout: settings.build_timeout,
            may_start_warm: settings.allows_shortcuts(),
        })
    }

    fn is_at_least(&self, tool: TestTool, oldest: [u32; 2]) -> bool {
        let parts = self.versions[tool.name()].split('.');
        parts.map_while(|part| part.parse::<u32>().ok()).ge(oldest)
    }

    fn users_tree(&self) -> &Path {
        self.project
            .repo
            .workdir()
            .unwrap_or(Path::new("/nonexistent"))
    }
}

/// Returns the folders of packages that Node looks in from this folder of a tree, the nearest first.
fn package_folders(root: &Path, folder: &RepoPath) -> impl Iterator<Item = PathBuf> {
    folder
        .upwards()
        .map(move |one| root.join(one.as_path()).join("node_modules"))
}

fn installed_version(project: &Project, command: &TestCommand) -> Result<String> {
    let name = command.tool.name();
    let folders = project
        .repo
        .workdir()
        .into_iter()
        .flat_map(|root| package_folders(root, &command.folder));
    let mut manifests =
        folders.filter_map(|folder| std::fs::read(folder.join(name).join(MANIFEST)).ok());
    let version = manifests.find_map(|text| {
        Some(
            serde_json::from_slice::<serde_json::Value>(&text).ok()?["version"]
                .as_str()?
                .to_owned(),
        )
    });
    version.ok_or_else(|| {
        let message = format!("{name} is not installed in any node_modules of the working tree");
        Error::new(
            ErrorKind::NoRunner,
            message,
            "install the project's packages, as with `npm install`",
        )
    })
}

impl Runner for NodeRunner {
    fn capabilities(&self) -> Capabilities {
        // What a build made of one mutant must never be loaded in the place of the next.
        Capabilities {
            build_step: if self.builds_packages {
                BuildStep::Slow
            } else {
                BuildStep::Quick
            },
            keeps_build_output: false,
            starts_slowly: true,
            runs_whole_modules: true,
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        self.versions.clone()
    }

    fn describe(&self) -> String {
        self.versions
            .iter()
            .map(|(name, version)| format!("{name} {version}"))
            .join(", ")
    }

    fn advice(&self) -> String {
        "see that the project's packages are installed in the working tree; `setup` in witness.toml can prepare a checkout".to_owned()
    }

    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::NodeSession::new(self.clone(), dirs)?))
    }

    fn alternatives(&self) -> Vec<AlternativeRunner> {
        if self.buildable.is_empty() {
            return Vec::new();
        }
        vec![AlternativeRunner {
            runner: Box::new(Self {
                builds_packages: true,
                may_start_warm: false,
                ..self.clone()
            }),
            difference: "after the `build` script, so that was run for each mutant".to_owned(),
        }]
    }

    fn plain_commands(
        &self,
        dirs: &WorkerDirs,
        _modules: &BTreeSet<RepoPath>,
    ) -> Result<Vec<Command>> {
        let by_command = self.modules.iter();
        by_command
            .map(|(command, modules)| command::plain(self, command, dirs, modules))
            .collect()
    }

    fn opened_file(&self, path: &Path) -> OpenedFile {
        script_or_bundle(path)
    }
}
