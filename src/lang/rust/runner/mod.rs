//! Builds with cargo, and runs the test binaries directly.

mod build;
pub mod libtest;
mod mir;
mod panic;
mod seed;
mod session;
mod switch;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use parking_lot::Mutex;

use super::layout::{self, Package};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::{
    Capabilities, MutantSwitch, Runner, Session, TestPlan, WiderRunner, WorkerDirs,
};
use crate::settings::{EngineChoice, Settings};

pub struct Cargo(Arc<CargoSetup>);

#[derive(Clone)]
struct CargoSetup {
    project: Arc<Project>,
    version: String,
    host: String,
    build_timeout: Duration,
    switches: bool,
    with_doctests: BTreeSet<RepoPath>,
    asked_features: Vec<String>,
    /// The features that the change sits behind, with the package of each.
    found_features: Vec<(Arc<Package>, String)>,
    /// The packages that hold the tests.
    tested: Vec<Arc<Package>>,
    /// A doctest's name holds its line, which edits move. Each keeps the name that it had first, in the commit.
    doctest_names: Arc<Mutex<HashMap<(String, usize), String>>>,
}

impl Cargo {
    fn with_found_features(&self, found_features: Vec<(Arc<Package>, String)>) -> Box<dyn Runner> {
        Box::new(Self(Arc::new(CargoSetup {
            found_features,
            ..(*self.0).clone()
        })))
    }

    pub fn detect(project: &Arc<Project>, plan: &TestPlan, settings: &Settings) -> Result<Self> {
        let mut command = process::command("cargo");
        command
            .arg("-vV")
            .current_dir(project.repo.workdir().unwrap_or(project.repo.common_dir()));
        let about = process::ask(command)?.ok_or_else(|| {
            Error::new(
                ErrorKind::NoRunner,
                "`cargo -vV` does not work here",
                "install Rust, with the toolchain that this project pins, and put cargo on PATH",
            )
        })?;
        let field = |name: &str| {
            about
                .lines()
                .find_map(|line| line.strip_prefix(name))
                .unwrap_or_default()
                .trim()
                .to_owned()
        };

        let whole_modules: Vec<_> = plan
            .modules
            .iter()
            .map(|module| (module.clone(), 0..0))
            .collect();
        let mut found: Vec<(Arc<Package>, String)> = Vec::new();
        for (path, lines) in whole_modules.iter().chain(&plan.places) {
            let Some(package) = layout::package_of(project, path)? else {
                continue;
            };
            for feature in layout::features_for(project, path, lines)? {
                if !found
                    .iter()
                    .any(|(known, name)| known.folder == package.folder && *name == feature)
                {
                    found.push((package.clone(), feature));
                }
            }
        }
        // A test that reads source files would see the switch.
        let (mut reads_source, mut tested) = (false, Vec::new());
        for module in &plan.modules {
            tested.extend(layout::package_of(project, module)?);
            reads_source |= project.text(module)?.lines().any(|line| {
                line.contains_str(".rs\"")
                    && (line.contains_str("include_") || line.contains_str("read"))
            });
        }
        Ok(Self(Arc::new(CargoSetup {
            project: project.clone(),
            version: field("release:"),
            host: field("host:"),
            build_timeout: settings.build_timeout,
            switches: settings.engine == EngineChoice::Auto && !reads_source,
            with_doctests: plan.with_doctests.clone(),
            asked_features: settings.grading.features.clone(),
            found_features: found,
            tested,
            doctest_names: Arc::default(),
        })))
    }
}

impl CargoSetup {
    /// With `for_tests`, the features of the packages that this one depends on directly are named too.
    fn feature_arguments(&self, package: &Package, for_tests: bool) -> Vec<String> {
        let found = &self.found_features;
        let is_another_s = |name: &String| {
            !package.features.contains(name)
                && found.iter().any(|(other, _)| other.features.contains(name))
        };
        let own = found.iter().filter_map(|(owner, name)| match () {
            () if owner.folder == package.folder => Some(name.clone()),
            () => (for_tests && package.dependencies.contains(&owner.name))
                .then(|| format!("{}/{name}", owner.name)),
        });
        let names = self
            .asked_features
            .iter()
            .filter(|name| !is_another_s(name))
            .cloned()
            .chain(own);
        names.map(|name| format!("--features={name}")).collect()
    }
}

impl Runner for Cargo {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            builds: true,
            keeps_build_output: true,
            dated_by_content: None,
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        [("cargo".to_owned(), self.0.version.clone())].into()
    }

    fn describe(&self) -> String {
        let features: Vec<String> = self
            .0
            .asked_features
            .iter()
            .cloned()
            .chain(self.0.found_features.iter().map(|(_, name)| name.clone()))
            .collect();
        format!(
            "cargo {} for {}; features: {}",
            self.0.version,
            self.0.host,
            ["default".to_owned()]
                .into_iter()
                .chain(features)
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    fn advice(&self) -> String {
        "see that `cargo test` works in a fresh clone; if the tests need features, name them with --features".to_owned()
    }

    fn session(&self, place: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::CargoSession::new(self.0.clone(), place)?))
    }

    fn seed(&self, from: &WorkerDirs, to: &WorkerDirs) -> Result<bool> {
        seed::seed(from, to)
    }

    /// One feature is often the culprit, such as one for nightly or another platform; the likeliest goes first.
    fn narrower(&self) -> Option<Box<dyn Runner>> {
        let mut found = self.0.found_features.clone();
        let exotic = found.iter().position(|(_, name)| is_exotic(name));
        found.remove(exotic.or(found.len().checked_sub(1))?);
        Some(self.with_found_features(found))
    }

    /// Many projects only ever test with `--all-features`.
    fn wider(&self) -> Option<WiderRunner> {
        if !self.0.asked_features.is_empty() {
            return None;
        }
        let mut found = self.0.found_features.clone();
        let mut added = Vec::new();
        for package in &self.0.tested {
            for name in &package.features {
                let is_known = found
                    .iter()
                    .any(|(owner, known)| owner.folder == package.folder && known == name);
                if name != "default" && !is_exotic(name) && !is_known {
                    found.push((package.clone(), name.clone()));
                    added.push(name.as_str());
                }
            }
        }
        if added.is_empty() {
            return None;
        }
        Some(WiderRunner {
            runner: self.with_found_features(found),
            added: format!("the features {}", added.join(", ")),
        })
    }

    fn mutant_switch(&self) -> Option<&'static dyn MutantSwitch> {
        if self.0.switches {
            Some(&switch::RustSwitch)
        } else {
            None
        }
    }
}

fn is_exotic(feature: &str) -> bool {
    ["nightly", "simd", "bench", "wasm"]
        .iter()
        .any(|word| feature.contains(word))
        || feature == "unstable"
}
