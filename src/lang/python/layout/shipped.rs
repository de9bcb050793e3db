//! Says which files, other than its modules, a Python project ships.

use bstr::ByteSlice;
use regex::Regex;

use super::import_graph::is_imported_by_product;
use super::imports::import_roots;
use super::lists::FILE_NAMES;
use super::packages::{is_package, root_of};
use crate::error::{Error, Result};
use crate::lang::python::ID;
use crate::path::RepoPath;
use crate::project::{FileRole, FileUse, Project};

pub fn use_of(project: &Project, path: &RepoPath) -> Result<FileUse> {
    if is_installed_script(project, path)? {
        Ok(FileUse::BuiltFrom)
    } else if lies_in_production_package(project, path)? || lies_in_source_folder(project, path)? {
        Ok(FileUse::Shipped)
    } else {
        Ok(FileUse::Unknown)
    }
}

/// Whether only installers and type checkers read this file.
pub fn is_for_tools(path: &RepoPath) -> bool {
    let name = path.name();
    let lists_requirements = path.extension() == "txt"
        && (name.contains("requirements") || path.parent().name() == "requirements");
    lists_requirements
        || path.extension() == "pyi"
        || FILE_NAMES.manifests.contains(&name)
        || FILE_NAMES.files_for_tools.contains(&name)
}

/// Whether a manifest lists this file among the scripts that setuptools installs.
fn is_installed_script(project: &Project, path: &RepoPath) -> Result<bool> {
    let root = root_of(project, path);
    let relative = path.parts_below(&root).join("/");
    for manifest in FILE_NAMES.manifests.iter() {
        let text = project.text(&root.join(manifest))?;
        if !text.contains_str(&relative) {
            continue;
        }
        let listed = format!(
            r#"\bscript(s|-files)\s*=[^\]=]*["'\s]{}["'\s]"#,
            regex::escape(&relative)
        );
        let listed = Regex::new(&listed).map_err(Error::internal)?;
        if listed.is_match(&text.to_str_lossy()) {
            return Ok(!project.is_aside(path));
        }
    }
    Ok(false)
}

fn lies_in_production_package(project: &Project, path: &RepoPath) -> Result<bool> {
    let Some(package) = path.folders().find(|folder| is_package(project, folder)) else {
        return Ok(false);
    };
    let module = package.join("__init__.py");
    Ok(project.role_by_name(&module)? == FileRole::Production(ID)
        || is_imported_by_product(project, &module)?)
}

/// A package in a folder such as `src` needs no `__init__.py`.
fn lies_in_source_folder(project: &Project, path: &RepoPath) -> Result<bool> {
    let root = root_of(project, path);
    // A folder such as `python` may be a project's whole home, with its notes and settings.
    let holds_it_in_a_package =
        |folder: &RepoPath| *folder != root && path.is_within(folder) && path.parent() != *folder;
    Ok(!project.is_aside(path)
        && import_roots(project, path)?
            .iter()
            .any(holds_it_in_a_package))
}
