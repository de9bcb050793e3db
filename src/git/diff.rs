//! Lists the files that differ between two trees.

use gix::object::tree::diff::ChangeDetached;

use super::errors::{missing_object, root_cause};
use super::tree::TreeEntry;
use super::{Id, Repo};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

/// One regular file that differs. A link or a submodule counts as absent.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub old: Option<(RepoPath, TreeEntry)>,
    pub new: Option<(RepoPath, TreeEntry)>,
}

impl FileChange {
    /// Returns where the file is now or, if it was removed, where it was.
    pub fn path(&self) -> RepoPath {
        match (&self.new, &self.old) {
            (Some((path, _)), _) | (None, Some((path, _))) => path.clone(),
            (None, None) => RepoPath::default(),
        }
    }
}

/// One path at which two trees differ, be it a file, a link or a submodule.
pub struct EntryChange {
    pub path: RepoPath,
    pub old: Option<TreeEntry>,
    pub new: Option<TreeEntry>,
}

impl Repo {
    /// Returns the files that differ, with renames followed, in path order.
    pub fn changes(&self, old: Id, new: Id) -> Result<Vec<FileChange>> {
        let changes = self.diff(old, new, Some(gix::diff::Rewrites::default()))?;
        let mut files = Vec::new();
        for change in &changes {
            let old = regular_file(change.source_location(), old_entry(change));
            let new = regular_file(change.location(), new_entry(change));
            if old.is_some() || new.is_some() {
                files.push(FileChange { old, new });
            }
        }
        files.sort_by_key(FileChange::path);
        Ok(files)
    }

    /// Returns every entry that differs, in path order. A rename is a removal and an addition.
    pub fn entry_changes(&self, old: Id, new: Id) -> Result<Vec<EntryChange>> {
        let mut entries = Vec::new();
        for change in &self.diff(old, new, None)? {
            let (old, new) = (old_entry(change), new_entry(change));
            if old.is_some() || new.is_some() {
                let path = RepoPath::new(change.location());
                entries.push(EntryChange { path, old, new });
            }
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    fn diff(
        &self,
        old: Id,
        new: Id,
        renames: Option<gix::diff::Rewrites>,
    ) -> Result<Vec<ChangeDetached>> {
        let repo = self.gix();
        let find_tree = |id| {
            repo.find_tree(id)
                .map_err(|cause| missing_object(id, &cause))
        };
        let options = gix::diff::Options::default().with_rewrites(renames);
        let changes = repo.diff_tree_to_tree(&find_tree(old)?, &find_tree(new)?, options);
        changes.map_err(|cause| {
            Error::new(
                ErrorKind::MissingHistory,
                format!("cannot compare the two trees: {}", root_cause(&cause)),
                "in a partial clone, run `git fetch --refetch --no-filter`",
            )
        })
    }
}

fn old_entry(change: &ChangeDetached) -> Option<TreeEntry> {
    if matches!(change, ChangeDetached::Addition { .. }) {
        return None;
    }
    let (mode, id) = change.source_entry_mode_and_id();
    TreeEntry::new(mode, id.to_owned())
}

fn new_entry(change: &ChangeDetached) -> Option<TreeEntry> {
    if matches!(change, ChangeDetached::Deletion { .. }) {
        return None;
    }
    let (mode, id) = change.entry_mode_and_id();
    TreeEntry::new(mode, id.to_owned())
}

fn regular_file(path: &[u8], entry: Option<TreeEntry>) -> Option<(RepoPath, TreeEntry)> {
    Some((RepoPath::new(path), entry.filter(TreeEntry::is_file)?))
}
