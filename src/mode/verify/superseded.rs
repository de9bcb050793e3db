//! Finds the cited receipts that a newer one has replaced, as where a ticket goes from red to green.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use super::history::HeadHistory;
use crate::error::Result;
use crate::git::{Id, Repo};
use crate::mode::stored::Archive;
use crate::path::RepoPath;
use crate::receipt::{Body, CommitReceipt};

struct CitedReceipt<'a> {
    run_id: &'a str,
    timestamp: String,
    branch: Option<String>,
    body: Box<CommitReceipt>,
    /// It stands for these commits. There are none if its work was amended or never committed.
    commits: HashSet<Id>,
}

/// A receipt that cannot be read replaces none, and none replaces it.
pub fn superseded<'a>(
    run_ids: &[&'a str],
    repo: &Repo,
    archive: &Archive,
    history: &HeadHistory,
) -> Result<HashSet<&'a str>> {
    let mut cited = Vec::new();
    for &run_id in run_ids {
        if let Ok(sealed) = archive.read(run_id)
            && let Body::Commit(body) = sealed.receipt.body
        {
            let commits = match history.place_of(&body)? {
                Some(place) => history.commits_at(&place)?,
                None => HashSet::new(),
            };
            cited.push(CitedReceipt {
                run_id,
                timestamp: sealed.receipt.timestamp_utc,
                branch: sealed.receipt.git.branch,
                body,
                commits,
            });
        }
    }
    let head = repo.head()?.map_or(repo.empty_tree(), |head| head.tree);
    let is_replaced =
        |older: &&CitedReceipt| cited.iter().any(|newer| newer.replaces(older, repo, head));
    Ok(cited
        .iter()
        .filter(is_replaced)
        .map(|older| older.run_id)
        .collect())
}

impl CitedReceipt<'_> {
    fn replaces(&self, older: &Self, repo: &Repo, head: Id) -> bool {
        if self.timestamp <= older.timestamp {
            false
        } else if older.commits.is_empty() {
            self.is_later_form_of(older) && !self.misses_code_of(older, repo, head)
        } else {
            older.commits.is_subset(&self.commits)
        }
    }

    /// Git keeps no link from a commit to the one that amends it. They have a file in common, and
    /// their base, their subject or, for a branch, its name.
    fn is_later_form_of(&self, older: &Self) -> bool {
        let (new, old) = (&self.body, &older.body);
        let has_same_subject = old.commit.is_some() && new.subject == old.subject;
        let is_same_branch =
            new.spans_commits && self.branch.is_some() && self.branch == older.branch;
        let old_files = files_of(old);
        (new.base_tree == old.base_tree || has_same_subject || is_same_branch)
            && (old_files.is_empty() || !old_files.is_disjoint(&files_of(new)))
    }

    /// Whether `head` has the lines that the older change added to some file, and they are no part
    /// of this change.
    fn misses_code_of(&self, older: &Self, repo: &Repo, head: Id) -> bool {
        let [base, tree] = [&self.body.base_tree, &self.body.tree].map(|id| id.parse().ok());
        added_lines(&older.body.diff).iter().any(|(path, lines)| {
            let are_in = |tree: Option<Id>| {
                let text = tree.and_then(|tree| text_of(repo, tree, path));
                text.is_some_and(|text| lines.iter().all(|line| text.contains_str(line)))
            };
            are_in(Some(head)) && (are_in(base) || !are_in(tree))
        })
    }
}

fn files_of(receipt: &CommitReceipt) -> HashSet<&str> {
    let rows = receipt.rows.iter().map(|row| &row.span);
    let skips = receipt.skipped.iter().map(|skip| &skip.span);
    let code = rows.chain(skips).chain(&receipt.untested);
    code.map(|span| span.path.as_str()).collect()
}

/// Returns the lines that a patch adds, by their file.
fn added_lines(patch: &str) -> HashMap<&str, Vec<&str>> {
    let mut by_file: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut path = "";
    for line in patch.lines() {
        if let Some(next_path) = line.strip_prefix("+++ b/") {
            path = next_path;
        } else if let Some(added) = line.strip_prefix('+') {
            by_file.entry(path).or_default().push(added);
        }
    }
    by_file
}

/// The tree of work that was amended may be gone.
fn text_of(repo: &Repo, tree: Id, path: &str) -> Option<Vec<u8>> {
    let file = repo.file_id(tree, &RepoPath::new(path)).ok()??;
    repo.blob(file).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_added_line_goes_with_its_own_file() {
        let patch = "+early\n--- a/x\n+++ b/x\n-old\n+new\n same\n--- a/y\n+++ b/y\n+more\n";
        let wanted = [("", vec!["early"]), ("x", vec!["new"]), ("y", vec!["more"])];
        assert_eq!(added_lines(patch), HashMap::from(wanted));
    }
}
