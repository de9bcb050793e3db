//! Builds with cargo, and runs the test binaries directly.
//!
//! `session` leads. It has `build` make the binaries, `program` list their tests, `launch` run them
//! and `observe` say what each test did, from the output that `libtest` reads. `classify` tells a
//! failed check from a crash.

mod build;
mod classify;
mod commands;
mod config;
mod doctest;
mod environment;
mod features;
mod launch;
pub mod libtest;
mod messages;
mod mir;
mod observe;
mod output;
mod panic;
mod program;
mod seed;
mod session;
mod setup;
mod sources;
mod switch;

use std::collections::BTreeMap;
use std::sync::Arc;

use features::Features;
pub use program::test_name;
use session::CargoSession;
use setup::CargoSetup;

use crate::error::Result;
use crate::project::Project;
use crate::runner::{
    AlternativeRunner, Capabilities, MutantSwitch, Runner, Session, TestPlan, WorkerDirs,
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

    fn with_features(&self, features: Features) -> Box<dyn Runner> {
        let setup = Arc::new(CargoSetup {
            features,
            ..CargoSetup::clone(&self.setup)
        });
        Box::new(Self { setup })
    }
}

impl Runner for CargoRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            builds: true,
            keeps_build_output: true,
            dated_by_content: None,
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        BTreeMap::from([("cargo".to_owned(), self.setup.toolchain.version.clone())])
    }

    fn describe(&self) -> String {
        format!(
            "cargo {} for {}; features: {}",
            self.setup.toolchain.version,
            self.setup.toolchain.host,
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
        let features = self.setup.features.without_likeliest_culprit()?;
        Some(self.with_features(features))
    }

    /// Many projects only ever test with `--all-features`.
    fn alternatives(&self) -> Vec<AlternativeRunner> {
        let mut features = self.setup.features.clone();
        let added = features.add_all_ordinary(&self.setup.tested_packages);
        if added.is_empty() {
            return Vec::new();
        }
        vec![AlternativeRunner {
            runner: self.with_features(features),
            difference: format!(
                "with the features {}, so those were switched on",
                added.join(", ")
            ),
        }]
    }

    fn mutant_switch(&self) -> Option<&'static dyn MutantSwitch> {
        if self.setup.may_switch {
            Some(&switch::RustSwitch)
        } else {
            None
        }
    }
}
