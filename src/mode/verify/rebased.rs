//! Finds the squash or rebase of a branch: commits that change the same files, from the same
//! content to the same content.

use std::collections::{BTreeSet, HashMap};

use crate::error::Result;
use crate::git::{Commit, Id, Repo};
use crate::mode::changed_paths::changed_paths;
use crate::receipt::CommitReceipt;

/// Only this many of the newest commits are searched, as each takes a diff.
const MOST_COMMITS: usize = 5000;
/// A branch whose commits were not all counted is taken to have no more than this many.
const LONGEST_BRANCH: usize = 100;

/// The commits that gave each path each content, or removed it.
pub struct RecentChanges(HashMap<(String, Option<String>), Vec<Id>>);

impl RecentChanges {
    pub fn read(repo: &Repo) -> Result<Self> {
        let mut by_content: HashMap<_, Vec<Id>> = HashMap::new();
        let Some(head) = repo.head()? else {
            return Ok(Self(by_content));
        };
        for commit in repo.newest_commits(head.id, MOST_COMMITS)? {
            // A shallow or partial clone lacks some parents or trees.
            if let Ok(Some(parent)) = repo.first_parent(&commit)
                && let Ok(paths) = changed_paths(repo, parent.tree, commit.tree)
            {
                for changed in paths {
                    by_content
                        .entry((changed.path, changed.new_id))
                        .or_default()
                        .push(commit.id);
                }
            }
        }
        Ok(Self(by_content))
    }

    /// Returns the last commit of the squash or rebase, and its base.
    pub fn find(&self, repo: &Repo, receipt: &CommitReceipt) -> Result<Option<(Commit, Commit)>> {
        let mut tips: BTreeSet<Id> = BTreeSet::new();
        for changed in &receipt.changed_paths {
            match self.0.get(&(changed.path.clone(), changed.new_id.clone())) {
                Some(commits) => tips.extend(commits),
                None => return Ok(None),
            }
        }
        for tip in tips {
            let tip = repo.commit(tip)?;
            if let Some(base) = oldest_base(repo, &tip, receipt) {
                return Ok(Some((tip, base)));
            }
        }
        Ok(None)
    }
}

/// The first commits of a branch may undo each other, so the base is as far back as it can be.
fn oldest_base(repo: &Repo, tip: &Commit, receipt: &CommitReceipt) -> Option<Commit> {
    let most_commits = match &receipt.spanned {
        Some(spanned) if !spanned.is_cut_short => {
            spanned.count + usize::from(receipt.commit.is_none())
        }
        _ => LONGEST_BRANCH,
    };
    let parent_of = |commit: &Commit| repo.first_parent(commit).ok().flatten();
    let has_same_change = |base: &Commit| {
        changed_paths(repo, base.tree, tip.tree).is_ok_and(|paths| paths == receipt.changed_paths)
    };
    let ancestors = std::iter::successors(parent_of(tip), parent_of);
    ancestors
        .take(most_commits.max(1))
        .filter(has_same_change)
        .last()
}
