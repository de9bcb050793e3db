//! The difference between two trees, as hunks to witness, hunks to skip, and the tests that came with them.

mod cut;
mod graft;
mod inert;
mod moved;
mod rename;
#[cfg(test)]
mod tests;
mod ties;
mod touched;
mod waiver;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use typed_index_collections::TiVec;

pub use cut::{ChangedLines, changed_runs};
pub use graft::graft;
pub use ties::HunkLinks;
pub use touched::TouchedTests;
pub use waiver::Trailers;

use crate::error::{Error, ErrorKind, Result};
use crate::git::FileChange;
use crate::grade::{RestoredDeletions, Rules, SkipReason};
use crate::ids::{FileId, HunkId};
use crate::path::RepoPath;
use crate::project::{FileRole, LanguageId, Project};
use crate::settings::{Only, Settings};
use crate::syntax::{LineRange, Source, Waiver};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhySkipped {
    pub reason: SkipReason,
    pub note: Option<String>,
}

impl WhySkipped {
    pub fn new(reason: SkipReason) -> Self {
        Self { reason, note: None }
    }

    pub fn waived(why: String) -> Self {
        Self {
            reason: SkipReason::Waived,
            note: Some(why),
        }
    }
}

/// A production file in both its versions. One that does not exist is empty.
pub struct ChangedFile {
    pub path: RepoPath,
    pub language: LanguageId,
    pub old: Arc<Source>,
    pub new: Arc<Source>,
    pub is_removed: bool,
    waivers: Vec<Waiver>,
    unbound: OnceLock<BTreeSet<String>>,
}

impl ChangedFile {
    pub fn is_new(&self) -> bool {
        self.old.text().is_empty()
    }

    /// The names that either version leaves unbound.
    pub fn unbound_names(&self) -> &BTreeSet<String> {
        self.unbound
            .get_or_init(|| &self.old.unbound_names() | &self.new.unbound_names())
    }

    /// Why these lines of the new version are waived, if they are.
    pub fn waiver(&self, lines: &LineRange) -> Option<String> {
        waiver::why(&self.new, &self.waivers, lines)
    }
}

#[derive(Clone, Debug)]
pub struct Hunk {
    pub file: FileId,
    pub lines: ChangedLines,
    pub skip: Option<WhySkipped>,
    /// False for one that `--only` leaves out.
    pub is_wanted: bool,
}

impl Hunk {
    pub fn is_witnessed(&self) -> bool {
        self.is_wanted && self.skip.is_none()
    }

    /// Whether undoing it could change what the program does, or whether it builds.
    pub fn may_matter(&self) -> bool {
        !self.skip.as_ref().is_some_and(|skip| {
            matches!(
                skip.reason,
                SkipReason::Comment | SkipReason::Format | SkipReason::Annotation
            )
        })
    }
}

pub struct Change {
    pub old: Arc<Project>,
    pub new: Arc<Project>,
    pub files: TiVec<FileId, ChangedFile>,
    /// In the order of files and lines.
    pub hunks: TiVec<HunkId, Hunk>,
    pub tests: BTreeMap<LanguageId, TouchedTests>,
    /// Changed source that no runner here knows.
    pub unknown: Vec<RepoPath>,
    /// The names of definitions that moved unchanged.
    pub moved: HashSet<String>,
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
        let (mut production, mut unknown) = (Vec::new(), Vec::new());
        for change in &changes {
            let (project, path) = (
                if change.new.is_some() { &new } else { &old },
                change.path(),
            );
            match project.role(&path)? {
                FileRole::Production(language) => project
                    .check_size(&path)
                    .map(|()| production.push((change, language)))?,
                FileRole::Unknown if change.new.is_some() => unknown.push(path),
                _ => {}
            }
        }
        let read = |&(change, language): &(&FileChange, LanguageId)| {
            let file = changed_file(&old, &new, change, language)?;
            let hunks = hunks_of(&file, trailers, &rules);
            Ok((file, hunks))
        };
        let (files, hunks): (Vec<_>, Vec<_>) =
            production.par_iter().map(read).collect::<Result<_>>()?;
        let numbered = hunks.into_iter().enumerate().flat_map(|(file, hunks)| {
            hunks.into_iter().map(move |hunk| Hunk {
                file: file.into(),
                ..hunk
            })
        });
        let tests = touched::touched(&old, &new, &changes)?;
        let mut this = Self {
            hunks: numbered.collect(),
            old,
            new,
            files: files.into(),
            tests,
            unknown,
            moved: HashSet::new(),
        };
        if rules.skips_moves_and_renames {
            this.moved = moved::mark(&this.files, &mut this.hunks.raw);
        }
        this.restore_deletions(trailers, rules.restored_deletions);
        this.keep_only(&settings.only)?;

