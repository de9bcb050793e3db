//! Lists the files that differ between two trees.

use gix::object::tree::diff::ChangeDetached;
use gix::objs::tree::EntryMode;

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

impl Repo {
    /// Returns the files that differ, with renames followed, in path order.
    pub fn changes(&self, old: Id, new: Id) -> Result<Vec<FileChange>> {
        let repo = self.gix();
        let find_tree = |id| {
            repo.find_tree(id)
                .map_err(|cause| missing_object(id, &cause))
        };
        let renames = gix::diff::Rewrites::default();
        let options = gix::diff::Options::default().with_rewrites(Some(renames));
        let changes = repo
            .diff_tree_to_tree(&find_tree(old)?, &find_tree(new)?, options)
            .map_err(|cause| {
                Error::new(
                    ErrorKind::MissingHistory,
                    format!("cannot compare the two trees: {}", root_cause(&cause)),
                    "in a partial clone, run `git fetch --refetch --no-filter`",
                )
            })?;

        let mut files = Vec::new();
        for change in &changes {
            let old = old_file(change);
            let new = new_file(change);
            if old.is_some() || new.is_some() {
                files.push(FileChange { old, new });
            }
        }
        files.sort_by_key(FileChange::path);
        Ok(files)
    }
}

fn old_file(change: &ChangeDetached) -> Option<(RepoPath, TreeEntry)> {
    if matches!(change, ChangeDetached::Addition { .. }) {
        return None;
    }
    let (mode, id) = change.source_entry_mode_and_id();
    regular_file(change.source_location(), mode, id.to_owned())
}

fn new_file(change: &ChangeDetached) -> Option<(RepoPath, TreeEntry)> {
    if matches!(change, ChangeDetached::Deletion { .. }) {
        return None;
    }
    let (mode, id) = change.entry_mode_and_id();
    regular_file(change.location(), mode, id.to_owned())
}

fn regular_file(path: &[u8], mode: EntryMode, id: Id) -> Option<(RepoPath, TreeEntry)> {
    let entry = TreeEntry::new(mode, id).filter(TreeEntry::is_file)?;
    Some((RepoPath::new(path), entry))
}
