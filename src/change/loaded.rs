//! The changed files that the product loads or is built from.
//!
//! Each is a small change of its own, apart from the production code. So no rule about code can
//! reach its hunks, and none of them can be accused.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bstr::ByteSlice;
use typed_index_collections::TiVec;

use super::cut::cut;
use super::difference::Change;
use super::file::ChangedFile;
use super::hunk::{Hunk, WhySkipped};
use super::only;
use super::skips::{self, Trailers};
use crate::error::Result;
use crate::git::FileChange;
use crate::grade::{Rules, SkipReason};
use crate::ids::{FileId, HunkId};
use crate::path::RepoPath;
use crate::project::{LanguageId, Loader, Project};
use crate::settings::Only;
use crate::syntax::{NoGrammar, Source};

/// A larger file is not cut into hunks.
const LARGEST_TEXT: u64 = 1 << 20;
/// No more hunks are tried, since generated data may have thousands.
const MOST_HUNKS: usize = 100;

pub struct LoadedFile {
    pub path: RepoPath,
    /// This holds the file alone. It has no hunk if the file is binary, very large or only renamed.
    pub change: Change,
    /// A trailer waives the whole file for this reason.
    pub waiver: Option<WhySkipped>,
    /// The tests of this language try its hunks. Where there is none, they are not tried.
    pub judged_by: Option<LanguageId>,
}

impl LoadedFile {
    /// Returns the hunks that are wanted and not skipped.
    pub fn hunks(&self) -> Vec<HunkId> {
        self.change.witnessed().into_values().flatten().collect()
    }
}

/// Returns the loaded files among these changes.
pub(super) fn loaded_files(
    whole: &Change,
    changes: &[FileChange],
    trailers: &Trailers,
    rules: &Rules,
    places: &[Only],
) -> Result<Vec<LoadedFile>> {
    let mut files = Vec::new();
    let mut hunks_left = MOST_HUNKS;
    for change in changes {
        let Some(loader) = loader_of_change(whole, change)? else {
            continue;
        };
        let Some(language) = language_for(whole, loader) else {
            continue;
        };
        let path = change.path();
        let mut file = LoadedFile {
            change: change_of_file(whole, change, language, rules)?,
            waiver: trailers.why(&path).map(WhySkipped::waived),
            judged_by: None,
            path,
        };
        only::set_others_aside(places, &mut file.change);
        let count = file.hunks().len();
        let has_tests = whole.judging_tests(language).is_some();
        if has_tests && file.waiver.is_none() && (1..=hunks_left).contains(&count) {
            file.judged_by = Some(language);
            hunks_left -= count;
        }
        files.push(file);
    }
    Ok(files)
}

/// The new tree is asked even about a file that was removed, since only what remains can miss it.
fn loader_of_change(whole: &Change, change: &FileChange) -> Result<Option<Loader>> {
    let path = change.path();
    let was_code = change.new.is_none() && whole.old.role(&path)?.language().is_some();
    if was_code || moved_with_its_folder(change) {
        return Ok(None);
    }
    whole.new.loader_of(&path)
}

fn moved_with_its_folder(change: &FileChange) -> bool {
    let (Some((old_path, old_entry)), Some((path, entry))) = (&change.old, &change.new) else {
        return false;
    };
    old_entry == entry
        && old_path.name() == path.name()
        && old_path.parent().name() == path.parent().name()
}

/// A file that no one language loads goes to the first that has tests to run, if any has.
fn language_for(whole: &Change, loader: Loader) -> Option<LanguageId> {
    if let Loader::Language(language) = loader {
        return Some(language);
    }
    let with_tests = whole.tests.keys().chain(whole.whole_suites.keys()).next();
    let any = whole.new.languages.iter().next();
    with_tests.copied().or(any.map(|language| language.id()))
}

fn change_of_file(
    whole: &Change,
    change: &FileChange,
    language: LanguageId,
    rules: &Rules,
) -> Result<Change> {
    let mut alone = Change {
        old: whole.old.clone(),
        new: whole.new.clone(),
        files: TiVec::new(),
        hunks: TiVec::new(),
        pieces: TiVec::new(),
        tests: BTreeMap::new(),
        whole_suites: BTreeMap::new(),
        loaded: Vec::new(),
        unknown: Vec::new(),
        moved_names: HashSet::new(),
    };
    let path = change.path();
    let old_path = match &change.old {
        Some((old_path, _)) => old_path,
        None => &path,
    };
    let (Some(old), Some(new)) = (as_text(&whole.old, old_path)?, as_text(&whole.new, &path)?)
    else {
        return Ok(alone);
    };
    let file = ChangedFile::between(change, language, old, new);
    alone.hunks = hunks_of(&file, rules).into();
    alone.files.push(file);
    Ok(alone)
}

/// Returns `None` for a file that is binary, very large or not on this machine.
fn as_text(project: &Project, path: &RepoPath) -> Result<Option<Arc<Source>>> {
    if let Some(entry) = project.tree.get(path)
        && entry.is_file()
        && project.repo.blob_size(entry.id)? > LARGEST_TEXT
    {
        return Ok(None);
    }
    if project.languages.of_source(path).is_some() {
        return project.source(path).map(Some);
    }
    let text = project.text(path)?;
    if text.contains_str("\0") || project.repo.is_unfilled_lfs_pointer(&text) {
        return Ok(None);
    }
    Ok(Some(Arc::new(Source::parse(&NoGrammar, text))))
}

/// In data, a blank line or a removed one may matter as much as any other.
fn hunks_of(file: &ChangedFile, rules: &Rules) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for lines in cut(&file.old, &file.new) {
        hunks.push(Hunk::new(FileId::from(0), lines));
    }
    if file.new.has_grammar() {
        skips::mark_in_file(file, &mut hunks, &Trailers::default(), rules);
    }
    for hunk in &mut hunks {
        if hunk.skip_reason() == Some(SkipReason::Deletion) {
            hunk.skip = file.waiver(&hunk.lines.new).map(WhySkipped::waived);
        }
    }
    hunks
}
