//! Runs pytest or unittest through the reporter, a Python package that tells what each test did.
//!
//! `setup` finds the `interpreter` and gathers what all workers share. A worker's `session` writes a
//! `job`, has it done by a fork of a warm parent or by a fresh `command`, and reads the `events`.

mod advice;
mod command;
mod doctests;
pub mod events;
mod interpreter;
mod job;
mod reporter;
mod run_folder;
mod session;
mod setup;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crate::error::{At, Result};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::{
    AlternativeRunner, Capabilities, OpenedFile, Runner, Session, TestPlan, WorkerDirs,
};
use crate::settings::{PythonRunner, Settings};
use run_folder::RunFolder;
use session::PythonSession;
use setup::PythonSetup;

pub use setup::CACHE_FOLDER;

pub struct PythonTestRunner {
    setup: Arc<PythonSetup>,
}

impl PythonTestRunner {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let setup = Arc::new(PythonSetup::detect(project, plan, settings)?);
        Ok(Self { setup })
    }

    /// Returns the version of pytest, if that is what runs the tests.
    fn pytest_version(&self) -> Option<&str> {
        match self.setup.runner {
            PythonRunner::Pytest => self.setup.interpreter.pytest.as_deref(),
            PythonRunner::Unittest => None,
        }
    }

    /// Makes an empty code cache in the first worker's folder, for all workers to use.
    fn start_code_cache(&self, dirs: &WorkerDirs) -> Result<()> {
        let folder = dirs.scratch.join("compiled");
        let is_first_worker = self.setup.code_cache.set(folder.clone()).is_ok();
        if is_first_worker {
            // An earlier run of witness may have left one.
            let _ = std::fs::remove_dir_all(&folder);
            std::fs::create_dir(&folder).at("create", &folder)?;
        }
        Ok(())
    }
}

impl Runner for PythonTestRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            dated_by_content: Some("py"),
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        let mut versions = BTreeMap::new();
        versions.insert("python".to_owned(), self.setup.interpreter.version_text());
        if let Some(version) = self.pytest_version() {
            versions.insert("pytest".to_owned(), version.to_owned());
        }
        versions
    }

    fn describe(&self) -> String {
        let interpreter = &self.setup.interpreter;
        let runner = match self.pytest_version() {
            Some(version) => format!("pytest {version}"),
            None => "unittest".to_owned(),
        };
        format!(
            "{runner} under {} (Python {})",
            interpreter.path.display(),
            interpreter.version_text()
        )
    }

    fn advice(&self) -> String {
        advice::for_environment(&self.setup.project).to_owned()
    }

    fn alternatives(&self) -> Vec<AlternativeRunner> {
        let mut tried = vec![self.setup.modules.clone()];
        let mut alternatives = Vec::new();
        for run_folder in [RunFolder::OfProject, RunFolder::Top] {
            let all = self.setup.modules.values().flatten();
            if let Ok(modules) = run_folder.group(&self.setup.project, all)
                && !tried.contains(&modules)
            {
                tried.push(modules.clone());
                let setup = Arc::new(PythonSetup {
                    modules,
                    ..PythonSetup::clone(&self.setup)
                });
                alternatives.push(AlternativeRunner {
                    runner: Box::new(Self { setup }),
                    difference: run_folder.described().to_owned(),
                });
            }
        }
        alternatives
    }

    fn plain_commands(&self, dirs: &WorkerDirs, _: &BTreeSet<RepoPath>) -> Result<Vec<Command>> {
        let by_folder = self.setup.modules.iter();
        by_folder
            .map(|(folder, modules)| command::plain(&self.setup, dirs, folder, modules))
            .collect()
    }

    fn opened_file(&self, path: &Path) -> OpenedFile {
        OpenedFile::Source(command::source_of(&self.setup, path))
    }

    fn writes_to(&self, dirs: &WorkerDirs) -> Result<Vec<PathBuf>> {
        let (events, bytecode) = (
            job::events_file(dirs),
            command::bytecode_of_checkout(&self.setup, dirs),
        );
        // The kernel grants a right only to what exists.
        std::fs::write(&events, "").at("write", &events)?;
        std::fs::create_dir_all(&bytecode).at("create", &bytecode)?;
        Ok(vec![events, bytecode])
    }

    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>> {
        if self.setup.may_fork {
            self.start_code_cache(&dirs)?;
        }
        let reporter = reporter::install(&self.setup.cache)?;
        let session = PythonSession::new(self.setup.clone(), dirs, reporter);
        Ok(Box::new(session))
    }
}
