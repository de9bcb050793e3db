//! A whole change, and the order of the steps that make it from two trees.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use typed_index_collections::TiVec;

use super::cut::cut;
use super::file::ChangedFile;
use super::hunk::Hunk;
use super::loaded::{LoadedFile, loaded_files};
use super::pieces::{Piece, PieceKind, cut_into_pieces};
use super::skips::{self, Trailers};
use super::touched::{TouchedTests, touched_tests};
use super::{graft, only};
use crate::error::{Error, ErrorKind, Result};
use crate::git::FileChange;
use crate::grade::Rules;
use crate::ids::{FileId, HunkId, PieceId};
use crate::path::RepoPath;
use crate::project::{FileRole, Language, LanguageId, Project};
use crate::settings::Settings;
use crate::syntax::{LineRange, overlap};

pub struct Change {
    pub old: Arc<Project>,
    pub new: Arc<Project>,
    pub files: TiVec<FileId, ChangedFile>,
    /// These are in the order of their files and lines.
    pub hunks: TiVec<HunkId, Hunk>,
    /// These include the pieces of skipped hunks.
    pub pieces: TiVec<PieceId, Piece>,
    /// A language for which the commit has no test has no entry.
    pub tests: BTreeMap<LanguageId, TouchedTests>,
    /// Under `--tests all`, this has all the tests of each language that has no entry in `tests`.
    pub whole_suites: BTreeMap<LanguageId, TouchedTests>,
    pub loaded: Vec<LoadedFile>,
    /// These are the changed source files that no runner here knows.
    pub unknown: Vec<RepoPath>,
    /// These are the names of the definitions that moved and kept their meaning.
    pub moved_names: HashSet<String>,
}

impl Change {
    pub fn new(
        old: Arc<Project>,
        new: Arc<Project>,
        trailers: &Trailers,
        settings: &Settings,
    ) -> Result<Self> {
        let rules = Rules::of(&settings.grading);
        let changes = new.repo.changes(old.tree.id, new.tree.id)?;
        let sources = ChangedSources::among(&changes, &old, &new)?;
        let (files, mut hunks) = sources.cut_into_hunks(&old, &new, trailers, &rules)?;
        let tests = touched_tests(&old, &new, &changes)?;

        if rules.skips_moves_and_renames {
            skips::mark_renames(&new, &files, &mut hunks)?;
        }
        let moved_names = skips::mark_across_files(&files, &mut hunks, &rules);
        let pieces = if rules.grades_pieces {
            cut_into_pieces(&new, &files, &hunks, &moved_names, &rules)?
        } else {
            TiVec::new()
        };
        skips::restore_deletions(&files, &mut hunks, &pieces.raw, &tests, trailers, &rules);

        let mut change = Self {
            old,
            new: new.clone(),
            files,
            hunks,
            pieces,
            whole_suites: whole_suites(&new, &tests, &rules)?,
            tests,
            loaded: Vec::new(),
            unknown: sources.unknown,
            moved_names,
        };
        only::set_others_aside(&settings.only, &mut change);
        change.check_hunk_count(settings.max_hunks)?;
        if rules.witnesses_loaded_files {
            change.loaded = loaded_files(&change, &changes, trailers, &rules, &settings.only)?;
            let loaded: HashSet<&RepoPath> = change.loaded.iter().map(|file| &file.path).collect();
            change.unknown.retain(|path| !loaded.contains(path));
        }
        only::check_places(&settings.only, &change)?;
        Ok(change)
    }

    /// Does as `new` does, with the test code of `later` in place of the commit's own.
    pub fn with_later_tests(
        old: Arc<Project>,
        new: Arc<Project>,
        later: &Project,
        trailers: &Trailers,
        settings: &Settings,
    ) -> Result<Self> {
        let grafted = new.at(graft::with_tests_of(&new, later)?)?;
        Self::new(old, grafted, trailers, settings)
    }

    pub fn file_of(&self, hunk: HunkId) -> &ChangedFile {
        &self.files[self.hunks[hunk].file]
    }

    pub fn hunks_of(&self, file: FileId) -> impl Iterator<Item = HunkId> + use<> {
        let start = self.hunks.partition_point(|hunk| hunk.file < file);
        let end = self.hunks.partition_point(|hunk| hunk.file <= file);
        (usize::from(start)..usize::from(end)).map(HunkId::from)
    }

