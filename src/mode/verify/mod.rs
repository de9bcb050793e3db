//! The gate: it finds a receipt for each thing that is demanded, and checks it. It cannot pass by
//! doing nothing.

mod checks;
mod cited;
mod history;
mod inspector;
mod rebased;
mod replay;
mod superseded;

use std::collections::{HashMap, HashSet};

use super::invocation::Invocation;
use super::selection::Selection;
use super::stored::{Archive, looks_like_an_id};
use crate::error::Result;
use crate::git::{Commit, Id};
use crate::receipt::{Body, ProblemKind, Summary, Verification, run_id_start, short};
use cited::{RANDOM_DIGITS, cited_ids, is_whole_id};
use history::{Extent, HeadHistory, PlaceInHistory};
use inspector::Inspector;
use superseded::superseded;

#[derive(Debug, Default)]
pub struct Demands {
    /// These are receipt ids and revisions.
    pub names: Vec<String>,
    pub range: Option<Selection>,
    pub requirements: Vec<String>,
    /// This is the text of a ticket.
    pub cited: Option<String>,
    /// This is in seconds.
    pub max_age: Option<u64>,
    pub replay: bool,
}

pub fn verify(invocation: &Invocation, demands: &Demands) -> Result<Verification> {
    let archive = &Archive::open(invocation)?;
    let history = &HeadHistory::new(invocation);
    let mut gate = Gate {
        invocation,
        archive,
        history,
        inspector: Inspector::new(
            invocation,
            archive,
            history,
            demands.max_age,
            demands.replay,
        ),
    };

    let mut commits = match &demands.range {
        Some(selection) => gate.commits_in(selection)?,
        None => Vec::new(),
    };
    for name in &demands.names {
        if let Some(commit) = gate.commit_named(name)? {
            commits.push(commit);
        } else if let Some(run_id) = gate.receipt_named(name) {
            gate.inspector.check(run_id)?;
        }
    }
    let cited = match &demands.cited {
        Some(text) => Some(gate.check_cited(text)?),
        None => None,
    };
    gate.check_commits(&commits, cited.as_ref())?;
    for requirement in &demands.requirements {
        gate.check_requirement(requirement)?;
    }
    Ok(gate.inspector.finish())
}

/// Finds the receipt that answers each demand, and hands it to the inspector.
struct Gate<'a> {
    invocation: &'a Invocation,
    archive: &'a Archive<'a>,
    history: &'a HeadHistory<'a>,
    inspector: Inspector<'a>,
}

impl<'a> Gate<'a> {
    fn commits_in(&mut self, selection: &Selection) -> Result<Vec<Commit>> {
        let commits = selection.commits(self.invocation)?;
        if commits.is_empty() {
            let detail = "the range holds no commit";
            self.inspector
                .report(ProblemKind::Empty, &selection.range, detail);
        }
        Ok(commits)
    }

    /// Returns `None` if the name is to be taken for a receipt's id.
    fn commit_named(&self, name: &str) -> Result<Option<Commit>> {
        let resolved = self.invocation.repo.resolve(name);
        if !looks_like_an_id(name) {
            resolved.map(Some)
        } else if self.archive.named(name).is_empty() {
            // A branch may have a name that looks like an id.
            Ok(resolved.ok())
        } else {
            Ok(None)
        }
    }