        let count = this.hunks.iter().filter(|hunk| hunk.is_witnessed()).count();
        if count > settings.max_hunks {
            let message = format!(
                "this change has {count} hunks to witness, past the limit of {} (`max_hunks`)",
                settings.max_hunks
            );
            return Err(Error::new(
                ErrorKind::LimitExceeded,
                message,
                "raise --max-hunks, or narrow the change with --only or `exclude`",
            ));
        }
        Ok(this)
    }

    /// As `new`, with the test code of `later` in place of the commit's own.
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

    /// The numbers of one file's hunks.
    pub fn hunks_of(&self, file: FileId) -> impl Iterator<Item = HunkId> + use<> {
        let start = self.hunks.raw.partition_point(|hunk| hunk.file < file);
        let end = self.hunks.raw.partition_point(|hunk| hunk.file <= file);
        (start..end).map(HunkId::from)
    }

    /// The numbers of the hunks to witness, by family.
    pub fn witnessed(&self) -> BTreeMap<LanguageId, Vec<HunkId>> {
        let mut found: BTreeMap<LanguageId, Vec<HunkId>> = BTreeMap::new();
        for (index, hunk) in self
            .hunks
            .iter_enumerated()
            .filter(|(_, hunk)| hunk.is_witnessed())
        {
            found
                .entry(self.files[hunk.file].language)
                .or_default()
                .push(index);
        }
        found
    }

    /// Turns deletions into hunks to witness: all of them with `--deep`, and otherwise where they are the fix.
    fn restore_deletions(&mut self, trailers: &Trailers, rule: RestoredDeletions) {
        let is_quiet = |hunk: &Hunk| {
            self.files[hunk.file]
                .new
                .first_equal_under(&self.files[hunk.file].new.edited([&hunk.lines.revert]))
                .is_some()
        };
        let is_deletion = |hunk: &Hunk| {
            hunk.skip
                .as_ref()
                .is_some_and(|skip| skip.reason == SkipReason::Deletion)
        };
        let mut restored = Vec::new();
        for language in self
            .files
            .iter()
            .map(|file| file.language)
            .collect::<BTreeSet<_>>()
        {
            let own = || {
                self.hunks
                    .iter_enumerated()
                    .filter(|(_, hunk)| self.files[hunk.file].language == language)
            };
            let is_the_fix = rule != RestoredDeletions::None
                && self
                    .tests
                    .get(&language)
                    .is_some_and(|tests| tests.adds_code)
                && own().any(|(_, hunk)| is_deletion(hunk))
                && own().all(|(_, hunk)| hunk.skip.is_some() || is_quiet(hunk));
            let counts = |hunk: &Hunk| {
                let file = &self.files[hunk.file];
                let is_logic =
                    || file.old.is_inside_function(&hunk.lines.old) || !file.old.parsed_cleanly;
                !file.is_removed && (rule == RestoredDeletions::All || is_the_fix && is_logic())
            };
            restored.extend(
                own()
                    .filter(|(_, hunk)| is_deletion(hunk) && counts(hunk))
                    .map(|(index, _)| index),
            );
        }
        for index in restored {
            let (hunk, file) = (&self.hunks[index], &self.files[self.hunks[index].file]);
            self.hunks[index].skip = trailers
                .why(&file.path)
                .or_else(|| file.waiver(&hunk.lines.new))
                .map(WhySkipped::waived);
        }
    }

    fn keep_only(&mut self, places: &[Only]) -> Result<()> {
        let holds = |place: &Only, hunk: &Hunk| {
            let (file, lines) = (&self.files[hunk.file], &hunk.lines.new);
            file.path.is_within(&place.path)
                && place
                    .line
                    .is_none_or(|line| file.new.lines.shown(lines).contains(&line))
        };
        if let Some(place) = places
            .iter()
            .find(|place| !self.hunks.iter().any(|hunk| holds(place, hunk)))
        {
            let message = format!("--only {place}: this change has no production hunk there");
            return Err(Error::new(
                ErrorKind::Usage,
                message,
                "`witness --dry-run` lists the hunks",
            ));
        }
        let wanted: Vec<bool> = self
            .hunks
            .iter()
            .map(|hunk| places.is_empty() || places.iter().any(|place| holds(place, hunk)))
            .collect();
        self.hunks
            .iter_mut()
            .zip(wanted)
            .for_each(|(hunk, is_wanted)| hunk.is_wanted = is_wanted);
        Ok(())
    }
}

fn changed_file(
    old: &Project,
    new: &Project,
    change: &FileChange,
    language: LanguageId,
) -> Result<ChangedFile> {
    let path = change.path();
    let after = new.source(&path)?;
    // Code that comes out of a test file is new to production.
    let before = match &change.old {
        Some((was, _)) if *was == path || old.role(was)? == FileRole::Production(language) => {
            old.source(was)?
        }
        _ => Arc::new(after.version(Vec::new())),
    };
    Ok(ChangedFile {
        path,
        language,
        old: before,
        waivers: after.waivers(),
        unbound: OnceLock::new(),
        new: after,
        is_removed: change.new.is_none(),
    })
}

fn hunks_of(file: &ChangedFile, trailers: &Trailers, rules: &Rules) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = cut::cut(&file.old, &file.new)
        .into_iter()
        .map(|cut| Hunk {
            file: FileId::from(0),
            lines: cut,
            skip: None,
            is_wanted: true,
        })
        .collect();
    inert::mark(file, &mut hunks);
    let for_whole_file = trailers.why(&file.path);
    for hunk in hunks.iter_mut().filter(|hunk| hunk.skip.is_none()) {
        let lines = &hunk.lines.new;
        // A comment or a blank line inside a string is no such thing, and has a word.
        let is_code_removed = file.new.parsed_cleanly
            && file.new.uncommented(lines).is_empty()
            && file.new.code_lines(lines).is_empty()
            && !file.old.code_lines(&hunk.lines.old).is_empty();
        hunk.skip = if lines.is_empty() || is_code_removed {
            Some(WhySkipped::new(SkipReason::Deletion))
        } else {
            for_whole_file
                .clone()
                .or_else(|| file.waiver(lines))
                .map(WhySkipped::waived)
        };
    }
    if rules.skips_moves_and_renames {
        rename::mark(file, &mut hunks);
    }
    hunks
}
