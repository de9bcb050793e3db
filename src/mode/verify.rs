//! The gate: it cannot pass by doing nothing.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::audit::Selection;
use super::find::{Archive, looks_like_an_id};
use super::{Invocation, replay, short};
use crate::error::{ErrorKind, Result};
use crate::git::{Commit, Id};
use crate::grade::{FailureClass, Verdict};
use crate::grade::{ProofVerdict, SkipReason};
use crate::receipt::{
    Body, CommitReceipt, Problem, ProblemKind, Receipt, Summary, Verification, Waived,
    run_id_start, word,
};
use crate::settings::Grading;

#[derive(Debug, Default)]
pub struct Demands {
    /// Receipt ids and revisions.
    pub names: Vec<String>,
    pub range: Option<Selection>,
    pub requirements: Vec<String>,
    /// The text of a ticket.
    pub cited: Option<String>,
    pub max_age: Option<u64>,
    pub replay: bool,
}

struct Gate<'a> {
    invocation: &'a Invocation,
    demands: &'a Demands,
    archive: &'a Archive<'a>,
    /// The commits that `HEAD` reaches, by tree.
    history: OnceCell<HashMap<Id, Vec<Id>>>,
    checked: HashSet<&'a str>,
    answer: Verification,
}

/// Every receipt id in a text. One that was cut short counts too, so that it is reported and not passed over.
pub fn cited_ids(text: &str) -> Vec<String> {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?:witness-(?:commit|req|proof|audit)|arb-red)-(?:[\w.-]*?-)?(?:[0-9a-f]{32}|[0-9a-f]{12}(?:-?[0-9A-Za-z])*)",
        )
        .expect("a fixed pattern")
    });
    let mut seen = HashSet::new();
    ID.find_iter(text)
        .map(|found| found.as_str().to_owned())
        .filter(|id| seen.insert(id.clone()))
        .collect()
}

pub fn verify(invocation: &Invocation, demands: &Demands) -> Result<Verification> {
    let archive = Archive::open(invocation)?;
    let mut gate = Gate {
        invocation,
        demands,
        archive: &archive,
        history: OnceCell::new(),
        checked: HashSet::new(),
        answer: Verification::default(),
    };
    let mut commits = demands
        .range
        .as_ref()
        .map(|range| range.commits(invocation))
        .transpose()?
        .unwrap_or_default();
    if let Some(range) = demands.range.as_ref().filter(|_| commits.is_empty()) {
        gate.problem(
            ProblemKind::Empty,
            &range.range,
            "the range holds no commit",
        );
    }
    for name in &demands.names {
        match invocation.repo.resolve(name) {
            Ok(commit) if archive.named(name).is_empty() || !looks_like_an_id(name) => {
                commits.push(commit)
            }
            Err(error) if !looks_like_an_id(name) => return Err(error),
            _ => drop(gate.check_named(name)?),
        }
    }
    let mut cited = None;
    if let Some(text) = &demands.cited {
        let ids = cited_ids(text);
        if ids.is_empty() {
            gate.problem(ProblemKind::Empty, "--cited", "the text cites no receipt");
        }
        let is_whole = |id: &&String| {
            id.rsplit('-')
                .next()
                .is_some_and(|digits| digits.len() == 32)
        };
        for id in ids.iter().filter(|id| !is_whole(id)) {
            gate.problem(
                ProblemKind::Missing,
                id,
                "this id is cut short or damaged; cite all of it",
            );
        }
        cited = Some(
            ids.iter()
                .filter(is_whole)
                .filter_map(|id| gate.check_named(id).transpose())
                .collect::<Result<HashSet<_>>>()?,
        );
    }
    gate.check_commits(&commits, cited.as_ref())?;
    demands
        .requirements
        .iter()
        .try_for_each(|requirement| gate.check_requirement(requirement))?;
    if gate.checked.is_empty() && gate.answer.problems.is_empty() {
        gate.problem(
            ProblemKind::Empty,
            "verify",
            "name a receipt, a revision, --range, --req or --cited",
        );
    }
    Ok(Verification {
        ok: gate.answer.problems.is_empty(),
        checked: gate.checked.len(),
        ..gate.answer
    })
}

impl<'a> Gate<'a> {
    fn problem(&mut self, kind: ProblemKind, subject: &str, detail: impl Into<String>) {
        self.answer.problems.push(Problem {
            kind,
            subject: subject.to_owned(),
            detail: detail.into(),
        });
    }

