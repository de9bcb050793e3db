//! Follows the `mod` items of a target from its root file, to learn which files it holds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::target::{CargoTarget, TargetId, TargetKind};
use crate::error::Result;
use crate::git::Tree;
use crate::lang::rust::lists::NAMES;
use crate::lang::rust::syntax::{self, ModuleDeclaration, RustDialect};
use crate::path::RepoPath;
use crate::project::Project;
use crate::syntax::Source;

/// A file that this does not match declares no module in another file, and need not be parsed.
static MAY_DECLARE_MODULES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\bmod\s+[\w#]+\s*;|automod::dir!|\binclude!").expect("a fixed pattern")
});

/// Where a file sits in one target.
#[derive(Clone, Debug)]
pub struct ModulePlacement {
    pub target: TargetId,
    /// This is the path of its module, which is empty for the root.
    pub module: Vec<String>,
    /// Whether it is built only for tests.
    pub is_test: bool,
    /// Whether a `cfg`, or a macro, may leave it out.
    pub is_conditional: bool,
    /// It is built only with these features.
    pub features: Vec<String>,
}

/// A file that is known to be a module of the target.
struct ModuleFile {
    path: RepoPath,
    /// This folder holds the modules that the file declares.
    children_folder: RepoPath,
    placement: ModulePlacement,
}

/// Returns each file that the target holds. One that is declared twice is placed once.
pub fn files_of_target(
    project: &Project,
    package_folder: &RepoPath,
    id: TargetId,
    target: &CargoTarget,
) -> Result<BTreeMap<RepoPath, ModulePlacement>> {
    files_from(project, package_folder, ModuleFile::root(id, target))
}

/// Returns a build script and each file that it holds.
pub fn files_of_build_script(
    project: &Project,
    package_folder: &RepoPath,
    script: RepoPath,
) -> Result<BTreeSet<RepoPath>> {
    // A build script is no target of ours, so the placements are only a means to find the files.
    let root = ModuleFile {
        children_folder: script.parent(),
        path: script,
        placement: ModulePlacement {
            target: TargetId::from(0),
            module: Vec::new(),
            is_test: false,
            is_conditional: false,
            features: Vec::new(),
        },
    };
    Ok(files_from(project, package_folder, root)?
        .into_keys()
        .collect())
}

fn files_from(
    project: &Project,
    package_folder: &RepoPath,
    root: ModuleFile,
) -> Result<BTreeMap<RepoPath, ModulePlacement>> {
    let mut files = BTreeMap::new();
    let mut pending = vec![root];
    while let Some(file) = pending.pop() {
        if files.contains_key(&file.path) {
            continue;
        }
        let text = project.text(&file.path)?;
        if MAY_DECLARE_MODULES.is_match(&text) {
            let source = Source::parse(&RustDialect, text);
            for call in syntax::module_folders(&source) {
                if let Some(folder) = package_folder.resolve(&call.path) {
                    pending.extend(file.children_in_folder(&project.tree, &folder, &call.holders));
                }
            }
            for declaration in syntax::modules(&source) {
                pending.extend(file.declared_child(&project.tree, &declaration));
            }
            for call in syntax::included_files(&source) {
                pending.extend(file.included_child(&project.tree, &call));
            }
        }
        files.insert(file.path, file.placement);
    }
    Ok(files)
}

impl ModuleFile {
    fn root(id: TargetId, target: &CargoTarget) -> Self {
        Self {
            path: target.root.clone(),
            children_folder: target.root.parent(),
            placement: ModulePlacement {
                target: id,
                module: Vec::new(),
                is_test: target.kind == TargetKind::Test,
                is_conditional: false,
                features: target.required_features.clone(),
            },
        }
    }

    /// Returns the modules that `automod::dir!` makes of a folder. `holders` are the in-line
    /// modules around the call.
    fn children_in_folder(&self, tree: &Tree, folder: &RepoPath, holders: &[String]) -> Vec<Self> {
        let mut children = Vec::new();
        for path in tree.below(folder) {
            let stem = path.stem();
            let stands_for_folder = NAMES.folder_stems.contains(&stem);
            if path.parent() != *folder || path.extension() != "rs" || stands_for_folder {
                continue;
            }
            let mut placement = self.placement.clone();
            placement.module.extend_from_slice(holders);
            placement.module.push(stem.replace('-', "_"));
            children.push(Self {
                path: path.clone(),
                children_folder: folder.join(&*stem),
                placement,
            });
        }
        children
    }

    /// Returns the file that an `include!` of this file brings in, if the tree has it.
    fn included_child(&self, tree: &Tree, call: &ModuleDeclaration) -> Option<Self> {
        let path = self.path.parent().resolve(call.path.as_ref()?)?;
        if !tree.has(&path) || path.extension() != "rs" {
            return None;
        }
        let mut placement = self.placement.of_child(call);
        // The file is no module of its own.
        placement.module.pop();
        Some(Self {
            children_folder: path.parent(),
            path,
            placement,
        })
    }

    /// Returns the file that a `mod` item of this file stands for, if one can be named.
    fn declared_child(&self, tree: &Tree, declaration: &ModuleDeclaration) -> Option<Self> {
        let ModuleDeclaration { holders, name, .. } = declaration;
        let mut folder = self.children_folder.clone();
        for holder in holders {
            folder = folder.join(holder);
        }
        let placement = self.placement.of_child(declaration);

        if let Some(written) = &declaration.path {
            // Outside any in-line module, `#[path]` starts at the folder of the declaring file.
            let start = if holders.is_empty() {
                self.path.parent()
            } else {
                folder
            };
            let path = start.resolve(written)?;
            return Some(Self {
                children_folder: path.parent(),
                path,
                placement,
            });
        }
        let children_folder = folder.join(name);
        let usual_paths = [
            folder.join(format!("{name}.rs")),
            children_folder.join("mod.rs"),
        ];
        Some(Self {
            path: usual_paths.into_iter().find(|path| tree.has(path))?,
            children_folder,
            placement,
        })
    }
}

impl ModulePlacement {
    fn of_child(&self, declaration: &ModuleDeclaration) -> Self {
        let mut module = self.module.clone();
        module.extend_from_slice(&declaration.holders);
        module.push(declaration.name.clone());
        Self {
            target: self.target,
            module,
            is_test: self.is_test || declaration.is_test,
            is_conditional: self.is_conditional || declaration.is_conditional,
            features: [&self.features[..], &declaration.features].concat(),
        }
    }
}
