//! Says what cargo needs of a checkout besides the files of the tree.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{CheckoutNeeds, Project};

/// This matches the start of a quoted path that leads upwards.
static UPWARD_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["'](?:\./)?(?:\.\./)+"#).expect("a fixed pattern"));

pub fn needs(project: &Project, files: &[RepoPath]) -> Result<CheckoutNeeds> {
    // A lock file or a configuration that git ignores still says how the user builds.
    let settings: BTreeSet<RepoPath> = files
        .iter()
        .flat_map(RepoPath::folders)
        .flat_map(|folder| [folder.join("Cargo.lock"), folder.join(".cargo/config.toml")])
        .collect();
    Ok(CheckoutNeeds {
        slot_name: "rs",
        carried: project.repo.ignored_files(&Vec::from_iter(settings))?,
        caveat: None,
        levels_outside: levels_outside(project)?,
    })
}

/// Returns how many folders above the repository's root its manifests reach with a relative path.
fn levels_outside(project: &Project) -> Result<usize> {
    let mut levels = 0;
    for (path, _) in project.tree.iter() {
        let Some(start) = start_of_paths_in(path) else {
            continue;
        };
        let depth = start.parts_below(&RepoPath::default()).len();
        for written in UPWARD_PATH.find_iter(&project.text(path)?) {
            let steps_up = written.as_bytes().find_iter("..").count();
            levels = levels.max(steps_up.saturating_sub(depth));
        }
    }
    Ok(levels)
}

/// Returns the folder at which this file's relative paths start, if it is one that cargo reads.
fn start_of_paths_in(file: &RepoPath) -> Option<RepoPath> {
    match &*file.name() {
        "Cargo.toml" => Some(file.parent()),
        "config.toml" if file.parent().name() == ".cargo" => Some(file.parent().parent()),
        _ => None,
    }
}
