//! What is found out once about cargo and the tests, and shared by every worker.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;

use super::doctest::DoctestNames;
use super::features::Features;
use super::programs_for_tests::ProgramsForTests;
use super::toolchain::Toolchains;
use crate::error::Result;
use crate::lang::rust::layout::{self, CargoPackage, TargetKind};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::TestPlan;
use crate::settings::Settings;

#[derive(Clone)]
pub struct CargoSetup {
    pub project: Arc<Project>,
    pub toolchains: Toolchains,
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
    /// These are the names of the binaries of all the project's packages.
    pub program_names: Vec<String>,
    pub package_names: Vec<String>,
    pub doctest_names: Arc<DoctestNames>,
}

impl CargoSetup {
    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let features = Features::for_plan(project, plan, &settings.grading.features)?;

        let mut may_switch = settings.allows_shortcuts();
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
            toolchains: Toolchains::detect(project, plan)?,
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
            program_names: program_names(project)?,
            package_names: layout::product_packages(project)?
                .iter()
                .map(|package| package.name.clone())
                .collect(),
            doctest_names: Arc::default(),
        })
    }
}

fn program_names(project: &Project) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for package in layout::product_packages(project)? {
        let binaries = package
            .targets
            .iter()
            .filter(|target| target.kind == TargetKind::Bin);
        names.extend(binaries.map(|target| target.name.clone()));
    }
    Ok(names)
}

fn reads_source_files(test_module: &[u8]) -> bool {
    test_module.lines().any(|line| {
        let reads = line.contains_str("include_") || line.contains_str("read");
        reads && line.contains_str(".rs\"")
    })
}
