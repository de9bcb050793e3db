//! Says from where, by what name and by which tests a Python file is imported.

use super::lists::FILE_NAMES;
use super::manifest;
use super::packages::{is_package, is_source, root_of, top_packages};
use super::role::is_named_as_test;
use crate::error::Result;
use crate::lang::python::ID;
use crate::path::RepoPath;
use crate::project::Project;

/// Returns the folders to put on the import path, so that this file's project is imported from the
/// checkout. The likeliest comes first.
pub fn import_roots(project: &Project, path: &RepoPath) -> Result<Vec<RepoPath>> {
    let root = root_of(project, path);
    let source_folders = &FILE_NAMES.source_folders;
    let mut folders: Vec<RepoPath> = path
        .folders()
        .filter(|folder| source_folders.contains(&folder.name()) && folder.is_within(&root))
        .collect();
    folders.extend(source_folders.iter().map(|name| root.join(name)));
    folders.retain(|folder| can_be_import_root(project, folder));
    let imported_by_name = folders_imported_by_name(project, &root)?;
    folders.retain(|folder| !imported_by_name.0.contains(folder));

    let mut declared = manifest::settings_of(project, path)?
        .package_folders
        .clone();
    declared.retain(|folder| can_be_import_root(project, folder));
    folders.extend(declared);
    folders.push(root);
    Ok(folders)
}

/// The source folders of a project that its own code imports as packages, as in `import src.a`.
#[derive(Clone)]
struct FoldersImportedByName(Vec<RepoPath>);

fn folders_imported_by_name(project: &Project, root: &RepoPath) -> Result<FoldersImportedByName> {
    project.remember(root, || {
        let mut folders = Vec::new();
        for name in FILE_NAMES.source_folders.iter() {
            let folder = root.join(name);
            if can_be_import_root(project, &folder) && is_only_imported_by_name(project, &folder)? {
                folders.push(folder);
            }
        }
        Ok(FoldersImportedByName(folders))
    })
}

/// Whether the tests name this folder in their imports, and never take a package of it to be at the
/// top.
fn is_only_imported_by_name(project: &Project, folder: &RepoPath) -> Result<bool> {
    let mut tests = Vec::new();
    for path in project.tree.below(&folder.parent()) {
        if is_named_as_test(path) || path.name() == "conftest.py" {
            tests.push(path.clone());
        }
    }
    let is_imported = |name: &str| -> Result<bool> {
        let import = format!(r"(?m)^\s*(from|import)\s+{}\b", regex::escape(name));
        Ok(!project.mentioning(&tests, &import)?.is_empty())
    };
    if !is_imported(&folder.name())? {
        return Ok(false);
    }
    for package in top_packages(project, &folder.join("")) {
        if package.parent() == *folder && is_imported(&package.name())? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn can_be_import_root(project: &Project, folder: &RepoPath) -> bool {
    let is_in_package = folder.upwards().any(|outer| is_package(project, &outer));
    !is_in_package && project.tree.below(folder).any(is_source)
}

/// Returns the name that this file is imported by.
pub fn module_name(project: &Project, path: &RepoPath) -> Result<String> {
    let top_package = path
        .folders()
        .take_while(|folder| is_package(project, folder))
        .last();
    let holds_whole_package = |root: &RepoPath| match &top_package {
        Some(package) => package.parent().is_within(root),
        None => path.is_within(root),
    };
    let root = import_roots(project, path)?
        .into_iter()
        .find(holds_whole_package)
        .unwrap_or_default();

    let dotted = path.parts_below(&root).join(".");
    let name = dotted.trim_end_matches(".py").trim_end_matches(".__init__");
    Ok(name.to_owned())
}

/// Returns the test modules that load this piece of test support, or none if that is not known.
pub fn test_modules_loading(project: &Project, support: &RepoPath) -> Result<Vec<RepoPath>> {
    let serves_its_folder = matches!(&*support.name(), "conftest.py" | "__init__.py");
    if serves_its_folder {
        return project.test_modules(ID, &support.parent());
    }
    if !is_source(support) {
        return Ok(Vec::new());
    }
    let modules = project.test_modules(ID, &root_of(project, support))?;
    let name = regex::escape(&support.stem());
    project.mentioning(&modules, &format!(r"(?m)^\s*(from|import)\s.*\b{name}\b"))
}