    /// Returns the receipt's full id, if the name is that of just one.
    fn receipt_named(&mut self, name: &str) -> Option<&'a str> {
        let detail = match self.archive.named(name)[..] {
            [only] => return Some(&only.run_id),
            [] => {
                "no such receipt is in the store or the notes; \
                 `witness publish` shares one from the clone that made it"
            }
            _ => "several receipts start so",
        };
        self.inspector.report(ProblemKind::Missing, name, detail);
        None
    }

    /// Checks each receipt that a ticket cites and no later one there replaces. Returns the ids of
    /// all that were found.
    fn check_cited(&mut self, text: &str) -> Result<HashSet<&'a str>> {
        let ids = cited_ids(text);
        if ids.is_empty() {
            let detail = "the text cites no receipt";
            self.inspector.report(ProblemKind::Empty, "--cited", detail);
        }
        let (whole, damaged): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| is_whole_id(id));
        for id in &damaged {
            let detail = "this id is cut short or damaged; cite all of it";
            self.inspector.report(ProblemKind::Missing, id, detail);
        }
        let found = Vec::from_iter(whole.iter().filter_map(|id| self.receipt_named(id)));
        let replaced = superseded(&found, &self.invocation.repo, self.archive, self.history)?;
        for run_id in found.iter().filter(|run_id| !replaced.contains(*run_id)) {
            self.inspector.check(run_id)?;
        }
        Ok(HashSet::from_iter(found))
    }

    /// Checks the newest receipt of each commit. With a ticket, that must cite one of the commit's.
    fn check_commits(&mut self, commits: &[Commit], cited: Option<&HashSet<&str>>) -> Result<()> {
        if commits.is_empty() {
            return Ok(());
        }
        let spanning = self.spanning_receipts()?;
        for commit in commits {
            let mut receipts = self.archive.of_change(commit);
            receipts.extend(spanning.get(&commit.id).into_iter().flatten());
            if let Some(cited) = cited
                && !receipts
                    .iter()
                    .any(|summary| cited.contains(&*summary.run_id))
            {
                self.report_missing(commit, "the text cites no receipt for");
            } else if let Some(newest) = newest(&receipts) {
                self.inspector.check(&newest.run_id)?;
            } else {
                self.report_missing(commit, "there is no receipt for");
            }
        }
        Ok(())
    }

    fn report_missing(&mut self, commit: &Commit, lack: &str) {
        let command = self
            .invocation
            .command(&["--commit".to_owned(), short(commit.id)]);
        let detail = format!("{lack} \"{}\"; run `{command}`", commit.subject());
        self.inspector
            .report(ProblemKind::Missing, &commit.id.to_string(), detail);
    }

    /// Returns the receipts that were made with `--base`, under each commit that they span.
    fn spanning_receipts(&self) -> Result<HashMap<Id, Vec<&'a Summary>>> {
        let mut by_commit: HashMap<Id, Vec<&Summary>> = HashMap::new();
        for summary in &self.archive.summaries {
            if summary.spans_commits
                && let Some(place) = self.place_of_branch(summary)?
                && place.base.is_some()
            {
                for commit in self.history.commits_at(&place)? {
                    by_commit.entry(commit).or_default().push(summary);
                }
            }
        }
        Ok(by_commit)
    }

    /// A damaged receipt is placed by the trees that it claims, so that it is not passed over.
    fn place_of_branch(&self, summary: &Summary) -> Result<Option<PlaceInHistory>> {
        let body = self
            .archive
            .read(&summary.run_id)
            .map(|sealed| sealed.receipt.body);
        match (body, &summary.tree, &summary.base_tree) {
            (Ok(Body::Commit(body)), ..) => self.history.place_of(&body),
            (_, Some(tree), Some(base_tree)) => self.history.locate(tree, base_tree, Extent::Span),
            _ => Ok(None),
        }
    }

    /// Checks the newest receipt that says something about this requirement.
    fn check_requirement(&mut self, requirement: &str) -> Result<()> {
        let id_start = run_id_start(&format!("req-{requirement}"));
        let mut has_receipts = false;
        for summary in &self.archive.summaries {
            let is_own = summary.req_id.as_deref() == Some(requirement);
            // A damaged receipt may say anything, so it is known by its id and never passed over.
            let digits = summary.run_id.strip_prefix(&id_start);
            let is_damaged = digits.is_some_and(|digits| digits.len() == RANDOM_DIGITS)
                && self.archive.read(&summary.run_id).is_err();
            if is_damaged || (is_own && says_something(summary)) {
                return self.inspector.check(&summary.run_id);
            }
            has_receipts = has_receipts || is_own;
        }

        if has_receipts {
            let detail =
                "each of its receipts is not-applicable, or a weak red on a reconstructed base";
            self.inspector
                .report(ProblemKind::NotPassing, requirement, detail);
        } else {
            let command = self
                .invocation
                .command(&["--req".to_owned(), requirement.to_owned()]);
            let detail = format!("there is no receipt; run `{command}`");
            self.inspector
                .report(ProblemKind::Missing, requirement, detail);
        }
        Ok(())
    }
}

/// A receipt that cannot be read has no time. It counts as the newest, so it is never passed over.
fn newest<'a>(receipts: &[&'a Summary]) -> Option<&'a Summary> {
    let receipts = receipts.iter().copied();
    receipts.max_by_key(|summary| (summary.timestamp_utc.is_empty(), &summary.timestamp_utc))
}

/// Whether the receipt of a requirement speaks for it or against it.
fn says_something(summary: &Summary) -> bool {
    match summary.failure_class.as_deref() {
        Some("not-applicable") => false,
        // On old code, a test may fail for reasons that have nothing to do with its requirement.
        Some("error") => summary.base_provenance.as_deref() != Some("reconstructed"),
        _ => true,
    }
}
