//! What is found out once about cargo and the tests, and shared by every worker.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;

use super::doctest::DoctestNames;
use super::features::Features;
use super::programs_for_tests::ProgramsForTests;
use crate::error::{Error, ErrorKind, Result};
use crate::lang::rust::layout::{self, CargoPackage};
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::TestPlan;
use crate::settings::{EngineChoice, Settings};

#[derive(Clone)]
pub struct CargoSetup {
    pub project: Arc<Project>,
    pub toolchain: Toolchain,
    pub features: Features,
    pub build_timeout: Duration,
    /// Whether one build may hold several mutants.
    pub may_switch: bool,
    /// The documentation examples of these files count as tests.
    pub with_doctests: BTreeSet<RepoPath>,
    /// These packages hold the tests.
    pub tested_packages: Vec<Arc<CargoPackage>>,
    /// These are built besides the tests.
    pub programs_for_tests: Vec<ProgramsForTests>,
    pub doctest_names: Arc<DoctestNames>,
}

impl CargoSetup {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let toolchain = Toolchain::detect(project)?;
        let features = Features::for_plan(project, plan, &settings.grading.features)?;

        let mut may_switch = settings.engine == EngineChoice::Auto;
        let mut tested_packages = Vec::new();
        for module in &plan.modules {
            tested_packages.extend(layout::package_of(project, module)?);
            // A test that reads source files would see the switch.
            if reads_source_files(&project.text(module)?) {
                may_switch = false;
            }
        }
        Ok(Self {
            project: project.clone(),
            toolchain,
            features,
            build_timeout: settings.build_timeout,
            may_switch,
            with_doctests: plan.with_doctests.clone(),
            programs_for_tests: ProgramsForTests::looked_for(
                project,
                &tested_packages,
                plan.modules.iter(),
            )?,
            tested_packages,
            doctest_names: Arc::default(),
        })
    }
}

fn reads_source_files(test_module: &[u8]) -> bool {
    test_module.lines().any(|line| {
        let reads = line.contains_str("include_") || line.contains_str("read");
        reads && line.contains_str(".rs\"")
    })
}

/// What `cargo -vV` says of itself.
#[derive(Clone)]
pub struct Toolchain {
    pub version: String,
    /// This is the target triple of this machine.
    pub host: String,
}

impl Toolchain {
    fn detect(project: &Project) -> Result<Self> {
        // The project may pin a toolchain, so cargo is asked from inside it.
        let folder = project.repo.workdir().unwrap_or(project.repo.common_dir());
        let mut command = process::command("cargo");
        command.arg("-vV").current_dir(folder);
        let Some(answer) = process::ask(command)? else {
            return Err(Error::new(
                ErrorKind::NoRunner,
                "`cargo -vV` does not work here",
                "install Rust, with the toolchain that this project pins, and put cargo on PATH",
            ));
        };
        let field = |label: &str| {
            let value = answer.lines().find_map(|line| line.strip_prefix(label));
            value.unwrap_or_default().trim().to_owned()
        };
        Ok(Self {
            version: field("release:"),
            host: field("host:"),
        })
    }

    /// Returns, as TOML, the least debug information that gives a backtrace its lines. More would
    /// be much slower to build and link.
    pub fn least_debug_level(&self) -> &'static str {
        let minor = self.version.split('.').nth(1).unwrap_or_default();
        match minor.parse::<u32>() {
            Ok(71..) => "'line-tables-only'",
            _ => "1",
        }
    }
}
