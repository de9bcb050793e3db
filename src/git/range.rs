//! Picks the commits of a range, as `git log` does.

use std::collections::HashMap;

use super::errors::WhileReading;
use super::{Commit, Id, Repo};
use crate::error::{Error, ErrorKind, Result};

impl Repo {
    /// Returns the commits of `A..B`, each after its parents. Merges are left out, unless only
    /// first parents are followed.
    pub fn range(&self, range: &str, first_parent: bool) -> Result<Vec<Commit>> {
        let (base, tip) = split_range(range)?;
        let base = self.resolve(base)?;
        let tip = self.resolve(tip)?;
        let commits = self.commits_between(Some(base.id), tip.id)?;
        if first_parent {
            return Ok(parents_first(commits, tip.id, 1));
        }
        let mut ordered = parents_first(commits, tip.id, usize::MAX);
        ordered.retain(|commit| !commit.is_merge());
        Ok(ordered)
    }

    /// Returns the commits that `tip` reaches and `base` does not, newest first.
    pub fn commits_between(&self, base: Option<Id>, tip: Id) -> Result<Vec<Commit>> {
        let ids = self.ids_between(base, tip, usize::MAX)?;
        ids.into_iter().map(|id| self.commit(id)).collect()
    }

    /// Returns up to so many of the commits that `tip` reaches, the nearest first.
    pub fn newest_commits(&self, tip: Id, most: usize) -> Result<Vec<Commit>> {
        let ids = self.ids_between(None, tip, most)?;
        ids.into_iter().map(|id| self.commit(id)).collect()
    }

    /// Returns the commits that `tip` reaches, by the ids of their trees.
    pub fn history_by_tree(&self, tip: Id) -> Result<HashMap<Id, Vec<Id>>> {
        let repo = self.gix();
        let mut by_tree: HashMap<Id, Vec<Id>> = HashMap::new();
        for step in repo.rev_walk([tip]).all().reading("the history")? {
            let commit = step.and_then(|step| step.object()).reading("the history")?;
            let tree = commit.tree_id().reading("a commit")?.detach();
            by_tree.entry(tree).or_default().push(commit.id);
        }
        Ok(by_tree)
    }

    fn ids_between(&self, base: Option<Id>, tip: Id, most: usize) -> Result<Vec<Id>> {
        let repo = self.gix();
        let walk = repo.rev_walk([tip]).with_hidden(base).all();
        let mut ids = Vec::new();
        for step in walk.reading("the history")?.take(most) {
            ids.push(step.reading("the history")?.id);
        }
        Ok(ids)
    }
}

/// Returns the two ends of `A..B`. The form `A...B` means something else, and is refused.
fn split_range(range: &str) -> Result<(&str, &str)> {
    match range.split_once("..") {
        Some((base, tip)) if !tip.starts_with('.') => Ok((or_head(base), or_head(tip))),
        _ => Err(Error::new(
            ErrorKind::BadRevision,
            format!("`{range}` is not a range"),
            "write it as A..B, such as main..HEAD or HEAD~20..HEAD",
        )),
    }
}

fn or_head(revision: &str) -> &str {
    if revision.is_empty() {
        "HEAD"
    } else {
        revision
    }
}

/// Orders these commits so that each comes after its parents. It keeps only those that `tip`
/// reaches through the first `most_parents` parents of each commit.
fn parents_first(commits: Vec<Commit>, tip: Id, most_parents: usize) -> Vec<Commit> {
    let mut unvisited: HashMap<Id, Commit> = commits
        .into_iter()
        .map(|commit| (commit.id, commit))
        .collect();
    let mut ordered = Vec::new();
    // A history can be too deep for recursion.
    let mut stack = Vec::from_iter(unvisited.remove(&tip));
    while let Some(commit) = stack.pop() {
        let mut parents = commit.parents.iter().take(most_parents);
        match parents.find_map(|parent| unvisited.remove(parent)) {
            Some(parent) => stack.extend([commit, parent]),
            None => ordered.push(commit),
        }
    }
    ordered
}
