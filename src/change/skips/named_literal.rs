//! The skip reason `rename`, for a literal that is given a name.
//!
//! A hunk is skipped if putting the values of the new constants in the place of their names, and
//! taking out their declarations, does what reverting the hunk does.

use std::collections::HashSet;
use std::ops::Range;

use typed_index_collections::TiSlice;

use super::moved::imports_from;
use super::name_search::production_files_spelling;
use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::error::Result;
use crate::grade::SkipReason;
use crate::ids::{FileId, HunkId};
use crate::project::Project;
use crate::syntax::{ConstantHome, NamedLiteral, Normalization, Splice};

/// Each constant costs a pass over the changed files, and only generated code has more than this.
const MOST_CONSTANTS: usize = 200;

/// A new constant, as the edits that take it out again.
struct NewConstant {
    declaration: FileSplice,
    inlinings: Vec<FileSplice>,
}

struct FileSplice {
    file: FileId,
    splice: Splice,
}

impl FileSplice {
    fn lies_in(&self, hunk: &Hunk) -> bool {
        let (own, Range { start, end }) = (&self.splice.range, &hunk.lines.revert.range);
        self.file == hunk.file && *start <= own.start && own.end <= *end
    }
}

pub fn mark(
    project: &Project,
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
) -> Result<()> {
    let mut constants = new_constants(project, files, hunks)?;
    let mut naming_hunks = Vec::new();
    for (id, hunk) in hunks.iter_enumerated() {
        if hunk.skip.is_none() && only_names_literals(&files[hunk.file], hunk, &constants) {
            naming_hunks.push(id);
        }
    }

    // If new code uses a constant too, its value is new to that code, and is graded.
    let replaces_a_literal =
        |inlining: &FileSplice| naming_hunks.iter().any(|&id| inlining.lies_in(&hunks[id]));
    constants.retain(|constant| !constant.inlinings.iter().all(replaces_a_literal));
    for id in naming_hunks {
        let hunk = &mut hunks[id];
        if !constants
            .iter()
            .any(|graded| graded.declaration.lies_in(hunk))
        {
            hunk.skip = Some(WhySkipped::new(SkipReason::Rename));
        }
    }
    Ok(())
}

/// Returns the new constants that an edited line uses.
fn new_constants(
    project: &Project,
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
) -> Result<Vec<NewConstant>> {
    let names = names_new_to_edited_lines(files, hunks);
    let mut constants = Vec::new();
    for (id, file) in files.iter_enumerated() {
        if names.is_empty() || !file.parsed_cleanly() {
            continue;
        }
        let literals = file.new.named_literals(|name| names.contains(name));
        for literal in literals.take(MOST_CONSTANTS) {
            if file.old.mentions(&literal.name) {
                continue;
            }
            // A subtype may give a member another value.
            if literal.owner.is_some()
                && production_files_spelling(project, file.language, &[&literal.name])?.len() > 1
            {
                continue;
            }
            constants.extend(NewConstant::of(&literal, id, files));
        }
    }
    Ok(constants)
}

fn names_new_to_edited_lines(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
) -> HashSet<String> {
    let mut names = HashSet::new();
    for hunk in hunks {
        if hunk.skip.is_none() && !hunk.lines.old.is_empty() {
            let file = &files[hunk.file];
            let old: HashSet<_> = file.old.spelling(&hunk.lines.old).into_iter().collect();
            let new = file.new.spelling(&hunk.lines.new).into_iter();
            names.extend(new.filter(|word| !old.contains(word)));
        }
    }
    names
}

impl NewConstant {
    fn of(
        literal: &NamedLiteral,
        home: FileId,
        files: &TiSlice<FileId, ChangedFile>,
    ) -> Option<Self> {
        let mut inlinings = Vec::new();
        for (id, file) in files.iter_enumerated() {
            let splices = if id == home {
                file.new.inlinings(literal, ConstantHome::ThisFile)?
            } else {
                inlinings_elsewhere(literal, &files[home], file).unwrap_or_default()
            };
            inlinings.extend(
                splices
                    .into_iter()
                    .map(|splice| FileSplice { file: id, splice }),
            );
        }
        if inlinings.is_empty() {
            return None;
        }
        let declaration = FileSplice {
            file: home,
            splice: Splice::new(literal.declaration.clone(), ""),
        };
        Some(Self {
            declaration,
            inlinings,
        })
    }
}

fn inlinings_elsewhere(
    literal: &NamedLiteral,
    home: &ChangedFile,
    user: &ChangedFile,
) -> Option<Vec<Splice>> {
    let name = &literal.name;
    let may_use_it = user.language == home.language && user.parsed_cleanly();
    if !may_use_it || !user.new.mentions(name) || user.old.mentions(name) {
        return None;
    }
    let mut imports = user.new.imports(&(0..user.new.lines.count()));
    imports.retain(|import| import.name == *name);
    let is_imported = !imports.is_empty()
        && imports
            .iter()
            .all(|import| imports_from(&import.origin, name, home));
    let module = &home.module_name();
    user.new.inlinings(
        literal,
        ConstantHome::OtherFile {
            module,
            is_imported,
        },
    )
}

fn only_names_literals(file: &ChangedFile, hunk: &Hunk, constants: &[NewConstant]) -> bool {
    let mut edits = Vec::new();
    for constant in constants {
        let all = constant.inlinings.iter().chain([&constant.declaration]);
        edits.extend(
            all.filter(|edit| edit.lies_in(hunk))
                .map(|edit| &edit.splice),
        );
    }
    if edits.is_empty() {
        return false;
    }
    let unnamed = file.new.edited(edits);
    let reverted = file.new.edited([&hunk.lines.revert]);
    let normalization = Normalization::Annotation;
    unnamed.parsed_cleanly
        && reverted.parsed_cleanly
        && unnamed.shape().fingerprint(normalization) == reverted.shape().fingerprint(normalization)
}
