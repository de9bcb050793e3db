//! Finds out which toolchain builds each package, before there is a checkout to ask cargo in.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::error::{At, Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::process;
use crate::project::Project;
use crate::runner::TestPlan;

/// rustup takes the first of these, in the nearest folder that has one.
const PIN_FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];

#[derive(Clone)]
pub struct Toolchain {
    /// This is cargo's own.
    pub version: String,
    /// This is the target triple of this machine.
    pub host: String,
    /// rustup chooses this one in the user's tree, for a reason that a checkout does not show.
    pub chosen_by_user: Option<String>,
}

/// The toolchains of one plan, each by the file of the commit that pins it, if one does.
#[derive(Clone)]
pub struct Toolchains {
    of_tests: Toolchain,
    by_pin: BTreeMap<Option<RepoPath>, Toolchain>,
}

impl Toolchains {
    pub fn detect(project: &Project, plan: &TestPlan) -> Result<Self> {
        let first = plan.modules.first().cloned().unwrap_or_default().parent();
        let of_tests = Toolchain::detect(project, &first)?;
        let mut by_pin = BTreeMap::from([(pin_for(project, &first), of_tests.clone())]);
        let edited = plan.places.iter().map(|(path, _)| path);
        for folder in plan.modules.iter().chain(edited).map(RepoPath::parent) {
            if let Entry::Vacant(entry) = by_pin.entry(pin_for(project, &folder)) {
                entry.insert(Toolchain::detect(project, &folder)?);
            }
        }
        Ok(Self { of_tests, by_pin })
    }

    pub fn in_folder(&self, project: &Project, folder: &RepoPath) -> &Toolchain {
        let known = self.by_pin.get(&pin_for(project, folder));
        known.unwrap_or(&self.of_tests)
    }

    pub fn host(&self) -> &str {
        &self.of_tests.host
    }

    /// Returns each of their versions once.
    pub fn versions(&self) -> String {
        let versions = BTreeSet::from_iter(self.by_pin.values().map(|one| one.version.as_str()));
        Vec::from_iter(versions).join(", ")
    }
}

fn pin_for(project: &Project, folder: &RepoPath) -> Option<RepoPath> {
    folder
        .upwards()
        .flat_map(|above| PIN_FILES.map(|name| above.join(name)))
        .find(|pin| project.tree.has(pin))
}

impl Toolchain {
    fn detect(project: &Project, folder: &RepoPath) -> Result<Self> {
        let pin = pin_for(project, folder);
        let chosen_by_user = users_choice(project, folder, pin.is_some())?;

        // The working tree may pin another toolchain than the commit does.
        let place = tempfile::tempdir().at("write", &std::env::temp_dir())?;
        if let Some(pin) = &pin {
            let copy = place.path().join(&*pin.name());
            std::fs::write(&copy, project.text(pin)?).at("write", &copy)?;
        }
        let mut command = process::command("cargo");
        command.arg("-vV").current_dir(place.path());
        if let Some(name) = &chosen_by_user {
            command.env("RUSTUP_TOOLCHAIN", name);
        }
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
            chosen_by_user,
        })
    }

    pub fn is_nightly(&self) -> bool {
        self.version.ends_with("-nightly")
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

/// Returns the toolchain that `rustup override` sets for the user's folder or, unless the commit
/// pins one itself, that a file there names.
fn users_choice(project: &Project, folder: &RepoPath, is_pinned: bool) -> Result<Option<String>> {
    let Some(root) = project.repo.workdir() else {
        return Ok(None);
    };
    let place = root.join(folder.as_path());
    let existing = place.ancestors().find(|above| above.is_dir());
    let mut command = process::command("rustup");
    command
        .args(["show", "active-toolchain"])
        .env("RUSTUP_AUTO_INSTALL", "0")
        .current_dir(existing.unwrap_or(Path::new("/")));
    let answer = process::ask(command)?.unwrap_or_default();
    let Some((name, reason)) = answer.lines().find_map(|line| line.split_once(" (")) else {
        return Ok(None);
    };
    let is_chosen = reason.starts_with("directory override")
        || (reason.starts_with("overridden by '") && !is_pinned);
    Ok(is_chosen.then(|| name.to_owned()))
}
