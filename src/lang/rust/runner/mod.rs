//! Builds with cargo, and runs the test binaries directly.
//!
//! `session` leads. It has `build` make the binaries, `listing` list their tests, `launch` run them
//! and `observe` say what each test did, from the output that `libtest` reads. `classify` tells a
//! failed check from a crash.

mod build;
mod classify;
mod commands;
mod config;
mod doctest;
mod environment;
mod features;
mod kept_doctests;
mod launch;
pub mod libtest;
mod listing;
mod messages;
mod mir;
mod observe;
mod output;
mod panic;
mod plain;
mod program;
mod programs_for_tests;
mod seed;
mod session;
mod setup;
mod sources;
mod switch;
mod toolchain;
mod users_builds;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

pub use program::test_name;
use programs_for_tests::ProgramsForTests;
use session::CargoSession;
use setup::CargoSetup;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::{
    AlternativeRunner, BuildStep, Capabilities, MutantSwitch, OpenedFile, Runner, Session,
    TestPlan, WorkerDirs,
};
use crate::settings::Settings;

pub struct CargoRunner {
    setup: Arc<CargoSetup>,
}

impl CargoRunner {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let setup = Arc::new(CargoSetup::detect(project, plan, settings)?);
        Ok(Self { setup })
    }

    fn changed_by(&self, change: impl FnOnce(&mut CargoSetup)) -> Box<dyn Runner> {
        let mut setup = CargoSetup::clone(&self.setup);
        change(&mut setup);
        Box::new(Self {
            setup: Arc::new(setup),
        })
    }

    /// Many projects only ever test with `--all-features`.
    fn with_all_features(&self) -> Option<AlternativeRunner> {
        let mut features = self.setup.features.clone();
        let added = features.add_all_ordinary(&self.setup.tested_packages);
        if added.is_empty() {
            return None;
        }
        Some(AlternativeRunner {
            runner: self.changed_by(|setup| setup.features = features),
            difference: format!(
                "with the features {}, so those were switched on",
                added.join(", ")
            ),
        })
    }

    fn with_all_programs(&self) -> Option<AlternativeRunner> {
        let all = ProgramsForTests::all(&self.setup.project, &self.setup.tested_packages).ok()?;
        if all.len() == self.setup.programs_for_tests.len() {
            return None;
        }
        Some(AlternativeRunner {
            runner: self.changed_by(|setup| setup.programs_for_tests = all),
            difference: "with the examples and the other packages' binaries, so those were built"
                .to_owned(),
        })
    }
}

impl Runner for CargoRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            build_step: BuildStep::Slow,
            keeps_build_output: true,
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        BTreeMap::from([("cargo".to_owned(), self.setup.toolchains.versions())])
    }

    fn describe(&self) -> String {
        format!(
            "cargo {} for {}; features: {}",
            self.setup.toolchains.versions(),
            self.setup.toolchains.host(),
            self.setup.features.names().join(", ")
        )
    }

    fn advice(&self) -> String {
        "see that `cargo test` works in a fresh clone; \
         if the tests need features, name them with --features"
            .to_owned()
    }

    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(CargoSession::new(self.setup.clone(), dirs)?))
    }

    fn seed(&self, from: &WorkerDirs, to: &WorkerDirs) -> Result<bool> {
        seed::seed(from, to)
    }

    fn narrower(&self) -> Option<Box<dyn Runner>> {
        if let Some(features) = self.setup.features.without_likeliest_culprit() {
            return Some(self.changed_by(|setup| setup.features = features));
        }
        if self.setup.programs_for_tests.is_empty() {
            return None;
        }
        Some(self.changed_by(|setup| setup.programs_for_tests.clear()))
    }

    fn alternatives(&self) -> Vec<AlternativeRunner> {
        let alternatives = [self.with_all_features(), self.with_all_programs()];
        alternatives.into_iter().flatten().collect()
    }

    fn plain_commands(
        &self,
        dirs: &WorkerDirs,
        modules: &BTreeSet<RepoPath>,
    ) -> Result<Vec<Command>> {
        plain::commands(&self.setup, dirs, modules)
    }

    fn opened_file(&self, path: &Path) -> OpenedFile {
        if self
            .setup
            .program_names
            .iter()
            .any(|name| path.ends_with(name))
        {
            OpenedFile::Program
        } else {
            OpenedFile::Source(path.to_owned())
        }
    }

    fn mutant_switch(&self) -> Option<&'static dyn MutantSwitch> {
        if self.setup.may_switch {
            Some(&switch::RustSwitch)
        } else {
            None
        }
    }
}
