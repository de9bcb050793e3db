//! Checks, in the other files of a project, what an excuse for an edit of one file takes for granted.

use std::collections::BTreeSet;

use super::imports::import_roots;
use super::packages::{is_source, root_of};
use crate::error::Result;
use crate::lang::python::ID;
use crate::lang::python::syntax::{
    Assumption, DefinedType, LoadEffect, ModuleName, UnusedImport, binds_to_other_than_logger,
    load_effect, reads_type, subclass_watcher_pattern, unused_imports,
};
use crate::path::RepoPath;
use crate::project::{FileRole, Project};

/// Whether the project bears out what is assumed of the file at this path.
pub fn holds(project: &Project, path: &RepoPath, assumption: &Assumption) -> Result<bool> {
    let is_refuted = match assumption {
        Assumption::IsLogger(name) => is_other_than_logger(project, path, name)?,
        Assumption::IsUnread(defined) => is_read_elsewhere(project, path, defined)?,
        Assumption::HasNoEffect(import) => has_effect(project, path, import)?,
    };
    Ok(!is_refuted)
}

fn is_other_than_logger(project: &Project, path: &RepoPath, name: &ModuleName) -> Result<bool> {
    let module = own_module(project, path, &name.holder())?;
    let (Some(module), Some(last)) = (module, name.parts.last()) else {
        return Ok(false);
    };
    Ok(binds_to_other_than_logger(&*project.source(&module)?, last))
}

fn is_read_elsewhere(project: &Project, path: &RepoPath, defined: &DefinedType) -> Result<bool> {
    let pattern = format!(r"\b{}\b", regex::escape(&defined.name));
    for file in production_mentioning(project, path, &pattern)? {
        let source = project.source(&file)?;
        let has_its_own = source.declarations_of(&defined.name) > 0;
        if file != *path && !has_its_own && reads_type(&source, defined) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Follows the import through the project's modules, since one may only gather others.
fn has_effect(project: &Project, path: &RepoPath, import: &UnusedImport) -> Result<bool> {
    let mut effect = LoadEffect::None;
    let mut seen = BTreeSet::from([path.clone()]);
    let mut pending = vec![(path.clone(), import.clone())];
    while let Some((importer, import)) = pending.pop() {
        let module = match own_module(project, &importer, &import.path)? {
            Some(module) => module,
            None => match own_module(project, &importer, &import.path.holder())? {
                Some(holder) if import.may_be_for_its_holder() => holder,
                None if import.seems_to_have_effect() => return Ok(true),
                _ => continue,
            },
        };
        if seen.insert(module.clone()) {
            let source = project.source(&module)?;
            effect = effect.max(load_effect(&import, &source));
            let inner = unused_imports(&source).into_iter();
            pending.extend(inner.map(|inner| (module.clone(), inner)));
        }
    }
    Ok(match effect {
        LoadEffect::None => false,
        LoadEffect::DefinesSubclass => {
            !production_mentioning(project, path, &subclass_watcher_pattern())?.is_empty()
        }
        LoadEffect::Acts => true,
    })
}

/// Returns the production files that match a regular expression, in the project that has this path.
fn production_mentioning(
    project: &Project,
    path: &RepoPath,
    pattern: &str,
) -> Result<Vec<RepoPath>> {
    let root = root_of(project, path);
    let files = project.tree.below(&root).filter(|file| is_source(file));
    let files: Vec<RepoPath> = files.cloned().collect();
    let mut found = Vec::new();
    for file in project.mentioning(&files, pattern)? {
        if project.role(&file)? == FileRole::Production(ID) {
            found.push(file);
        }
    }
    Ok(found)
}

/// Returns the project's module that the file at `importer` knows by this name, if there is one.
fn own_module(
    project: &Project,
    importer: &RepoPath,
    name: &ModuleName,
) -> Result<Option<RepoPath>> {
    let roots = match name.level.checked_sub(1) {
        Some(levels_up) => Vec::from_iter(importer.folders().nth(levels_up)),
        None => import_roots(project, importer)?,
    };
    for root in roots {
        let mut folder = root.clone();
        for part in &name.parts {
            folder = folder.join(part);
        }
        let file = root.join(format!("{}.py", name.parts.join("/")));
        for candidate in [folder.join("__init__.py"), file] {
            if project.tree.has(&candidate) {
                return Ok(Some(candidate));
            }
        }
    }
    Ok(None)
}
