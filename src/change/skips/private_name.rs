//! The skip reason `rename`, for a private name that changes with all its uses.
//!
//! The renames are guessed from the hunks that declare them, and then made in the old version of
//! each file. A hunk is skipped if that turns its old lines into its new ones.

use std::collections::BTreeSet;

use typed_index_collections::TiSlice;

use super::name_search::production_files_spelling;
use super::rename::is_same_once_renamed;
use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::error::Result;
use crate::grade::SkipReason;
use crate::ids::{FileId, HunkId};
use crate::project::{LanguageId, Project};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PrivateRename {
    language: LanguageId,
    old: String,
    new: String,
}

pub fn mark(
    project: &Project,
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
) -> Result<()> {
    let guesses = guess_renames(files, hunks);
    let mut renames = Vec::new();
    for guess in &guesses {
        let sharing_a_name = guesses
            .iter()
            .filter(|other| other.old == guess.old || other.new == guess.new);
        let is_one_to_one = sharing_a_name.count() == 1;
        if is_one_to_one && !is_known_to_unchanged_code(guess, project, files)? {
            renames.push(guess);
        }
    }

    for (id, file) in files.iter_enumerated() {
        let mut edits = Vec::new();
        for rename in &renames {
            if rename.language == file.language && is_complete_in(file, rename) {
                edits.extend(file.old.renamings(&rename.old, &rename.new));
            }
        }
        if edits.is_empty() {
            continue;
        }
        let renamed = file.old.edited(&edits);
        for hunk in hunks
            .iter_mut()
            .filter(|hunk| hunk.file == id && hunk.skip.is_none())
        {
            if is_same_once_renamed(&renamed, &file.new, &hunk.lines) {
                hunk.skip = Some(WhySkipped::new(SkipReason::Rename));
            }
        }
    }
    Ok(())
}

/// Pairs each private name that a hunk takes from its file with the one that it declares instead.
fn guess_renames(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
) -> BTreeSet<PrivateRename> {
    let mut renames = BTreeSet::new();
    for hunk in hunks
        .iter()
        .filter(|hunk| hunk.skip.is_none() && !hunk.lines.old.is_empty())
    {
        let file = &files[hunk.file];
        let mut gone = file.old.private_names(&hunk.lines.old);
        gone.retain(|name| !file.new.mentions(name));
        if gone.is_empty() {
            continue;
        }
        let mut fresh = file.new.private_names(&hunk.lines.new);
        fresh.retain(|name| !file.old.mentions(name));
        if gone.len() != fresh.len() {
            continue;
        }
        for (old, new) in gone.into_iter().zip(fresh) {
            if file.old.uses_privately(&old) && file.new.uses_privately(&new) {
                let language = file.language;
                renames.insert(PrivateRename { language, old, new });
            }
        }
    }
    renames
}

/// Whether the file has no use of the old name left, and had none of the new one to be captured.
fn is_complete_in(file: &ChangedFile, rename: &PrivateRename) -> bool {
    file.parsed_cleanly() && !file.new.mentions(&rename.old) && !file.old.mentions(&rename.new)
}

/// Where no compiler checks names, production code may still know either name: as that of a method
/// to override, or in a string to look up. Then the rename changes what runs.
fn is_known_to_unchanged_code(
    rename: &PrivateRename,
    project: &Project,
    files: &TiSlice<FileId, ChangedFile>,
) -> Result<bool> {
    let language = project.language(rename.language);
    if !language.dialect().binds_late() {
        return Ok(false);
    }
    for path in production_files_spelling(project, rename.language, &[&rename.old, &rename.new])? {
        let (old, new) = match files.iter().find(|file| file.path == path) {
            Some(file) => (file.old.clone(), file.new.clone()),
            None => match project.source(&path) {
                Ok(source) => (source.clone(), source),
                // It is too large to parse, so it may know anything.
                Err(_) => return Ok(true),
            },
        };
        if new.may_share(&rename.old) || old.may_share(&rename.new) {
            return Ok(true);
        }
    }
    Ok(false)
}
