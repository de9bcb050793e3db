//! Says whether a package is beside the product, as an example is, or a part of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::manifest::CargoManifest;
use crate::error::Result;
use crate::lang::rust::lists::NAMES;
use crate::path::RepoPath;
use crate::project::{Project, is_side_folder};

/// The folders of the packages that the product is built from.
#[derive(Clone)]
struct ProductPackages(Arc<BTreeSet<RepoPath>>);

/// Whether the package in this folder has the name of an example or a chore, and nothing of the
/// product depends on it.
pub fn is_side_package(project: &Project, folder: &RepoPath) -> Result<bool> {
    if !has_side_name(folder) {
        return Ok(false);
    }
    let product = project.remember(&RepoPath::default(), || product_packages(project))?;
    Ok(!product.0.contains(folder))
}

fn has_side_name(folder: &RepoPath) -> bool {
    folder
        .upwards()
        .any(|above| is_side_folder(&above.name()) || above.name() == "xtask")
}

fn serves_tests(folder: &RepoPath) -> bool {
    folder
        .upwards()
        .any(|above| above.name() == "tests" || NAMES.sample_folders.contains(&above.name()))
}

fn product_packages(project: &Project) -> Result<ProductPackages> {
    let mut pending = Vec::new();
    for (path, _) in project.tree.iter() {
        if path.name() == "Cargo.toml" {
            pending.push(path.parent());
        }
    }
    pending.retain(|folder| !has_side_name(folder) && !serves_tests(folder));

    let mut folders = BTreeSet::new();
    while let Some(folder) = pending.pop() {
        if folders.insert(folder.clone()) {
            pending.extend(dependency_folders(project, &folder)?);
        }
    }
    Ok(ProductPackages(Arc::new(folders)))
}

/// Returns the folders of the packages that this one needs outside its tests.
fn dependency_folders(project: &Project, folder: &RepoPath) -> Result<Vec<RepoPath>> {
    let manifest = CargoManifest::read(project, folder)?;
    let mut folders = Vec::new();
    for dependency in manifest.product_dependencies() {
        if let Some(path) = dependency.path {
            folders.extend(folder.resolve(path));
        } else if dependency.is_inherited {
            folders.extend(inherited_folder(project, folder, dependency.name)?);
        }
    }
    Ok(folders)
}

fn inherited_folder(project: &Project, member: &RepoPath, name: &str) -> Result<Option<RepoPath>> {
    for folder in member.upwards() {
        let paths = project.remember(&folder, || {
            let manifest = CargoManifest::read(project, &folder)?;
            Ok(Arc::new(manifest.workspace_paths()))
        })?;
        if let Some(path) = paths.0.get(name) {
            return Ok(folder.resolve(path));
        }
    }
    Ok(None)
}
