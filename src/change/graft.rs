//! One tree's production code under another's tests.

use super::cut::cut;
use crate::error::Result;
use crate::git::Id;
use crate::overlay::Overlay;
use crate::project::{FileRole, LanguageId, Project};
use crate::syntax::Splice;

/// What turns the production code of `tests`, or one family of it, into that of `production`.
pub fn graft(
    production: &Project,
    tests: &Project,
    language: Option<LanguageId>,
) -> Result<Overlay> {
    let mut overlay = Overlay::new();
    let changes = tests.repo.changes(production.tree.id, tests.tree.id)?;
    let is_production = |project: &Project, path| -> Result<bool> {
        Ok(
            matches!(project.role(path)?, FileRole::Production(own) if language.is_none_or(|language| language == own)),
        )
    };
    for change in &changes {
        if let Some((path, _)) = change
            .old
            .as_ref()
            .filter(|(path, _)| !tests.tree.has(path))
            && is_production(production, path)?
        {
            overlay.insert(path.clone(), Some(production.text(path)?));
        }
        let Some((path, _)) = &change.new else {
            continue;
        };
        if !is_production(tests, path)? {
            continue;
        }
        let new = tests.source(path)?;
        let was = change.old.as_ref().map(|(path, _)| path);
        let reverted = |was| -> Result<Vec<u8>> {
            Ok(Splice::apply(
                new.text(),
                cut(&*production.source(was)?, &new)
                    .iter()
                    .map(|cut| &cut.revert),
            ))
        };
        let has_tests = new.test_mask().contains(&true);
        // Tests in a file that was renamed are known by its new name, so that name has to stay.
        let content = if was == Some(path) || has_tests {
            Some(reverted(was.unwrap_or(path))?)
        } else {
            None
        };
        if content.as_deref() != Some(new.text()) {
            overlay.insert(path.clone(), content);
        }
    }
    Ok(overlay)
}

/// The tree of `production` with the test code of `tests` in place of its own.
pub fn with_tests_of(production: &Project, tests: &Project) -> Result<Id> {
    let repo = &tests.repo;
    let mut entries = Vec::new();
    for change in repo.changes(production.tree.id, tests.tree.id)? {
        if let Some((path, _)) = change
            .old
            .as_ref()
            .filter(|(path, _)| !tests.tree.has(path))
            && production.role(path)?.is_test_code()
        {
            entries.push((path.clone(), None));
        }
        let Some((path, entry)) = change.new else {
            continue;
        };
        match tests.role(&path)? {
            role if role.is_test_code() => entries.push((path, Some(entry))),
            FileRole::Production(_) if production.tree.has(&path) => {
                let (old, new) = (production.source(&path)?, tests.source(&path)?);
                if old.test_text() != new.test_text() || old.doctest_texts() != new.doctest_texts()
                {
                    let text =
                        Splice::apply(new.text(), cut(&old, &new).iter().map(|cut| &cut.revert));
                    entries.push((path, Some(repo.file_of(&text)?)));
                }
            }
            _ => {}
        }
    }
    repo.amend(production.tree.id, entries)
}
