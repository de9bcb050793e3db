//! A mutant, which is the commit with some edits made to its production files.

use std::sync::Arc;

use super::patch::patch;
use crate::change::{Change, ChangedFile};
use crate::ids::{FileId, HunkId};
use crate::overlay::Overlay;
use crate::project::Presence;
use crate::syntax::{LineRange, Source, Splice};

/// All that a mutant does to one file.
#[derive(Clone)]
pub struct FileEdit {
    pub file: FileId,
    pub splices: Vec<Splice>,
    /// These are the lines of the commit that each splice stands for.
    pub lines: Vec<LineRange>,
}

#[derive(Clone)]
pub struct Mutant<'a> {
    pub change: &'a Change,
    pub edits: Vec<FileEdit>,
}

impl<'a> Mutant<'a> {
    /// Returns the mutant that undoes these hunks, which are in order.
    pub fn revert(change: &'a Change, ids: &[HunkId]) -> Self {
        let hunks: Vec<_> = ids.iter().map(|&id| &change.hunks[id]).collect();
        let mut edits = Vec::new();
        for in_file in hunks.chunk_by(|one, next| one.file == next.file) {
            let changed = || in_file.iter().map(|hunk| &hunk.lines);
            edits.push(FileEdit {
                file: in_file[0].file,
                splices: changed().map(|lines| lines.revert.clone()).collect(),
                lines: changed().map(|lines| lines.new.clone()).collect(),
            });
        }
        Self { change, edits }
    }

    /// Returns the mutant that makes one splice in some code which starts inside a hunk.
    pub(super) fn inside(
        change: &'a Change,
        hunk: HunkId,
        lines: &LineRange,
        splice: &Splice,
    ) -> Self {
        let edit = FileEdit {
            file: change.hunks[hunk].file,
            splices: vec![splice.clone()],
            lines: vec![lines.clone()],
        };
        Self {
            change,
            edits: vec![edit],
        }
    }

    fn file(&self, edit: &FileEdit) -> &'a ChangedFile {
        &self.change.files[edit.file]
    }

    /// Returns the commit's version of the edit's file.
    pub fn source(&self, edit: &FileEdit) -> &'a Arc<Source> {
        &self.file(edit).new
    }

    fn edited_text(&self, edit: &FileEdit) -> Vec<u8> {
        Splice::apply(self.source(edit).text(), &edit.splices)
    }

    pub fn overlay(&self) -> Overlay {
        let mut overlay = Overlay::new();
        for edit in &self.edits {
            overlay.insert(self.file(edit).path.clone(), Some(self.edited_text(edit)));
        }
        overlay
    }

    /// Returns a patch that `git apply` takes on the commit.
    pub fn diff(&self) -> String {
        let mut diff = String::new();
        for edit in &self.edits {
            let file = self.file(edit);
            let in_commit = if file.is_removed {
                None
            } else {
                Some(file.new.text())
            };
            diff += &patch(&file.path, in_commit, Some(&self.edited_text(edit)));
        }
        diff
    }

    /// Returns a name that this mutant leaves unbound, though the commit and its parent do not. Where
    /// a build would find that out, this is asked only if it `may_spare_a_build`.
    pub fn unbound_name(&self, may_spare_a_build: bool) -> Option<String> {
        let is_asked = |edit: &&FileEdit| {
            let file = self.file(edit);
            let is_built = || {
                let presence = self.change.new.presence(&file.path, &(0..0));
                matches!(presence, Ok(Presence::Certain))
            };
            file.new.dialect.binds_late() || (may_spare_a_build && is_built())
        };
        let mut edits = self.edits.iter().filter(is_asked);
        edits.find_map(|edit| self.name_unbound_by(edit))
    }

    fn name_unbound_by(&self, edit: &FileEdit) -> Option<String> {
        let file = self.file(edit);
        if !file.new.parsed_cleanly {
            return None;
        }
        let edited = file.new.edited(&edit.splices);
        if !edited.parsed_cleanly {
            return None;
        }
        let unbound = edited.unbound_names();
        unbound.difference(file.unbound_names()).next().cloned()
    }
}
