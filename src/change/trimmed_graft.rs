//! Grafts whose test code is trimmed, so that it loads on the parent's production code.
//!
//! One new name in an import, or in any test of a compiled module, keeps all the tests of that
//! module from running on the parent. Those that have no need of the name can run there once
//! whatever has is taken out. The production code stays the parent's own.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::difference::Change;
use crate::error::Result;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::project::{FileRole, LanguageId};
use crate::syntax::{AbsentNames, Source, TestLines};

/// Returns versions of `graft`, each with more of its test code taken out than the last.
pub fn trimmed_grafts(
    change: &Change,
    language: LanguageId,
    graft: &Overlay,
) -> Result<Vec<Overlay>> {
    let files = changed_test_code(change, language, graft)?;
    let mut new_names = BTreeSet::new();
    let mut grafts: Vec<Overlay> = Vec::new();
    for more_names in NewNames::of(change, language).likeliest_first() {
        new_names.extend(more_names);
        let mut trimmed = graft.clone();
        trimmed.extend(trim(files.clone(), &new_names));
        if trimmed != *grafts.last().unwrap_or(graft) {
            grafts.push(trimmed);
        }
    }
    Ok(grafts)
}

/// The names that may not mean on the parent what they do on the commit. They are matched by
/// spelling alone, so each further set takes out more that might have stayed.
#[derive(Default)]
struct NewNames {
    /// These are new files and definitions.
    added: BTreeSet<String>,
    /// A file imports these anew, and so may offer them to others.
    imported: BTreeSet<String>,
    /// The signatures, fields or visibility of these have changed.
    redefined: BTreeSet<String>,
}

impl NewNames {
    fn of(change: &Change, language: LanguageId) -> Self {
        let mut names = Self::default();
        for (id, file) in change.files.iter_enumerated() {
            if file.language != language {
                continue;
            }
            if !change.old.tree.has(&file.path) && !file.is_removed {
                names.added.insert(file.module_name());
            }
            for hunk in change.hunks_of(id) {
                let lines = &change.hunks[hunk].lines.new;
                for name in file.new.names(lines).declared {
                    if file.old.declarations_of(&name) == 0 {
                        names.added.insert(name);
                    } else {
                        names.redefined.insert(name);
                    }
                }
            }
            let old_imports = file.old.imports(&(0..file.old.lines.count()));
            for import in file.new.imports(&(0..file.new.lines.count())) {
                let is_new = old_imports.iter().all(|old| old.name != import.name);
                if is_new && !file.is_new() && file.old.declarations_of(&import.name) == 0 {
                    names.imported.insert(import.name);
                }
            }
        }
        names
    }

    fn likeliest_first(self) -> [BTreeSet<String>; 3] {
        [self.added, self.imported, self.redefined]
    }
}

/// A changed file that may hold test code, as the graft has it.
#[derive(Clone)]
struct GraftedTestFile {
    path: RepoPath,
    source: Arc<Source>,
    old_text: Vec<u8>,
    test_lines: TestLines,
}

fn changed_test_code(
    change: &Change,
    language: LanguageId,
    graft: &Overlay,
) -> Result<Vec<GraftedTestFile>> {
    let (old, new) = (&change.old, &change.new);
    let mut files = Vec::new();
    for changed in new.repo.changes(old.tree.id, new.tree.id)? {
        let path = changed.path();
        let role = new.role(&path)?;
        let is_source =
            new.language(language).is_source(&path) && role.language() == Some(language);
        if changed.new.is_none() || !is_source {
            continue;
        }
        let source = match graft.get(&path) {
            Some(None) => continue,
            Some(Some(text)) => Arc::new(new.source(&path)?.version(text.clone())),
            None => new.source(&path)?,
        };
        let test_lines = match role {
            FileRole::Production(_) => TestLines::Inline,
            _ => TestLines::All,
        };
        if source.parsed_cleanly {
            let old_text = old.text(&path)?;
            files.push(GraftedTestFile {
                path,
                source,
                old_text,
                test_lines,
            });
        }
    }
    Ok(files)
}

/// Takes out what needs these names, then what needs that, and so on. Returns the files that changed.
fn trim(mut files: Vec<GraftedTestFile>, new_names: &BTreeSet<String>) -> Overlay {
    let mut overlay = Overlay::new();
    let mut lost = BTreeSet::new();
    let mut is_done = false;
    while !is_done {
        is_done = true;
        for file in &mut files {
            let absent = AbsentNames {
                new: new_names,
                old_text: &file.old_text,
                lost: &lost,
            };
            if let Some(trimmed) = file.source.trimmed(&absent, file.test_lines) {
                overlay.insert(file.path.clone(), Some(trimmed.source.text().to_vec()));
                file.source = Arc::new(trimmed.source);
                lost.extend(trimmed.lost);
                is_done = false;
            }
        }
    }
    overlay
}
