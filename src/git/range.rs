//! Picks the commits of a range, as `git log` does.

use std::collections::HashMap;

use super::{Commit, Id, Reading, Repo};
use crate::error::{Error, ErrorKind, Result};
use crate::path::RepoPath;

impl Repo {
    /// The commits of `A..B`, each after its parents. Merges are left out, unless only first parents are followed.
    pub fn range(&self, range: &str, first_parent: bool) -> Result<Vec<Commit>> {
        let (from, to) = range
            .split_once("..")
            .filter(|(_, to)| !to.starts_with('.'))
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::BadRevision,
                    format!("`{range}` is not a range"),
                    "write it as A..B, such as main..HEAD or HEAD~20..HEAD",
                )
            })?;
        let [from, to] =
            [from, to].map(|end| self.resolve(if end.is_empty() { "HEAD" } else { end }));
        let (from, to) = (from?, to?);
        let mut left: HashMap<Id, Commit> = self
            .commits_between(Some(from.id), to.id)?
            .into_iter()
            .map(|commit| (commit.id, commit))
            .collect();
        let (mut ordered, mut path) = (Vec::new(), Vec::from_iter(left.remove(&to.id)));
        while let Some(commit) = path.pop() {
            match commit
                .parents
                .iter()
                .take(if first_parent { 1 } else { usize::MAX })
                .find_map(|parent| left.remove(parent))
            {
                Some(parent) => path.extend([commit, parent]),
                None => ordered.push(commit),
            }
        }
        ordered.retain(|commit| first_parent || commit.parents.len() < 2);
        Ok(ordered)
    }

    /// The commits that `tip` reaches, by their trees.
    pub fn history_by_tree(&self, tip: Id) -> Result<HashMap<Id, Vec<Id>>> {
        let (repo, mut found) = (self.gix(), HashMap::<Id, Vec<Id>>::new());
        for info in repo.rev_walk([tip]).all().reading("the history")? {
            let commit = info.and_then(|info| info.object()).reading("the history")?;
            found
                .entry(commit.tree_id().reading("a commit")?.detach())
                .or_default()
                .push(commit.id);
        }
        Ok(found)
    }

    /// The content at one path of a tree, found without listing the rest.
    pub fn file_id(&self, tree: Id, path: &RepoPath) -> Result<Option<Id>> {
        let repo = self.gix();
        let entry = repo
            .find_tree(tree)
            .and_then(|tree| tree.lookup_entry_by_path(path.as_path()))
            .reading("a tree")?;
        Ok(entry
            .filter(|entry| entry.mode().is_blob())
            .map(|entry| entry.object_id()))
    }
}

/// Seconds since 1970, of a date as git takes it: `2025-06-01`, or `2 weeks ago`.
pub fn parse_date(text: &str) -> Result<i64> {
    let parsed = gix::date::parse(text, Some(gix::date::ZonedDateTime::now()));
    parsed.map(|time| time.seconds).map_err(|_| {
        Error::new(
            ErrorKind::Usage,
            format!("`{text}` is not a date"),
            "write one such as 2025-06-01 or \"2 weeks ago\"",
        )
    })
}