    /// Gives the receipt's full id, if the name has one.
    fn check_named(&mut self, name: &str) -> Result<Option<&'a str>> {
        match self.archive.named(name)[..] {
            [only] => return self.check(only).map(|()| Some(&*only.run_id)),
            [] => self.problem(
                ProblemKind::Missing,
                name,
                "no such receipt is in the store or the notes",
            ),
            _ => self.problem(ProblemKind::Missing, name, "several receipts start so"),
        }
        Ok(None)
    }

    fn check_commits(&mut self, commits: &[Commit], cited: Option<&HashSet<&str>>) -> Result<()> {
        let mut spanned: HashMap<Id, Vec<&Summary>> = HashMap::new();
        for summary in self
            .archive
            .summaries
            .iter()
            .filter(|summary| summary.spans_commits && !commits.is_empty())
        {
            let (Some(tree), Some(base_tree)) = (&summary.tree, &summary.base_tree) else {
                continue;
            };
            if let Some((tip, Some(base))) = self.place_in_history(tree, base_tree, true)? {
                self.invocation
                    .repo
                    .commits_between(Some(base.id), tip.id)?
                    .iter()
                    .for_each(|commit| spanned.entry(commit.id).or_default().push(summary));
            }
        }
        for commit in commits {
            let all = [
                self.archive.of_change(commit),
                spanned.get(&commit.id).cloned().unwrap_or_default(),
            ]
            .concat();
            let is_cited = cited
                .is_none_or(|cited| all.iter().any(|summary| cited.contains(&*summary.run_id)));
            let newest = all
                .into_iter()
                .max_by_key(|summary| (summary.timestamp_utc.is_empty(), &summary.timestamp_utc));
            match newest.filter(|_| is_cited) {
                Some(newest) => self.check(newest)?,
                None => {
                    let lacks = if cited.is_some() {
                        "the text cites no receipt for"
                    } else {
                        "there is no receipt for"
                    };
                    self.problem(
                        ProblemKind::Missing,
                        &commit.id.to_string(),
                        format!(
                            "{lacks} \"{}\"; run `witness --commit {}`",
                            commit.subject(),
                            short(commit.id)
                        ),
                    );
                }
            }
        }
        Ok(())
    }

    fn check_requirement(&mut self, requirement: &str) -> Result<()> {
        // A damaged receipt may say anything, so it is known by its id and is never passed over.
        let start = run_id_start(&format!("req-{requirement}"));
        let is_damaged = |summary: &Summary| {
            summary
                .run_id
                .strip_prefix(&start)
                .is_some_and(|digits| digits.len() == 32)
                && self.archive.read(&summary.run_id).is_err()
        };
        let is_own = |summary: &&Summary| {
            summary.req_id.as_deref() == Some(requirement) || is_damaged(summary)
        };
        let own: Vec<&Summary> = self.archive.summaries.iter().filter(is_own).collect();
        // On old code, a test may fail for reasons that have nothing to do with its requirement.
        let is_telling = |summary: &&&Summary| match summary.failure_class.as_deref() {
            _ if is_damaged(summary) => true,
            Some("error") => summary.base_provenance.as_deref() != Some("reconstructed"),
            class => class != Some("not-applicable"),
        };
        match own.iter().find(is_telling) {
            Some(newest) => self.check(newest)?,
            None if own.is_empty() => self.problem(
                ProblemKind::Missing,
                requirement,
                format!("there is no receipt; run `witness --req {requirement}`"),
            ),
            None => self.problem(
                ProblemKind::NotPassing,
                requirement,
                "each of its receipts is not-applicable, or a weak red on a reconstructed base",
            ),
        }
        Ok(())
    }

    fn check(&mut self, summary: &'a Summary) -> Result<()> {
        let id = &*summary.run_id;
        if !self.checked.insert(id) {
            return Ok(());
        }
        let receipt = match self.archive.read(id) {
            Err(error) if error.kind == ErrorKind::BadReceipt => {
                self.problem(
                    ProblemKind::Tampered,
                    id,
                    error
                        .message
                        .trim_start_matches(id)
                        .trim_start_matches(": "),
                );
                return Ok(());
            }
            sealed => sealed?.receipt,
        };
        let place = match &receipt.body {
            Body::Commit(own) => {
                self.place_in_history(&own.tree, &own.base_tree, own.spans_commits)?
            }
            _ => None,
        };
        let found = [
            (
                ProblemKind::SettingsDiffer,
                settings_difference(&receipt, &self.invocation.settings.grading),
            ),
            (ProblemKind::NotPassing, shortfall(&receipt.body)),
            (
                ProblemKind::Stale,
                self.staleness(&receipt, place.is_some())?,
            ),
        ];
        let parsed_cleanly = found.iter().all(|(_, detail)| detail.is_none());
        found
            .into_iter()
            .filter_map(|(kind, detail)| Some((kind, detail?)))
            .for_each(|(kind, detail)| self.problem(kind, id, detail));
        if let Body::Commit(CommitReceipt { skipped, .. }) = &receipt.body {
            let waived = skipped
                .iter()
                .filter(|skip| skip.reason == SkipReason::Waived);
            self.answer.waivers.extend(waived.map(|skip| Waived {
                path: skip.span.path.clone(),
                note: skip.note.clone().unwrap_or_default(),
            }));
        }
        if self.demands.replay
            && parsed_cleanly
            && let Some(detail) = replay::difference(self.invocation, &receipt, place)?
        {
            self.problem(ProblemKind::ReplayDiffers, id, detail);
        }
        Ok(())
    }

    fn staleness(&self, receipt: &Receipt, is_in_history: bool) -> Result<Option<String>> {
        let age = receipt
            .timestamp_utc
            .parse::<jiff::Timestamp>()
            .map_or(f64::MAX, |made| {
                jiff::Timestamp::now().duration_since(made).as_secs_f64()
            });
        Ok(match &receipt.body {
            Body::Commit(_) if !is_in_history => Some(
                "it stands for no commit that HEAD reaches: that work was amended, rebased or never committed"
                    .to_owned(),
            ),
            Body::Proof(own) if self.invocation.repo.head()?.is_none_or(|head| head.tree != own.tree) => {
                Some("it proves another tree than HEAD's".to_owned())
            }
            _ => self
                .demands
                .max_age
                .filter(|&most| age > most as f64)
                .map(|most| format!("it is more than {most} s old")),
        })
    }

    /// A commit that `HEAD` reaches and that has this tree, with its parent or, for a span, the ancestor that has the
    /// base's tree.
    fn place_in_history(
        &self,
        tree: &str,
        base_tree: &str,
        is_span: bool,
    ) -> Result<Option<(Commit, Option<Commit>)>> {
        let repo = &self.invocation.repo;
        if self.history.get().is_none() {
            let _ = self.history.set(
                repo.head()?
                    .map(|head| repo.history_by_tree(head.id))
                    .transpose()?
                    .unwrap_or_default(),
            );
        }
        let with_tree = |tree: &str| {
            Id::from_hex(tree.as_bytes())
                .ok()
                .and_then(|tree| self.history.get()?.get(&tree))
                .into_iter()
                .flatten()
        };
        for &id in with_tree(tree) {
            let commit = repo.commit(id)?;
            match repo.first_parent(&commit) {
                Ok(parent)
                    if parent
                        .as_ref()
                        .map_or_else(|| repo.empty_tree(), |parent| parent.tree)
                        == base_tree =>
                {
                    return Ok(Some((commit, parent)));
                }
                _ => {}
            }
            for &base in with_tree(base_tree).filter(|_| is_span) {
                let base = repo.commit(base)?;
                if repo
                    .merge_base(&commit, &base)
                    .is_ok_and(|fork| fork.id == base.id)
                {
                    return Ok(Some((commit, Some(base))));
                }
            }
        }
        Ok(None)
    }
}

