//! Byte edits to a commit's files: what can be tried, and what each try looks like. No I/O.

mod arrivals;
mod catalogue;
mod guards;
mod harmless;
mod patch;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use catalogue::Catalogue;
pub use harmless::{apparent_harmless_reason, harmless_reason};
pub use patch::patch;

use crate::change::Change;
use crate::ids::{FileId, HunkId};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::syntax::{LineRange, Source, Splice};

/// Some splices in one of the change's files.
#[derive(Clone)]
pub struct FileEdit {
    pub file: FileId,
    pub splices: Vec<Splice>,
    /// The lines that it stands for, in the commit's text.
    pub lines: Vec<LineRange>,
}

#[derive(Clone)]
pub struct Mutant<'a> {
    pub change: &'a Change,
    pub edits: Vec<FileEdit>,
}

impl<'a> Mutant<'a> {
    pub fn of(change: &'a Change, file: FileId, lines: LineRange, splices: Vec<Splice>) -> Self {
        Self {
            change,
            edits: vec![FileEdit {
                file,
                splices,
                lines: vec![lines],
            }],
        }
    }

    /// These hunks, which are in order, undone together.
    pub fn revert(change: &'a Change, hunks: &[HunkId]) -> Self {
        let edit = |of_file: &[HunkId]| {
            let (splices, lines) = of_file
                .iter()
                .map(|&index| &change.hunks[index].lines)
                .map(|cut| (cut.revert.clone(), cut.new.clone()))
                .unzip();
            FileEdit {
                file: change.hunks[of_file[0]].file,
                splices,
                lines,
            }
        };
        Self {
            change,
            edits: hunks
                .chunk_by(|&a, &b| change.hunks[a].file == change.hunks[b].file)
                .map(edit)
                .collect(),
        }
    }

    pub fn source(&self, edit: &FileEdit) -> &'a Arc<Source> {
        &self.change.files[edit.file].new
    }

    pub fn overlay(&self) -> Overlay {
        let file = |edit: &FileEdit| {
            (
                self.change.files[edit.file].path.clone(),
                Some(Splice::apply(self.source(edit).text(), &edit.splices)),
            )
        };
        self.edits.iter().map(file).collect()
    }

    /// A patch that `git apply` takes on the commit.
    pub fn diff(&self) -> String {
        let of_file = |edit: &FileEdit| {
            let file = &self.change.files[edit.file];
            let before = (!file.is_removed).then(|| file.new.text());
            patch(
                &file.path,
                before,
                Some(&Splice::apply(file.new.text(), &edit.splices)),
            )
        };
        self.edits.iter().map(of_file).collect()
    }

    /// Whether one of its edits lies on this line, or stands for a hunk that does.
    pub fn touches(&self, path: &RepoPath, line: usize) -> bool {
        let in_hunk = |edit: &FileEdit, lines: &LineRange| {
            let mut hunks = self
                .change
                .hunks_of(edit.file)
                .map(|hunk| &self.change.hunks[hunk].lines.new);
            hunks.any(|hunk| {
                [line, lines.start]
                    .iter()
                    .all(|line| (hunk.start..=hunk.end).contains(line))
            })
        };
        let mut own = self
            .edits
            .iter()
            .filter(|edit| self.change.files[edit.file].path == *path);
        own.any(|edit| edit.lines.iter().any(|lines| in_hunk(edit, lines)))
    }

    /// A name that this mutant leaves unbound, though the commit and its parent both bind it.
    pub fn unbound_name(&self) -> Option<String> {
        self.edits.iter().find_map(|edit| {
            let file = &self.change.files[edit.file];
            let known: &BTreeSet<String> = file.unbound_names();
            let edited = Some(&file.new)
                .filter(|source| source.dialect.binds_late() && source.parsed_cleanly)?
                .edited(&edit.splices);
            let is_lost = |name: &String| !known.contains(name);
            edited
                .parsed_cleanly
                .then(|| edited.unbound_names().into_iter().find(is_lost))?
        })
    }
}
