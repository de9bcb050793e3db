//! Builds the programs that `cargo test` leaves in the target folder for a test to start: the
//! package's examples, and the binaries of its siblings.
//!
//! Building them all is slow. So at first only those are built that the tests seem to look for.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::commands::target_folder;
use crate::error::{At, Result};
use crate::lang::rust::layout::{self, CargoPackage, TargetKind};
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::WorkerDirs;

/// Test code that this does not match has no way to find the target folder.
const FINDS_TARGET_FOLDER: &str = r#"current_exe|cargo_bin|CARGO_BIN_EXE|TARGET_|["/]target["/]"#;

/// Cargo keeps track of a file with a hash in its name. Any other is a link that it makes anew.
static HASHED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("-[0-9a-f]{16}").expect("a fixed pattern"));

/// All the examples, or all the binaries, of one package.
#[derive(Clone)]
pub struct ProgramsForTests {
    pub package: Arc<CargoPackage>,
    kind: ProgramKind,
}

#[derive(Clone, Copy)]
enum ProgramKind {
    Examples,
    Binaries,
}

impl ProgramsForTests {
    /// Returns all that the tests of these packages could start.
    pub fn all(project: &Project, tested: &[Arc<CargoPackage>]) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for package in layout::product_packages(project)? {
            let is_tested = tested.iter().any(|one| one.folder == package.folder);
            let examples = package.folder.join("examples");
            let mut kinds = Vec::new();
            if is_tested && project.tree.below(&examples).next().is_some() {
                kinds.push(ProgramKind::Examples);
            }
            // Cargo builds a package's own binaries with its integration tests.
            if !is_tested && binary_names(&package).next().is_some() {
                kinds.push(ProgramKind::Binaries);
            }
            all.extend(kinds.into_iter().map(|kind| Self {
                package: package.clone(),
                kind,
            }));
        }
        Ok(all)
    }

    /// Returns those that these test modules, or the other modules of their targets, look for.
    pub fn looked_for<'a>(
        project: &Project,
        tested: &[Arc<CargoPackage>],
        modules: impl Iterator<Item = &'a RepoPath>,
    ) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for module in modules {
            files.push(module.clone());
            for package in tested {
                files.extend(package.test_code_beside(module).cloned());
            }
        }
        files.sort();
        files.dedup();
        if project.mentioning(&files, FINDS_TARGET_FOLDER)?.is_empty() {
            return Ok(Vec::new());
        }

        let mut found = Vec::new();
        for programs in Self::all(project, tested)? {
            let in_a_path = format!(r#"["/]({})["/]"#, programs.names_pattern());
            if !project.mentioning(&files, &in_a_path)?.is_empty() {
                found.push(programs);
            }
        }
        Ok(found)
    }

    /// Returns the argument that makes `cargo build` build them.
    pub fn selection(&self) -> &'static str {
        match self.kind {
            ProgramKind::Examples => "--examples",
            ProgramKind::Binaries => "--bins",
        }
    }

    fn names_pattern(&self) -> String {
        match self.kind {
            ProgramKind::Examples => "examples".to_owned(),
            ProgramKind::Binaries => {
                Vec::from_iter(binary_names(&self.package).map(regex::escape)).join("|")
            }
        }
    }
}

fn binary_names(package: &CargoPackage) -> impl Iterator<Item = &str> {
    let targets = package.targets.iter();
    let binaries = targets.filter(|target| target.kind == TargetKind::Bin);
    binaries.map(|target| target.name.as_str())
}

/// Removes the programs that earlier builds left where a test would look, since they hold other
/// code. Cargo puts back those that the next build makes, without compiling them again.
pub fn remove_earlier_programs(dirs: &WorkerDirs) -> Result<()> {
    let top = target_folder(dirs);
    // Under `build.target`, the profile's folder lies in one that is named for the triple.
    let triples = fs::read_dir(&top).into_iter().flatten().flatten();
    for above in triples.map(|entry| entry.path()).chain([top.clone()]) {
        remove_links_in(&above.join("debug"))?;
        remove_links_in(&above.join("debug/examples"))?;
    }
    Ok(())
}

fn remove_links_in(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy();
        // What a build script put there has an ending and no other link, and would not come back.
        let is_from_cargo = entry.metadata().is_ok_and(|metadata| {
            metadata.is_file() && (metadata.nlink() > 1 || path.extension().is_none())
        });
        if is_from_cargo && !name.starts_with('.') && !HASHED_NAME.is_match(&name) {
            fs::remove_file(&path).at("remove", &path)?;
        }
    }
    Ok(())
}

/// Makes the builds appear at their usual place, where a test or its own cargo looks for them.
pub fn link_target_folder(dirs: &WorkerDirs, workspace: &RepoPath) -> Result<()> {
    let link = dirs.root.join(workspace.as_path()).join("target");
    if link.symlink_metadata().is_ok() {
        return Ok(());
    }
    symlink(target_folder(dirs), &link).at("write", &link)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cargo_would_put_back_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let hashed = "liba-0123456789abcdef.so";
        for name in ["tool", "rates.dat", hashed] {
            fs::write(path(name), "").unwrap();
        }
        fs::hard_link(path(hashed), path("liba.so")).unwrap();
        remove_links_in(folder.path()).unwrap();
        let is_kept = ["tool", "liba.so", "rates.dat", hashed].map(|name| path(name).exists());
        assert_eq!(is_kept, [false, false, true, true]);
    }
}
