//! Finds the cited receipts that a newer one has replaced, as where a ticket goes from red to green.

use std::collections::HashSet;

use super::history::HeadHistory;
use crate::error::Result;
use crate::git::Id;
use crate::mode::stored::Archive;
use crate::receipt::{Body, CommitReceipt};

struct CitedReceipt<'a> {
    run_id: &'a str,
    timestamp: String,
    branch: Option<String>,
    body: CommitReceipt,
    /// It stands for these commits. There are none if its work was amended or never committed.
    commits: HashSet<Id>,
}

/// A receipt that cannot be read replaces none, and none replaces it.
pub fn superseded<'a>(
    run_ids: &[&'a str],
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
    let is_replaced = |older: &&CitedReceipt| cited.iter().any(|newer| newer.replaces(older));
    Ok(cited
        .iter()
        .filter(is_replaced)
        .map(|older| older.run_id)
        .collect())
}

impl CitedReceipt<'_> {
    fn replaces(&self, older: &Self) -> bool {
        if self.timestamp <= older.timestamp {
            false
        } else if older.commits.is_empty() {
            self.is_later_form_of(older)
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
}

fn files_of(receipt: &CommitReceipt) -> HashSet<&str> {
    let rows = receipt.rows.iter().map(|row| &row.span);
    let skips = receipt.skipped.iter().map(|skip| &skip.span);
    let code = rows
        .chain(skips)
        .chain(&receipt.untested)
        .map(|span| &span.path);
    code.chain(&receipt.test_modules)
        .map(String::as_str)
        .collect()
}
