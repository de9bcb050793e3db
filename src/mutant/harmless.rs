//! The skip reasons `import`, `typing`, `logging` and `routine`: the source shows that no test
//! should mind a mutant. `grade::excuse` is the rule that says when such a reason counts.

use std::collections::BTreeSet;

use super::edits::{FileEdit, Mutant};
use crate::change::Change;
use crate::grade::SkipReason;
use crate::syntax::notation::GLOB_IMPORT;
use crate::syntax::{Import, Normalization, Source};

/// Returns the reason for which no test should mind this mutant, if there is one.
pub fn harmless_reason(mutant: &Mutant) -> Option<SkipReason> {
    reason(mutant, Scrutiny::Consequences)
}

/// Says what kind of change this is, even if it could not be undone alone, as an import that
/// annotations need cannot.
pub fn apparent_harmless_reason(mutant: &Mutant) -> Option<SkipReason> {
    reason(mutant, Scrutiny::Looks)
}

/// How much is asked of a mutant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scrutiny {
    /// Its files are equal to the commit's under some normalization.
    Looks,
    /// Also, no name in use comes from another place than it did, and no other file is affected.
    Consequences,
}

/// The file that needs the most to be ignored gives the reason.
fn reason(mutant: &Mutant, scrutiny: Scrutiny) -> Option<SkipReason> {
    let mut needed = Vec::new();
    for edit in &mutant.edits {
        let commit = mutant.source(edit);
        let edited = commit.edited(&edit.splices);
        let normalization = commit.first_equal_under(&edited)?;
        let ignores_imports = normalization >= Normalization::Import;
        if ignores_imports
            && scrutiny == Scrutiny::Consequences
            && !keeps_origins(mutant.change, commit, &edited)
        {
            return None;
        }
        if scrutiny == Scrutiny::Consequences && matters_elsewhere(mutant.change, edit, &edited) {
            return None;
        }
        needed.push(normalization);
    }
    needed.into_iter().max().map(reason_for)
}

/// Returns the reason for a change that this normalization, and no earlier one, ignores.
pub(super) fn reason_for(normalization: Normalization) -> SkipReason {
    match normalization {
        Normalization::Format | Normalization::Annotation | Normalization::Typing => {
            SkipReason::Typing
        }
        Normalization::Logging => SkipReason::Logging,
        Normalization::Import => SkipReason::Import,
        Normalization::LastReturn => SkipReason::Equivalent,
        Normalization::Routine => SkipReason::Routine,
    }
}

fn matters_elsewhere(change: &Change, edit: &FileEdit, edited: &Source) -> bool {
    let file = &change.files[edit.file];
    let language = change.new.language(file.language);
    let answer = language.matters_elsewhere(&change.new, &file.path, edited, &file.old);
    // A file that cannot be read excuses nothing.
    answer.unwrap_or(true)
}

/// Whether each name that both versions use, or both import, comes from the same place in each. A
/// definition that only moved is the same wherever it comes from.
fn keeps_origins(change: &Change, commit: &Source, edited: &Source) -> bool {
    let commit = FileImports::of(commit);
    let edited = FileImports::of(edited);
    let mut imports = commit.imports.iter().chain(&edited.imports);
    imports.all(|import| {
        change.moved_names.contains(&import.name) || keeps_origin(&import.name, &commit, &edited)
    })
}

fn keeps_origin(name: &str, one: &FileImports, other: &FileImports) -> bool {
    let here = one.origins_of(name);
    let there = other.origins_of(name);
    if name == GLOB_IMPORT {
        // One glob in place of another may bring any name from elsewhere.
        return here.is_subset(&there) || there.is_subset(&here);
    }
    let is_in_use = one.names_read.contains(name) && other.names_read.contains(name);
    if here.is_empty() {
        return !is_in_use || there.iter().all(|origin| one.needs_no_import_of(origin));
    }
    if there.is_empty() {
        return !is_in_use || here.iter().all(|origin| other.needs_no_import_of(origin));
    }
    here == there
}

/// What one version of a file imports, and the names that it looks up.
struct FileImports<'a> {
    source: &'a Source,
    imports: Vec<Import>,
    names_read: BTreeSet<String>,
}

impl<'a> FileImports<'a> {
    fn of(source: &'a Source) -> Self {
        Self {
            source,
            imports: source.imports(&(0..source.lines.count())),
            names_read: source.names_read(),
        }
    }

    fn origins_of(&self, name: &str) -> BTreeSet<&[String]> {
        self.imports
            .iter()
            .filter(|import| import.name == name)
            .map(|import| import.origin.as_slice())
            .collect()
    }

    /// Whether a glob or the prelude already brings what has this origin.
    fn needs_no_import_of(&self, origin: &[String]) -> bool {
        let globs = self.origins_of(GLOB_IMPORT);
        globs
            .iter()
            .any(|glob| module_of(glob) == module_of(origin))
            || self.source.is_in_prelude(origin)
    }
}

fn module_of(origin: &[String]) -> Option<&[String]> {
    let (_name, module) = origin.split_last()?;
    Some(module)
}