fn settings_difference(receipt: &Receipt, own: &Grading) -> Option<String> {
    let theirs = &receipt.settings;
    let as_set = |globs: &[String]| globs.iter().cloned().collect::<HashSet<_>>();
    let differences = [
        ("exclude", as_set(&theirs.exclude) != as_set(&own.exclude)),
        ("suites", theirs.suites != own.suites),
        ("--classic", theirs.classic != own.classic),
        ("--count-crashes", theirs.count_crashes != own.count_crashes),
        ("--allow-red", theirs.allow_red != own.allow_red),
        ("--tests", theirs.tests != own.tests),
        ("--tests-from", theirs.tests_from != own.tests_from),
    ];
    let names: Vec<&str> = differences
        .into_iter()
        .filter(|(_, differs)| *differs)
        .map(|(name, _)| name)
        .collect();
    match &receipt.body {
        _ if !theirs.only.is_empty() => Some("it was made with --only".to_owned()),
        Body::Proof(proofs) if proofs.partial => {
            Some("it does not prove all of the commit's own entries".to_owned())
        }
        _ => (!names.is_empty()).then(|| {
            format!(
                "its {} setting is not this gate's; witness it again, or give verify the same",
                names.join(", ")
            )
        }),
    }
}

/// Why a receipt does not pass, if it does not.
fn shortfall(body: &Body) -> Option<String> {
    match body {
        Body::Commit(own) if own.verdict == Verdict::NoProductionHunks => {
            own.blind_to.first().cloned()
        }
        Body::Commit(own) => (own.verdict != Verdict::Driven)
            .then(|| format!("{}: {}", word(own.verdict), own.detail)),
        Body::Red(own) => matches!(
            own.failure_class,
            FailureClass::None | FailureClass::NotApplicable
        )
        .then(|| format!("{}: {}", word(own.failure_class), own.detail)),
        Body::Proof(own) => (own.verdict != ProofVerdict::Proved)
            .then(|| "not every entry is red-proofed".to_owned()),
        Body::Audit(own) => Some(format!(
            "an audit's receipt only lists others; use `witness verify --range {}`",
            own.range
        )),
    }
}
