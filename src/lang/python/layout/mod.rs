//! How Python projects are laid out.
//!
//! `packages` finds projects and packages in a tree, `manifest` and `pytest_settings` read their
//! settings, `role` tells tests from production code, `import_graph` finds what the product imports
//! despite its name, `shipped` finds its other files, and `imports` says how a file is imported.
//! `assumptions` looks in other files for what would make a harmless edit matter.

mod assumptions;
mod doctests;
mod import_graph;
mod imports;
mod lists;
mod manifest;
mod packages;
mod pyproject;
mod pytest_settings;
mod role;
mod shipped;

pub use doctests::modules_running;
pub use imports::{import_roots, module_name};
pub use manifest::defers_annotations;
pub use packages::{is_source, root_of};
pub use pytest_settings::pytest_settings;
pub use role::test_names;

use super::{ID, Python, syntax};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{
    CheckoutNeeds, Doctests, FileRole, FileUse, Layout, Presence, Project, SupportUsers,
};
use crate::syntax::{LineRange, Source};

const BYTECODE_FOLDER: &str = "__pycache__";

impl Layout for Python {
    fn is_source(&self, path: &RepoPath) -> bool {
        is_source(path)
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        if !is_source(path) {
            return Ok(None);
        }
        role::role_of(project, path).map(Some)
    }

    fn is_imported_by_product(&self, project: &Project, path: &RepoPath) -> Result<bool> {
        import_graph::is_imported_by_product(project, path)
    }

    fn use_of(&self, project: &Project, path: &RepoPath) -> Result<FileUse> {
        shipped::use_of(project, path)
    }

    fn is_project_root(&self, project: &Project, folder: &RepoPath) -> bool {
        packages::is_project_root(project, folder)
    }

    fn is_for_tools(&self, path: &RepoPath) -> bool {
        shipped::is_for_tools(path)
    }

    fn checkout_needs(&self, project: &Project, files: &[RepoPath]) -> Result<CheckoutNeeds> {
        let carried = built_files(project, files)?;
        let extension_module = carried.iter().find(|path| path.extension() == "so");
        let caveat = extension_module.map(|path| {
            format!(
                "{path} was taken as it is from the working tree; if another commit built it, \
                 build it with `setup`"
            )
        });
        Ok(CheckoutNeeds {
            slot_name: "py",
            carried,
            caveat,
            levels_outside: 0,
        })
    }

    /// A Python test folder has no mark of its own, so any that no other language has may be one.
    fn adopts_test_folder(&self, _project: &Project, _folder: &RepoPath) -> bool {
        true
    }

    fn is_package(&self, project: &Project, folder: &RepoPath) -> bool {
        packages::is_package(project, folder)
    }

    fn is_named_as_test(&self, path: &RepoPath) -> bool {
        role::is_named_as_test(path)
    }

    fn is_litter(&self, path: &RepoPath) -> bool {
        path.folders()
            .any(|folder| folder.name() == BYTECODE_FOLDER)
    }

    fn doctests(&self, project: &Project, path: &RepoPath) -> Result<Doctests> {
        doctests::in_file(project, path)
    }

    fn dotted_name(&self, module: &RepoPath) -> Option<String> {
        Some(module.to_string().strip_suffix(".py")?.replace('/', "."))
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        let root = root_of(project, path);
        if root.is_root() {
            return Ok(None);
        }
        Ok(Some(format!("{root}/")))
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        Ok(SupportUsers {
            home: root_of(project, support),
            known: imports::test_modules_loading(project, support)?,
        })
    }

    fn sample_files(&self, project: &Project) -> Vec<RepoPath> {
        let is_production =
            |file: &RepoPath| matches!(project.role_by_name(file), Ok(FileRole::Production(ID)));
        packages::top_packages(project, &RepoPath::default())
            .iter()
            .map(|package| package.join("__init__.py"))
            .filter(is_production)
            .collect()
    }

    fn matters_elsewhere(
        &self,
        project: &Project,
        path: &RepoPath,
        edited: &Source,
        parent: &Source,
    ) -> Result<bool> {
        let commit = project.source(path)?;
        let versions = syntax::FileVersions {
            commit: &commit,
            edited,
            parent,
        };
        for assumption in versions.assumptions() {
            if !assumptions::holds(project, path, &assumption)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn presence(&self, project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        let bound = syntax::platform_bound(&*project.source(path)?, lines);
        Ok(bound.map_or(Presence::Certain, Presence::IfReached))
    }
}

/// Whether a Python file is a test module or test support.
pub fn is_test_code(project: &Project, path: &RepoPath) -> Result<bool> {
    Ok(role::is_test_code_by_name(project, path)?
        && !import_graph::is_imported_by_product(project, path)?)
}

/// Returns the git-ignored files in the packages of these files' projects. A package may need what
/// its build makes, such as `_version.py` or an extension module.
fn built_files(project: &Project, files: &[RepoPath]) -> Result<Vec<RepoPath>> {
    let mut packages: Vec<RepoPath> = files
        .iter()
        .flat_map(|file| packages::top_packages(project, file))
        .collect();
    packages.sort();
    packages.dedup();

    let mut ignored = project.repo.ignored_files(&packages)?;
    ignored.retain(|path| path.extension() != "pyc" && path.parent().name() != BYTECODE_FOLDER);
    Ok(ignored)
}
