//! The two trees that a change lies between: those of a commit, a branch, the index or the working
//! tree, and of its base.

use crate::change::{Change, Trailers, base_of_merge};
use crate::error::{Error, ErrorKind, Result};
use crate::git::{Commit, Id};
use crate::mode::invocation::Invocation;
use crate::receipt::{SpannedCommits, short};

pub struct Comparison {
    /// There is none for uncommitted work.
    pub commit: Option<Commit>,
    /// There is none before the first commit.
    pub(super) base: Option<Commit>,
    /// This is the base's tree, with the other side's work too while a merge is being concluded.
    pub(super) base_tree: Id,
    pub(super) tree: Id,
    pub(super) spans_commits: bool,
    pub(super) is_staged: bool,
    trailers: Trailers,
}

impl Comparison {
    /// Compares a commit with its first parent.
    pub fn commit(invocation: &Invocation, commit: Commit) -> Result<Self> {
        let base = invocation.repo.first_parent(&commit)?;
        Ok(Self {
            base_tree: invocation.tree_or_empty(base.as_ref()),
            base,
            tree: commit.tree,
            spans_commits: false,
            is_staged: false,
            trailers: Trailers::read([&*commit.message]),
            commit: Some(commit),
        })
    }

    /// Compares the index with `HEAD`.
    pub fn staged(invocation: &Invocation) -> Result<Self> {
        Ok(Self {
            is_staged: true,
            ..Self::with_head(invocation, invocation.repo.staged_tree()?)?
        })
    }

    /// Compares the working tree with `HEAD`.
    pub fn uncommitted(invocation: &Invocation) -> Result<Self> {
        Self::with_head(invocation, invocation.repo.working_tree()?)
    }

    fn with_head(invocation: &Invocation, tree: Id) -> Result<Self> {
        let repo = &invocation.repo;
        let base = repo.head()?;
        let mut base_tree = invocation.tree_or_empty(base.as_ref());
        for merged_in in repo.merge_heads()? {
            base_tree = base_of_merge(repo, base_tree, merged_in.tree, tree)?;
        }
        Ok(Self {
            commit: None,
            base,
            base_tree,
            tree,
            spans_commits: false,
            is_staged: false,
            trailers: Trailers::default(),
        })
    }

    /// Widens this to take in every commit since its branch left `base`.
    pub fn since(self, invocation: &Invocation, base: &Commit) -> Result<Self> {
        let Some(tip) = self.newest_commit() else {
            return Err(Error::new(
                ErrorKind::BadRevision,
                "there is no commit yet to compare with --base",
                "leave out --base",
            ));
        };
        let fork = self.fork_from(invocation, tip, base)?;
        if self.commit.is_some() && fork.id == tip.id {
            let message = format!(
                "the base already holds commit {}, so there is no change between them",
                short(tip.id)
            );
            return Err(Error::new(
                ErrorKind::BadRevision,
                message,
                "name the branch that this one started from, or leave out --base",
            ));
        }
        let spanned = invocation.repo.commits_between(Some(fork.id), tip.id)?;
        Ok(Self {
            base_tree: fork.tree,
            base: Some(fork),
            spans_commits: true,
            trailers: Trailers::read(spanned.iter().map(|commit| &*commit.message)),
            ..self
        })
    }

    /// A merge that is being concluded may have brought in more of `base` than `tip` has.
    fn fork_from(&self, invocation: &Invocation, tip: &Commit, base: &Commit) -> Result<Commit> {
        let repo = &invocation.repo;
        let mut fork = repo.merge_base(tip, base)?;
        if self.commit.is_none() {
            for merged_in in repo.merge_heads()? {
                if let Ok(other) = repo.merge_base(&merged_in, base)
                    && repo
                        .merge_base(&other, &fork)
                        .is_ok_and(|both| both.id == fork.id)
                {
                    fork = other;
                }
            }
        }
        Ok(fork)
    }

    /// Returns the commit or, for uncommitted work, the base.
    pub(super) fn newest_commit(&self) -> Option<&Commit> {
        self.commit.as_ref().or(self.base.as_ref())
    }

    /// Returns `None` where the change is just one commit, or none.
    pub(super) fn spanned(&self, invocation: &Invocation) -> Result<Option<SpannedCommits>> {
        let repo = &invocation.repo;
        let (Some(base), Some(tip)) = (&self.base, self.commit.clone().or(repo.head()?)) else {
            return Ok(None);
        };
        if !self.spans_commits && !self.commit.as_ref().is_some_and(Commit::is_merge) {
            return Ok(None);
        }
        let mut commits = repo.commits_between(Some(base.id), tip.id)?;
        let mut parents = commits.iter().flat_map(|commit| &commit.parents);
        let is_cut_short = parents.any(|&parent| repo.commit(parent).is_err());
        commits.retain(|commit| !commit.is_merge());
        Ok(Some(SpannedCommits {
            count: commits.len(),
            is_cut_short,
            newest_subject: commits.first().map(|commit| commit.subject().to_owned()),
        }))
    }

    pub(super) fn commit_id(&self) -> Option<String> {
        self.commit.as_ref().map(|commit| commit.id.to_string())
    }

    pub(super) fn base_id(&self) -> Option<String> {
        self.base.as_ref().map(|base| base.id.to_string())
    }

    pub(super) fn change(&self, invocation: &Invocation) -> Result<Change> {
        let settings = &invocation.settings;
        let old = invocation.project(self.base_tree)?;
        let new = invocation.project(self.tree)?;
        let Some(revision) = &settings.grading.tests_from else {
            return Change::new(old, new, &self.trailers, settings);
        };
        let later = invocation.project(invocation.repo.resolve(revision)?.tree)?;
        Change::with_later_tests(old, new, &later, &self.trailers, settings)
    }
}