    /// Whether these lines may hold a change. Code that only moved there has no piece.
    pub fn may_have_a_piece_on(&self, file: FileId, lines: &LineRange) -> bool {
        // A branch holds old code too, so only its head counts.
        let is_there = |piece: &Piece| {
            piece.file == file
                && overlap(&piece.lines, lines)
                && (piece.kind != PieceKind::Branch || lines.contains(&piece.lines.start))
        };
        !self.files[file].can_be_cut_into_pieces() || self.pieces.iter().any(is_there)
    }

    /// Returns the hunks to witness, by language.
    pub fn witnessed(&self) -> BTreeMap<LanguageId, Vec<HunkId>> {
        let mut by_language: BTreeMap<LanguageId, Vec<HunkId>> = BTreeMap::new();
        for (id, hunk) in self.hunks.iter_enumerated() {
            if hunk.is_witnessed() {
                let language = self.files[hunk.file].language;
                by_language.entry(language).or_default().push(id);
            }
        }
        by_language
    }

    /// Returns the tests that would judge this language's hunks.
    pub fn judging_tests(&self, language: LanguageId) -> Option<&TouchedTests> {
        let own = self.tests.get(&language);
        own.or(self.whole_suites.get(&language))
    }

    /// Returns the lines that must be built for these hunks to face these tests.
    pub fn places(&self, hunks: &[HunkId], tests: &TouchedTests) -> Vec<(RepoPath, LineRange)> {
        let of_hunk = |&id| {
            (
                self.file_of(id).path.clone(),
                self.hunks[id].lines.new.clone(),
            )
        };
        let edited = tests
            .edited
            .iter()
            .map(|(module, test)| (module.clone(), test.lines.clone()));
        hunks.iter().map(of_hunk).chain(edited).collect()
    }

    fn check_hunk_count(&self, limit: usize) -> Result<()> {
        let count = self.hunks.iter().filter(|hunk| hunk.is_witnessed()).count();
        if count <= limit {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::LimitExceeded,
            format!(
                "this change has {count} hunks to witness, past the limit of {limit} (`max_hunks`)"
            ),
            "raise --max-hunks, or narrow the change with --only or `exclude`",
        ))
    }
}

/// Returns the suites that stand in for tests which the commit lacks.
fn whole_suites(
    project: &Project,
    touched: &BTreeMap<LanguageId, TouchedTests>,
    rules: &Rules,
) -> Result<BTreeMap<LanguageId, TouchedTests>> {
    let mut suites = BTreeMap::new();
    if !rules.falls_back_on_whole_suite {
        return Ok(suites);
    }
    for language in project.languages.iter().map(Language::id) {
        if !touched.contains_key(&language) {
            suites.insert(language, TouchedTests::whole_suite(project, language)?);
        }
    }
    suites.retain(|_, tests| !tests.modules.is_empty());
    Ok(suites)
}

/// The changed files that hold source, other than tests.
#[derive(Default)]
struct ChangedSources<'a> {
    production: Vec<(&'a FileChange, LanguageId)>,
    unknown: Vec<RepoPath>,
}

impl<'a> ChangedSources<'a> {
    fn among(changes: &'a [FileChange], old: &Project, new: &Project) -> Result<Self> {
        let mut sources = Self::default();
        for change in changes {
            let path = change.path();
            let is_removed = change.new.is_none();
            let project = if is_removed { old } else { new };
            match project.role(&path)? {
                FileRole::Production(language) => {
                    project.check_size(&path)?;
                    sources.production.push((change, language));
                }
                FileRole::Unknown if !is_removed => sources.unknown.push(path),
                _ => {}
            }
        }
        Ok(sources)
    }

    /// Reads and cuts each production file, and marks the skips that it shows by itself.
    fn cut_into_hunks(
        &self,
        old: &Project,
        new: &Project,
        trailers: &Trailers,
        rules: &Rules,
    ) -> Result<(TiVec<FileId, ChangedFile>, TiVec<HunkId, Hunk>)> {
        let cut_file = |(index, &(change, language)): (usize, &(&FileChange, LanguageId))| {
            let file = ChangedFile::read(old, new, change, language)?;
            let mut hunks = Vec::new();
            for lines in cut(&file.old, &file.new) {
                hunks.push(Hunk::new(FileId::from(index), lines));
            }
            skips::mark_in_file(&file, &mut hunks, trailers, rules);
            Ok((file, hunks))
        };
        let numbered = self.production.par_iter().enumerate();
        let (files, hunks): (Vec<_>, Vec<_>) = numbered.map(cut_file).collect::<Result<_>>()?;
        Ok((files.into(), hunks.into_iter().flatten().collect()))
    }
}
