//! Finds the Python projects and packages of a tree, by the names of their files alone.

use super::lists::FILE_NAMES;
use crate::path::RepoPath;
use crate::project::{Project, is_test_folder_name};

/// A top-level package lies at most this many folders below its project's root.
const DEEPEST_PACKAGE: usize = 3;

pub fn is_source(path: &RepoPath) -> bool {
    path.extension() == "py"
}

pub fn is_package(project: &Project, folder: &RepoPath) -> bool {
    !folder.is_root() && project.tree.has(&folder.join("__init__.py"))
}

pub fn is_project_root(project: &Project, folder: &RepoPath) -> bool {
    let has_manifest = FILE_NAMES
        .manifests
        .iter()
        .any(|name| project.tree.has(&folder.join(name)));
    // Inside a package, `setup.py` is only a module.
    has_manifest && !is_package(project, folder)
}

/// Returns the root of this file's project.
pub fn root_of(project: &Project, path: &RepoPath) -> RepoPath {
    path.folders()
        .find(|folder| is_project_root(project, folder))
        .unwrap_or_default()
}

/// Returns the top-level packages that this file's project offers.
pub fn top_packages(project: &Project, path: &RepoPath) -> Vec<RepoPath> {
    let root = root_of(project, path);
    let is_top_level = |package: &RepoPath| {
        package.parts_below(&root).len() <= DEEPEST_PACKAGE
            && !is_package(project, &package.parent())
    };
    project
        .tree
        .below(&root)
        .filter(|file| file.bytes().ends_with(b"/__init__.py"))
        .map(RepoPath::parent)
        .filter(|package| is_top_level(package) && !is_test_folder_name(&package.name()))
        .collect()
}
