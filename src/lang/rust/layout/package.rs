//! A cargo package as its manifest and its `mod` items describe it, read without running cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use typed_index_collections::TiVec;

use super::dependents::is_side_package;
use super::manifest::CargoManifest;
use super::module_tree::{ModulePlacement, files_of_build_script, files_of_target};
use super::target::{CargoTarget, TargetFinder, TargetId, TargetKind};
use crate::error::Result;
use crate::lang::rust::lists::NAMES;
use crate::path::RepoPath;
use crate::project::Project;

#[derive(Debug)]
pub struct CargoPackage {
    pub folder: RepoPath,
    pub name: String,
    pub features: BTreeSet<String>,
    pub dependencies: BTreeSet<String>,
    runs_doctests: bool,
    pub targets: TiVec<TargetId, CargoTarget>,
    /// These are the build script, which the tree need not hold, and its modules.
    pub build_script: BTreeSet<RepoPath>,
    /// Each file has one placement for each target that holds it, in the order of the targets.
    files: BTreeMap<RepoPath, Vec<ModulePlacement>>,
}

/// Returns the nearest package above this path, or an outer one whose targets reach into it.
pub fn package_of(project: &Project, path: &RepoPath) -> Result<Option<Arc<CargoPackage>>> {
    let mut nearest = None;
    for folder in path.folders() {
        if !project.tree.has(&folder.join("Cargo.toml")) {
            continue;
        }
        let is_sample = folder
            .upwards()
            .any(|above| NAMES.sample_folders.contains(&above.name()));
        if is_sample {
            continue;
        }
        let read = || CargoPackage::read(project, &folder);
        let Some(package) = project.remember(&folder, read)? else {
            continue;
        };
        if package.files.contains_key(path) {
            return Ok(Some(package));
        }
        nearest.get_or_insert(package);
    }
    Ok(nearest)
}

/// Returns every package of the tree, other than samples and those that only serve the project.
pub fn product_packages(project: &Project) -> Result<Vec<Arc<CargoPackage>>> {
    let mut packages = Vec::new();
    for (path, _) in project.tree.iter() {
        if path.name() == "Cargo.toml"
            && let Some(package) = package_of(project, path)?
            && package.folder == path.parent()
            && !is_side_package(project, &package.folder)?
        {
            packages.push(package);
        }
    }
    Ok(packages)
}

impl CargoPackage {
    /// Returns `None` where the folder's manifest describes no package.
    fn read(project: &Project, folder: &RepoPath) -> Result<Option<Arc<Self>>> {
        let manifest = CargoManifest::read(project, folder)?;
        let Some(name) = manifest.package_name() else {
            return Ok(None);
        };
        let finder = TargetFinder {
            tree: &project.tree,
            folder,
            package_name: name,
            manifest: &manifest,
        };
        let targets = finder.find_all();

        let mut files: BTreeMap<RepoPath, Vec<ModulePlacement>> = BTreeMap::new();
        for (id, target) in targets.iter_enumerated() {
            for (path, placement) in files_of_target(project, folder, id, target)? {
                files.entry(path).or_default().push(placement);
            }
        }
        let build_script = match manifest
            .build_script()
            .and_then(|path| folder.resolve(path))
        {
            Some(root) => files_of_build_script(project, folder, root)?,
            None => BTreeSet::new(),
        };
        Ok(Some(Arc::new(Self {
            folder: folder.clone(),
            name: name.to_owned(),
            features: manifest.features(),
            dependencies: manifest.dependencies(),
            runs_doctests: manifest.runs_doctests(),
            targets,
            build_script,
            files,
        })))
    }

    pub fn library(&self) -> Option<&CargoTarget> {
        let mut targets = self.targets.iter();
        targets.find(|target| target.kind == TargetKind::Lib)
    }

    /// Whether `cargo test` runs the examples in this file, which it does only for a library.
    pub fn runs_doctests_of(&self, path: &RepoPath) -> bool {
        let mut holders = self.targets_holding(path);
        self.runs_doctests && holders.any(|target| target.kind == TargetKind::Lib)
    }

    pub fn integration_tests(&self) -> impl Iterator<Item = &CargoTarget> {
        let targets = self.targets.iter();
        targets.filter(|target| target.kind == TargetKind::Test)
    }

    pub fn placements(&self, path: &RepoPath) -> &[ModulePlacement] {
        self.files.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn placement_in(&self, target: TargetId, path: &RepoPath) -> Option<&ModulePlacement> {
        let mut placements = self.placements(path).iter();
        placements.find(|placement| placement.target == target)
    }

    pub fn targets_holding(&self, path: &RepoPath) -> impl Iterator<Item = &CargoTarget> {
        let placements = self.placements(path).iter();
        placements.map(|placement| &self.targets[placement.target])
    }

    /// Returns the files that are built only for tests, in the targets that hold this one.
    pub fn test_code_beside(&self, path: &RepoPath) -> impl Iterator<Item = &RepoPath> {
        let is_beside = move |other: &ModulePlacement| {
            other.is_test && self.placement_in(other.target, path).is_some()
        };
        let files = self.files.iter();
        files
            .filter(move |(_, placements)| placements.iter().any(is_beside))
            .map(|(other, _)| other)
    }

    /// Returns the files that may hold the test which libtest calls `name` in this target. They are
    /// those of the innermost module on the test's path that has any. A module has several where
    /// `cfg` chooses its file, or where it includes another.
    pub fn files_of_test(&self, target: TargetId, name: &str) -> Vec<&RepoPath> {
        let mut module: Vec<String> = name
            .split("::")
            .map(|part| part.trim_start_matches("r#").to_owned())
            .collect();
        while module.pop().is_some() {
            let is_module =
                |place: &ModulePlacement| place.target == target && place.module == module;
            let files: Vec<&RepoPath> = self
                .files
                .iter()
                .filter(|(_, placements)| placements.iter().any(is_module))
                .map(|(path, _)| path)
                .collect();
            if !files.is_empty() {
                return files;
            }
        }
        Vec::new()
    }
}
