//! Says whether a file of a cargo package is production code, a test module or support for tests.

use bstr::ByteSlice;

use super::dependents::is_side_package;
use super::package::{CargoPackage, package_of};
use crate::error::Result;
use crate::lang::rust::lists::NAMES;
use crate::lang::rust::{ID, syntax};
use crate::path::RepoPath;
use crate::project::{FileRole, Project};

pub fn is_source(path: &RepoPath) -> bool {
    path.extension() == "rs"
}

/// Returns `None` for a file that cargo has nothing to do with.
pub fn role(project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
    let Some(package) = package_of(project, path)? else {
        return Ok(None);
    };
    if is_side_package(project, &package.folder)? {
        return Ok(Some(FileRole::Other));
    }
    if is_source(path) && !package.placements(path).is_empty() {
        return role_of_module(project, &package, path).map(Some);
    }
    Ok(role_outside_module_tree(&package, path))
}

fn role_of_module(project: &Project, package: &CargoPackage, path: &RepoPath) -> Result<FileRole> {
    let text = project.text(path)?;
    let is_only_built_for_tests =
        lies_in_test_folder(package) || package.placements(path).iter().all(|place| place.is_test);
    // The search of the text spares most files from being parsed.
    let is_test_code = is_only_built_for_tests
        || (text.contains_str("#![cfg(") && syntax::is_all_test_code(&*project.source(path)?));
    if !is_test_code {
        return Ok(FileRole::Production(ID));
    }
    let is_test_root = package.integration_tests().any(|test| test.root == *path);
    if is_test_root || syntax::may_define_tests(&text) {
        Ok(FileRole::TestModule(ID))
    } else {
        Ok(FileRole::TestSupport(ID))
    }
}

/// Only its folder tells the role of a file that no `mod` item names.
fn role_outside_module_tree(package: &CargoPackage, path: &RepoPath) -> Option<FileRole> {
    let folders = path.parent().parts_below(&package.folder);
    let top_folder = folders.first().map(String::as_str);
    let is_test_data = if top_folder == Some("tests") {
        package.integration_tests().next().is_some()
    } else {
        let holds_test_data =
            |name: &String| name == "snapshots" || NAMES.sample_folders.contains(name);
        folders.iter().any(holds_test_data)
    };

    if is_test_data {
        Some(FileRole::TestSupport(ID))
    } else if !is_source(path) {
        None
    } else if top_folder == Some("src") {
        // A macro or `include!` may bring it in.
        Some(FileRole::Production(ID))
    } else {
        Some(FileRole::Other)
    }
}

/// Whether the package's own folder, or one above it, is called `tests`.
fn lies_in_test_folder(package: &CargoPackage) -> bool {
    let names = package.folder.parts_below(&RepoPath::default());
    names.iter().any(|name| name == "tests")
}
