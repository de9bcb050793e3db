//! Grafts, which put one tree's production code under another tree's tests.

use super::cut::with_all_reverted;
use super::difference::Change;
use crate::error::Result;
use crate::git::{FileChange, Id};
use crate::grade::Rules;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::project::{FileRole, LanguageId, Loader, Project};
use crate::syntax::Source;

/// Returns what turns the production code of `tests` into that of `production`. If a language is
/// given, the code of the others stays.
pub fn graft(
    production: &Project,
    tests: &Project,
    language: Option<LanguageId>,
) -> Result<Overlay> {
    let is_grafted = |role: FileRole| match role {
        FileRole::Production(own) => language.is_none_or(|language| language == own),
        _ => false,
    };
    let mut overlay = Overlay::new();
    for change in tests.repo.changes(production.tree.id, tests.tree.id)? {
        if let Some(path) = path_gone_from(tests, &change)
            && is_grafted(production.role(path)?)
        {
            overlay.insert(path.clone(), Some(production.text(path)?));
        }
        if let Some((path, _)) = &change.new
            && is_grafted(tests.role(path)?)
        {
            let source = tests.source(path)?;
            let content = grafted_content(production, &change, path, &source)?;
            if content.as_deref() != Some(source.text()) {
                overlay.insert(path.clone(), content);
            }
        }
    }
    Ok(overlay)
}

/// Returns what turns the commit into its parent, for the tests of this language.
pub fn parent_overlay(change: &Change, language: LanguageId, rules: &Rules) -> Result<Overlay> {
    let (old, new) = (&*change.old, &*change.new);
    let mut overlay = graft(old, new, Some(language))?;
    if !rules.witnesses_loaded_files {
        return Ok(overlay);
    }
    let is_loaded = |project: &Project, path: &RepoPath| -> Result<bool> {
        let loader = project.loader_of(path)?;
        Ok(loader == Some(Loader::Any) || loader == Some(Loader::Language(language)))
    };
    for file in new.repo.changes(old.tree.id, new.tree.id)? {
        if let Some(path) = path_gone_from(new, &file)
            && is_loaded(old, path)?
        {
            overlay.insert(path.clone(), Some(old.text(path)?));
        }
        if let Some((path, _)) = &file.new
            && is_loaded(new, path)?
        {
            let content = old.tree.has(path).then(|| old.text(path)).transpose()?;
            overlay.insert(path.clone(), content);
        }
    }
    // A test that read a pointer would fail for that, and not for the parent's data.
    let is_unfilled = |text: &Vec<u8>| new.repo.is_unfilled_lfs_pointer(text);
    overlay.retain(|_, content| !content.as_ref().is_some_and(is_unfilled));
    Ok(overlay)
}

/// Returns what the graft has at a production file's path, or `None` if it has no file there.
fn grafted_content(
    production: &Project,
    change: &FileChange,
    path: &RepoPath,
    source: &Source,
) -> Result<Option<Vec<u8>>> {
    let old_path = change.old.as_ref().map(|(old_path, _)| old_path);
    // Tests in a file that was added or renamed are known by its new path, so that has to stay.
    let holds_tests = source.test_mask().contains(&true);
    if old_path != Some(path) && !holds_tests {
        return Ok(None);
    }
    let old_source = production.source(old_path.unwrap_or(path))?;
    Ok(Some(with_all_reverted(&old_source, source)))
}

/// Returns the tree of `production` with the test code of `tests` in place of its own.
pub fn with_tests_of(production: &Project, tests: &Project) -> Result<Id> {
    let repo = &tests.repo;
    let mut entries = Vec::new();
    for change in repo.changes(production.tree.id, tests.tree.id)? {
        if let Some(path) = path_gone_from(tests, &change)
            && production.role(path)?.is_test_code()
        {
            entries.push((path.clone(), None));
        }
        let Some((path, entry)) = change.new else {
            continue;
        };
        let role = tests.role(&path)?;
        if role.is_test_code() {
            entries.push((path, Some(entry)));
        } else if let FileRole::Production(language) = role
            && production.tree.has(&path)
        {
            let old = production.source(&path)?;
            let new = tests.source(&path)?;
            let has_other_examples = production.doctests(language, &path)?.texts
                != tests.doctests(language, &path)?.texts;
            if old.test_text() != new.test_text() || has_other_examples {
                let file = repo.file_of(&with_all_reverted(&old, &new))?;
                entries.push((path, Some(file)));
            }
        }
    }
    repo.amend(production.tree.id, entries)
}

/// Returns a file's old path, if this project has nothing there.
fn path_gone_from<'a>(project: &Project, change: &'a FileChange) -> Option<&'a RepoPath> {
    let (old_path, _) = change.old.as_ref()?;
    if project.tree.has(old_path) {
        return None;
    }
    Some(old_path)
}
