//! Finds the commits that a receipt stands for. It goes by their trees, since rewording a commit
//! changes its id.

use super::rebased::RecentChanges;
use crate::receipt::CommitReceipt;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::git::{Commit, Id};
use crate::mode::invocation::Invocation;

/// How far a receipt's base may lie behind its commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The base is the first parent.
    OneCommit,
    /// The base may be any ancestor.
    Span,
}

/// The commit and base that have a receipt's two trees.
pub struct PlaceInHistory {
    pub commit: Commit,
    /// The first commit has none.
    pub base: Option<Commit>,
}

/// The commits that `HEAD` reaches. They are read when they are first needed.
pub struct HeadHistory<'a> {
    invocation: &'a Invocation,
    by_tree: OnceCell<HashMap<Id, Vec<Id>>>,
    recent_changes: OnceCell<RecentChanges>,
}

impl<'a> HeadHistory<'a> {
    pub fn new(invocation: &'a Invocation) -> Self {
        Self {
            invocation,
            by_tree: OnceCell::new(),
            recent_changes: OnceCell::new(),
        }
    }

    /// Returns where the receipt's change is. That of a branch may have been squashed or rebased.
    pub fn place_of(&self, receipt: &CommitReceipt) -> Result<Option<PlaceInHistory>> {
        let extent = if receipt.spans_commits {
            Extent::Span
        } else {
            Extent::OneCommit
        };
        let place = self.locate(&receipt.tree, &receipt.base_tree, extent)?;
        if place.is_some() || receipt.changed_paths.is_empty() {
            return Ok(place);
        }
        let repo = &self.invocation.repo;
        let recent_changes = match self.recent_changes.get() {
            Some(changes) => changes,
            None => {
                let changes = RecentChanges::read(repo)?;
                self.recent_changes.get_or_init(|| changes)
            }
        };
        let found = recent_changes.find(repo, receipt)?;
        Ok(found.map(|(commit, base)| PlaceInHistory {
            commit,
            base: Some(base),
        }))
    }

    /// Returns the commits that a receipt with this place stands for.
    pub fn commits_at(&self, place: &PlaceInHistory) -> Result<HashSet<Id>> {
        let base = place.base.as_ref().map(|base| base.id);
        let commits = self
            .invocation
            .repo
            .commits_between(base, place.commit.id)?;
        Ok(commits.iter().map(|commit| commit.id).collect())
    }

    pub fn locate(
        &self,
        tree: &str,
        base_tree: &str,
        extent: Extent,
    ) -> Result<Option<PlaceInHistory>> {
        let repo = &self.invocation.repo;
        for &id in self.commits_with_tree(tree)? {
            let commit = repo.commit(id)?;
            if let Ok(base) = repo.first_parent(&commit)
                && self.invocation.tree_or_empty(base.as_ref()) == base_tree
            {
                return Ok(Some(PlaceInHistory { commit, base }));
            }
            if extent == Extent::Span
                && let Some(ancestor) = self.ancestor_with_tree(&commit, base_tree)?
            {
                let base = Some(ancestor);
                return Ok(Some(PlaceInHistory { commit, base }));
            }
        }
        Ok(None)
    }

    fn ancestor_with_tree(&self, commit: &Commit, tree: &str) -> Result<Option<Commit>> {
        let repo = &self.invocation.repo;
        for &id in self.commits_with_tree(tree)? {
            let other = repo.commit(id)?;
            let fork = repo.merge_base(commit, &other);
            if fork.is_ok_and(|fork| fork.id == other.id) {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    fn commits_with_tree(&self, tree: &str) -> Result<&[Id]> {
        let by_tree = self.by_tree()?;
        let Ok(tree) = Id::from_hex(tree.as_bytes()) else {
            return Ok(&[]);
        };
        Ok(by_tree.get(&tree).map(Vec::as_slice).unwrap_or_default())
    }

    fn by_tree(&self) -> Result<&HashMap<Id, Vec<Id>>> {
        if let Some(by_tree) = self.by_tree.get() {
            return Ok(by_tree);
        }
        let repo = &self.invocation.repo;
        let by_tree = match repo.head()? {
            Some(head) => repo.history_by_tree(head.id)?,
            None => HashMap::new(),
        };
        Ok(self.by_tree.get_or_init(|| by_tree))
    }
}
