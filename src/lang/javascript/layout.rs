//! Says which files of a package are production code, and which are tests.

use super::imports::imports_file;
use super::package::{MANIFEST, PackageManifest, TestCommand};
use super::{ID, JavaScript};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{CheckoutNeeds, FileRole, Layout, Project, SupportUsers};

pub const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
/// At the top of a package, these folders hold what a build makes, or what only its developers run.
const UNSHIPPED_FOLDERS: [&str; 8] = [
    "dist",
    "build",
    "out",
    "coverage",
    "scripts",
    "tools",
    "playground",
    "vendor",
];
const SUPPORT_FOLDERS: [&str; 4] = ["__mocks__", "__fixtures__", "__snapshots__", "spec"];

impl Layout for JavaScript {
    fn is_source(&self, path: &RepoPath) -> bool {
        EXTENSIONS.contains(&path.extension())
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        let is_snapshot =
            path.extension() == "snap" && self.is_source(&RepoPath::new(&*path.stem()));
        let Some(package) = project
            .folder_with(MANIFEST, path)
            .filter(|_package| self.is_source(path) || is_snapshot)
        else {
            return Ok(None);
        };
        if !has_known_runner(project, path)?
            || project.is_left_to_a_suite(self, MANIFEST, &package)?
        {
            return Ok(None);
        }
        role_in_package(project, path, &package).map(Some)
    }

    fn is_imported_by_product(&self, project: &Project, path: &RepoPath) -> Result<bool> {
        let Some(package) = project.folder_with(MANIFEST, path) else {
            return Ok(false);
        };
        let is_made = path
            .parts_below(&package)
            .first()
            .is_some_and(|top| top == "dist");
        if self.is_named_as_test(path)
            || only_has_types(path)
            || is_made
            || self.role(project, path)?.is_none()
        {
            return Ok(false);
        }
        project.is_led_to_from_product(self, &package, path, |importer, file| {
            imports_file(project, importer, file)
        })
    }

    fn is_project_root(&self, project: &Project, folder: &RepoPath) -> bool {
        project.tree.has(&folder.join(MANIFEST))
    }

    fn is_for_tools(&self, path: &RepoPath) -> bool {
        let (name, stem) = (path.name(), path.stem());
        let is_settings = stem.contains(".config")
            || stem.contains(".workspace")
            || name.starts_with('.')
            || stem == "gulpfile";
        (self.is_source(path) && is_settings)
            || name.starts_with("pnpm-")
            || name.starts_with("tsconfig.")
    }

    fn checkout_needs(&self, _project: &Project, _files: &[RepoPath]) -> Result<CheckoutNeeds> {
        Ok(CheckoutNeeds {
            slot_name: "js",
            ..CheckoutNeeds::default()
        })
    }

    fn adopts_test_folder(&self, project: &Project, folder: &RepoPath) -> bool {
        let is_module =
            |file: &RepoPath| matches!(self.role(project, file), Ok(Some(FileRole::TestModule(_))));
        project.tree.below(folder).any(is_module)
    }

    fn is_named_as_test(&self, path: &RepoPath) -> bool {
        self.is_source(path)
            && [".test", ".spec"]
                .iter()
                .any(|ending| path.stem().ends_with(ending))
    }

    fn is_litter(&self, path: &RepoPath) -> bool {
        path.folders().any(|folder| folder.name() == "node_modules")
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        match project.folder_with(MANIFEST, path) {
            Some(package) => Ok(PackageManifest::of(project, &package)?.name.clone()),
            None => Ok(None),
        }
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        let home = project.folder_with(MANIFEST, support).unwrap_or_default();
        let mut known = Vec::new();
        for module in project.test_modules(ID, &home)? {
            let owns_snapshot =
                support.stem() == module.name() && support.is_within(&module.parent());
            if owns_snapshot || imports_file(project, &module, support)? {
                known.push(module);
            }
        }
        Ok(SupportUsers { home, known })
    }
}

fn role_in_package(project: &Project, path: &RepoPath, package: &RepoPath) -> Result<FileRole> {
    let parts = path.parts_below(package);
    if JavaScript.is_litter(path) || only_has_types(path) || project.is_aside(path) {
        return Ok(FileRole::Other);
    }
    let is_in_tests = project.test_folder(path)?.is_some()
        || parts.iter().any(|part| SUPPORT_FOLDERS.contains(&&**part));
    let may_hold_tests = JavaScript.is_source(path) && (is_in_tests || has_test_word(path));
    let is_unshipped = UNSHIPPED_FOLDERS.contains(&&*parts[0])
        || (parts.len() == 1 && JavaScript.is_for_tools(path))
        || path.stem().ends_with(".stories");
    Ok(
        if JavaScript.is_named_as_test(path)
            || (may_hold_tests && !project.source(path)?.test_functions().is_empty())
        {
            FileRole::TestModule(ID)
        } else if is_in_tests
            || !JavaScript.is_source(path)
            || (has_test_word(path) && path.stem().contains("setup"))
        {
            FileRole::TestSupport(ID)
        } else if is_unshipped {
            FileRole::Other
        } else {
            FileRole::Production(ID)
        },
    )
}

/// A package of a workspace may have no runner of its own, and be tested by the others.
fn has_known_runner(project: &Project, path: &RepoPath) -> Result<bool> {
    #[derive(Clone)]
    struct HasTestedPackage(bool);

    if TestCommand::for_file(project, path)?.is_some() {
        return Ok(true);
    }
    let packages: Vec<RepoPath> = path
        .folders()
        .filter(|folder| project.tree.has(&folder.join(MANIFEST)))
        .collect();
    let [own, .., workspace] = &packages[..] else {
        return Ok(false);
    };
    let find = || {
        let Some(name) = &PackageManifest::of(project, own)?.name else {
            return Ok(HasTestedPackage(false));
        };
        for manifest in project
            .tree
            .below(workspace)
            .filter(|file| file.name() == MANIFEST)
        {
            if PackageManifest::of(project, &manifest.parent())?.depends_on(name)
                && TestCommand::for_file(project, manifest)?.is_some()
            {
                return Ok(HasTestedPackage(true));
            }
        }
        Ok(HasTestedPackage(false))
    };
    Ok(project.remember(own, find)?.0)
}

/// No test runs a file of declarations, or one of tests that only a type checker reads.
fn only_has_types(path: &RepoPath) -> bool {
    [".d", ".test-d", ".spec-d", ".tst"]
        .iter()
        .any(|ending| path.stem().ends_with(ending))
        && path.extension().contains("ts")
}

fn has_test_word(path: &RepoPath) -> bool {
    let stem = path.stem().to_lowercase();
    stem.split(['-', '_', '.'])
        .any(|word| matches!(word, "test" | "tests" | "vitest" | "jest" | "setuptests"))
}
