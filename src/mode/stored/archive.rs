//! Every receipt that can be had here, whether the store or a git note holds it.

use std::collections::{HashMap, HashSet};

use crate::error::{Error, ErrorKind, Result};
use crate::git::Commit;
use crate::mode::invocation::Invocation;
use crate::receipt::{Sealed, Summary, short};

/// The id of a commit's receipt is this, the start of the commit's id, and digits of its own.
pub const COMMIT_PREFIX: &str = "witness-commit-";

/// gzkit's id for a receipt starts with this, and ends in the same 32 digits as ours.
pub const GZKIT_PREFIX: &str = "arb-red-";

pub fn looks_like_an_id(name: &str) -> bool {
    name.starts_with("witness-") || name.starts_with(GZKIT_PREFIX)
}

pub struct Archive<'a> {
    invocation: &'a Invocation,
    /// The newest comes first.
    pub summaries: Vec<Summary>,
    /// This has the text of each receipt that only a note holds, by its id.
    only_in_notes: HashMap<String, Vec<u8>>,
    /// This says where in `summaries` the commit receipts of a tree are. One that cannot be read is
    /// filed under the short commit id in its own id.
    by_tree: HashMap<String, Vec<usize>>,
}

impl<'a> Archive<'a> {
    pub fn open(invocation: &'a Invocation) -> Result<Self> {
        Self::open_part(invocation, |_| true)
    }

    /// Holds only the receipts whose ids are wanted, which spares reading the rest.
    pub fn open_part(invocation: &'a Invocation, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let mut stored = invocation.store.run_ids()?;
        stored.retain(|run_id| is_wanted(run_id));
        let mut summaries = invocation.store.summaries(stored.clone());
        let stored: HashSet<String> = stored.into_iter().collect();

        let mut only_in_notes = HashMap::new();
        let notes = invocation.repo.notes()?;
        for line in notes
            .iter()
            .flat_map(|note| note.split(|&byte| byte == b'\n'))
        {
            let Ok(summary) = serde_json::from_slice::<Summary>(line) else {
                continue;
            };
            if !is_wanted(&summary.run_id) || stored.contains(&summary.run_id) {
                continue;
            }
            let earlier_copy = only_in_notes.insert(summary.run_id.clone(), line.to_vec());
            if earlier_copy.is_none() {
                summaries.push(summary);
            }
        }

        Summary::sort(&mut summaries);
        Ok(Self {
            invocation,
            by_tree: index_by_tree(&summaries),
            summaries,
            only_in_notes,
        })
    }

    /// Fails with `bad-receipt` if the receipt was changed.
    pub fn read(&self, run_id: &str) -> Result<Sealed> {
        let text = match self.only_in_notes.get(run_id) {
            Some(text) => text.clone(),
            None => self.invocation.store.text(run_id)?.unwrap_or_default(),
        };
        let sealed = Sealed::open(&text, run_id)?;
        if sealed.receipt.run_id != run_id {
            return Err(Error::new(
                ErrorKind::BadReceipt,
                format!("{run_id}: the file holds another receipt"),
                "witness it again",
            ));
        }
        Ok(sealed)
    }

    /// Returns the receipts of the change that this commit makes, whatever commit they were made
    /// on. Those that cannot be read come first, and then the newest.
    pub fn of_change(&self, commit: &Commit) -> Vec<&Summary> {
        let base_tree = self.invocation.parent_tree(commit).ok();
        let base_tree = base_tree.map(|tree| tree.to_string());
        let commit_id = Some(commit.id.to_string());

        let mut found = self.filed_under(&short(commit.id));
        for summary in self.filed_under(&commit.tree.to_string()) {
            let is_of_this_commit = summary.commit == commit_id && !summary.spans_commits;
            if is_of_this_commit || summary.base_tree == base_tree {
                found.push(summary);
            }
        }
        found
    }

    fn filed_under(&self, key: &str) -> Vec<&Summary> {
        let places = self.by_tree.get(key).into_iter().flatten();
        places.map(|&place| &self.summaries[place]).collect()
    }

    /// Returns the receipts whose id is this or starts with it. It may be gzkit's form of the id.
    pub fn named(&self, name: &str) -> Vec<&Summary> {
        // Every id starts with `witness`, but that alone names none of them.
        if !name.contains('-') {
            return Vec::new();
        }
        let start = match name.strip_prefix(GZKIT_PREFIX) {
            Some(rest) if rest.starts_with("commit-") => format!("witness-{rest}"),
            Some(rest) => format!("witness-req-{rest}"),
            None => name.to_owned(),
        };
        self.summaries
            .iter()
            .filter(|summary| summary.run_id.starts_with(&start))
            .collect()
    }
}

fn index_by_tree(summaries: &[Summary]) -> HashMap<String, Vec<usize>> {
    let mut by_tree: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, summary) in summaries.iter().enumerate() {
        if let Some(after_prefix) = summary.run_id.strip_prefix(COMMIT_PREFIX) {
            let key = summary.tree.clone().unwrap_or_else(|| short(after_prefix));
            by_tree.entry(key).or_default().push(place);
        }
    }
    by_tree
}
