//! Names a change by the paths that it touches, so that it can be known on another base.

use crate::error::Result;
use crate::git::{Id, Repo};
use crate::receipt::ChangedPath;

pub fn changed_paths(repo: &Repo, old_tree: Id, new_tree: Id) -> Result<Vec<ChangedPath>> {
    let mut paths = Vec::new();
    for entry in repo.entry_changes(old_tree, new_tree)? {
        paths.push(ChangedPath {
            path: entry.path.to_string(),
            old_id: entry.old.map(|old| old.id.to_string()),
            new_id: entry.new.map(|new| new.id.to_string()),
        });
    }
    Ok(paths)
}
