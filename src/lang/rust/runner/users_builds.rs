//! Gives a worker that has built nothing yet the dependencies that the user has built already.
//!
//! They are only copied. Cargo checks each by its fingerprint, and builds it again if that differs.
//! No package that comes from a path is taken, so no build of the project can stand in for a mutant.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::config::CargoConfig;
use super::seed::copy_whole;
use crate::error::{At, ErrorKind, Result};

/// A target folder that has this file was filled from the user's.
const MARK: &str = "witness-took-builds";
/// A target folder keeps what each past toolchain and set of features needed. Only this many of the
/// newest builds of a package are taken.
const MOST_BUILDS_OF_A_PACKAGE: usize = 8;

#[derive(Deserialize)]
struct LockFile {
    package: Vec<LockedPackage>,
}

#[derive(Deserialize)]
struct LockedPackage {
    name: String,
    source: Option<String>,
}

pub fn has_users_builds(builds: &Path) -> bool {
    builds.join(MARK).exists()
}

/// `package` is the user's folder of a package whose tests are to be built in `builds`.
pub fn take_users_builds(package: &Path, config: &CargoConfig, builds: &Path) -> Result<()> {
    let mut folders = package.ancestors();
    let Some(workspace) = folders.find(|folder| folder.join("Cargo.lock").exists()) else {
        return Ok(());
    };
    let dependencies = dependencies(&workspace.join("Cargo.lock"));
    let users = config
        .builds_folder
        .clone()
        .unwrap_or(workspace.join("target"));

    // The user's own cargo holds this lock while it writes there.
    let Ok(lock) = File::open(users.join("debug/.cargo-lock")) else {
        return Ok(());
    };
    if lock.try_lock_shared().is_err() {
        return Ok(());
    }
    let profiles = [
        users.join("debug"),
        users.join(&config.target).join("debug"),
    ];
    let wanted = profiles
        .iter()
        .flat_map(|profile| files_of(&dependencies, profile));
    let wanted = wanted.collect_vec();
    if wanted.is_empty() {
        return Ok(());
    }
    match copy_whole(&users, &wanted, builds) {
        Ok(()) => fs::write(builds.join(MARK), "").at("write", builds),
        // Some of it may belong to another user. Cargo can build it all instead.
        Err(error) if error.kind == ErrorKind::Io => Ok(()),
        Err(error) => Err(error),
    }
}

/// Returns the names of the packages that come from a registry or from git, and from no path.
fn dependencies(lock_file: &Path) -> HashSet<String> {
    let text = fs::read_to_string(lock_file).unwrap_or_default();
    let packages = toml::from_str::<LockFile>(&text).map_or(Vec::new(), |lock| lock.package);
    let names = |has_source: bool| -> HashSet<String> {
        let chosen = packages
            .iter()
            .filter(|one| one.source.is_some() == has_source);
        chosen.map(|one| one.name.clone()).collect()
    };
    &names(true) - &names(false)
}

/// Returns the files and folders that hold the builds of these packages.
fn files_of(packages: &HashSet<String>, profile: &Path) -> Vec<PathBuf> {
    let entries = |folder: &str| {
        let listed = fs::read_dir(profile.join(folder)).into_iter().flatten();
        listed.flatten().map(|entry| entry.path())
    };
    let newest_first = entries(".fingerprint").sorted_by_cached_key(|folder| {
        std::cmp::Reverse(folder.metadata().and_then(|one| one.modified()).ok())
    });
    let mut hashes: HashMap<String, Vec<String>> = HashMap::new();
    for (package, hash) in newest_first.filter_map(|folder| name_and_hash(&folder)) {
        if packages.contains(&package) {
            hashes.entry(package).or_default().push(hash);
        }
    }
    let newest = hashes
        .into_values()
        .map(|all| all.into_iter().take(MOST_BUILDS_OF_A_PACKAGE));
    let hashes: HashSet<String> = newest.flatten().collect();

    let all = [".fingerprint", "build", "deps"]
        .into_iter()
        .flat_map(entries);
    all.filter(|path| name_and_hash(path).is_some_and(|(_, hash)| hashes.contains(&hash)))
        .collect()
}

/// Each file of one build has the same hash, as in `libserde-0123456789abcdef.rlib`.
fn name_and_hash(path: &Path) -> Option<(String, String)> {
    let (name, hash) = path.file_prefix()?.to_str()?.rsplit_once('-')?;
    Some((name.to_owned(), hash.to_owned()))
}
