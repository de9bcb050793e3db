//! Witnesses one change: a commit, a branch, the index or the working tree.

use std::collections::{BTreeMap, BTreeSet};

use super::{Invocation, ModeResult, short};
use crate::change::{Change, Trailers};
use crate::engine::{Engine, RunContext};
use crate::error::{Error, ErrorKind, Result};
use crate::git::{Commit, Id};
use crate::grade::SkipReason;
use crate::grade::{self, Rules, RunStatus, Tally, Unit, Verdict};
use crate::mutant;
use crate::receipt::{
    BaselineRun, Body, CommitReceipt, ParentRun, Plan, PlannedHunk, Sealed, Skipped,
};
use crate::sweep::{self, Sweep, SweepResult};

/// The commit's own patch is kept in the receipt, for reports, up to this size.
const LARGEST_DIFF: usize = 512 << 10;

/// The two trees to compare, and where they came from.
pub struct Comparison {
    pub commit: Option<Commit>,
    pub base: Option<Commit>,
    pub tree: Id,
    pub spans_commits: bool,
    trailers: Trailers,
}

impl Comparison {
    pub fn commit(invocation: &Invocation, commit: Commit) -> Result<Self> {
        let (base, trailers) = (
            invocation.repo.first_parent(&commit)?,
            Trailers::read([&*commit.message]),
        );
        Ok(Self {
            tree: commit.tree,
            commit: Some(commit),
            base,
            spans_commits: false,
            trailers,
        })
    }

    /// The index or the working tree, given as `tree`, against `HEAD`.
    pub fn uncommitted(invocation: &Invocation, tree: Id) -> Result<Self> {
        Ok(Self {
            commit: None,
            base: invocation.repo.head()?,
            tree,
            spans_commits: false,
            trailers: Trailers::default(),
        })
    }

    /// This change together with the commits since it left `base`.
    pub fn since(self, invocation: &Invocation, base: &Commit) -> Result<Self> {
        let tip = self.commit.as_ref().or(self.base.as_ref());
        let tip = tip.ok_or_else(|| {
            Error::new(
                ErrorKind::BadRevision,
                "there is no commit yet to compare with --base",
                "leave out --base",
            )
        })?;
        let fork = invocation.repo.merge_base(tip, base)?;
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
            base: Some(fork),
            spans_commits: true,
            trailers: Trailers::read(spanned.iter().map(|commit| &*commit.message)),
            ..self
        })
    }

    fn base_tree(&self, invocation: &Invocation) -> Id {
        self.base
            .as_ref()
            .map_or_else(|| invocation.repo.empty_tree(), |base| base.tree)
    }

    fn head(&self) -> Option<Id> {
        self.commit
            .as_ref()
            .or(self.base.as_ref())
            .map(|commit| commit.id)
    }

    fn change(&self, invocation: &Invocation) -> Result<Change> {
        let (old, new) = (
            invocation.project(self.base_tree(invocation))?,
            invocation.project(self.tree)?,
        );
        let Some(revision) = &invocation.settings.grading.tests_from else {
            return Change::new(old, new, &self.trailers, &invocation.settings);
        };
        let later = invocation.project(invocation.repo.resolve(revision)?.tree)?;
        Change::with_later_tests(old, new, &later, &self.trailers, &invocation.settings)
    }
}

pub fn plan(invocation: &Invocation, subject: &Comparison) -> Result<Plan> {
    let change = subject.change(invocation)?;
    let spans = change
        .hunks
        .keys()
        .filter(|&hunk| change.hunks[hunk].is_witnessed())
        .map(|hunk| sweep::hunk_span(&change, hunk));
    Ok(Plan {
        commit: subject.commit.as_ref().map(|commit| commit.id.to_string()),
        base: subject.base.as_ref().map(|base| base.id.to_string()),
        tree: subject.tree.to_string(),
        test_modules: test_modules(&change),
        hunks: spans
            .map(|span| PlannedHunk {
                label: span.label(),
                span,
            })
            .collect(),
        skipped: skipped_unrun(&change),
        blind_to: blind_to(&change, &[]),
    })
}

pub fn witness(invocation: &Invocation, subject: &Comparison) -> Result<Sealed> {
    let change = subject.change(invocation)?;
    let id = short(
        subject
            .commit
            .as_ref()
            .map_or(subject.tree, |commit| commit.id),
    );
    invocation.record(&format!("commit-{id}"), subject.head(), |work| {
        experiment(invocation, subject, &change, work)
    })
}

fn experiment(
    invocation: &Invocation,
    subject: &Comparison,
    change: &Change,
    work: &RunContext,
) -> Result<ModeResult> {
    let mut parts: Vec<(String, SweepResult)> = Vec::new();
    for (language, hunks) in change.witnessed() {
        let sweep = Sweep {
            context: work,
            change,
            language,
            hunks: &hunks,
            rules: Rules::of(&work.settings.grading),
            open_executor: &|plan| Ok(Box::new(Engine::open(work, &change.new, language, plan)?)),
        };
        parts.push((
            change.new.language(language).about().name.to_owned(),
            sweep.run()?,
        ));
    }
    let swept = || parts.iter().map(|(_, swept)| swept);
    let mut rows: Vec<_> = swept().flat_map(|swept| swept.rows.clone()).collect();
    rows.sort_by(|a, b| (&a.span, a.unit).cmp(&(&b.span, b.unit)));
    let mut skipped: Vec<_> = skipped_unrun(change)
        .into_iter()
        .chain(swept().flat_map(|swept| swept.skipped.clone()))
        .collect();
    skipped.sort_by(|a, b| a.span.cmp(&b.span));

    let tally = Tally {
        rows: rows.iter().map(|row| (row.unit, row.outcome)).collect(),
        lacks_tests: swept().any(|swept| !swept.untested.is_empty()),
        lacks_baseline: swept().any(|swept| swept.baseline.status > RunStatus::Green),
        has_unbuilt_code: skipped
            .iter()
            .any(|skip| skip.reason == SkipReason::NotBuilt),
    };
    let verdict = tally.verdict();
    let receipt = CommitReceipt {
        commit: subject.commit.as_ref().map(|commit| commit.id.to_string()),
        base: subject.base.as_ref().map(|base| base.id.to_string()),
        tree: subject.tree.to_string(),
        base_tree: subject.base_tree(invocation).to_string(),
        spans_commits: subject.spans_commits,
        subject: subject
            .commit
            .as_ref()
            .map_or("uncommitted work", Commit::subject)
            .to_owned(),
        verdict,
        detail: detail(verdict, &tally, &parts, skipped.len()),
        test_modules: test_modules(change),
        baseline: BaselineRun {
            status: swept()
                .map(|swept| swept.baseline.status)
                .max()
                .unwrap_or_default(),
            tests: swept().map(|swept| swept.baseline.tests_run).sum(),
            set_aside: swept()
                .flat_map(|swept| &swept.baseline.set_aside)
                .map(ToString::to_string)
                .collect(),
        },
        parent_run: ParentRun {
            status: swept().map(|swept| swept.parent).max().unwrap_or_default(),
        },
        blind_to: blind_to(change, &skipped),
        untested: swept().flat_map(|swept| swept.untested.clone()).collect(),
        notes: work
            .logs
            .remarks()
            .into_iter()
            .chain(uncommitted_note(invocation, subject, change)?)
            .collect(),
        diff: whole_diff(change),
        rows,
        skipped,
    };
    let versions: BTreeMap<_, _> = swept().flat_map(|swept| swept.versions.clone()).collect();
    Ok(ModeResult {
        body: Body::Commit(receipt),
        exit_status: verdict.exit_status(invocation.settings.strict),
        versions,
    })
}

fn detail(
    verdict: Verdict,
    tally: &Tally,
    parts: &[(String, SweepResult)],
    skips: usize,
) -> String {
    let count = |wanted: grade::Outcome| {
        tally
            .rows
            .iter()
            .filter(|(unit, outcome)| *outcome == wanted && *unit != Unit::Declaration)
            .count()
    };
    let (killed, survived, unsure) = (
        count(grade::Outcome::Killed),
        count(grade::Outcome::Survived),
        count(grade::Outcome::Inconclusive),
    );
    let total = killed + survived + unsure;
    let mutants = if total == 1 { "mutant" } else { "mutants" };
    let no_baseline = parts
        .iter()
        .filter(|(_, swept)| swept.baseline.status > RunStatus::Green);
    let no_baseline = no_baseline.map(|(name, swept)| {
        format!(
            "the commit's {name} tests are not green: {}",
            swept.baseline.detail
        )
    });
    let no_tests = parts.iter().filter(|(_, swept)| !swept.untested.is_empty());
    let no_tests = no_tests.map(|(name, _)| {
        format!("the commit changes {name} code and touches no {name} test module")
    });
    let own = match verdict {
        Verdict::NoProductionHunks if skips == 0 => {
            Some("no production code that witness can test changed".to_owned())
        }
        Verdict::NoProductionHunks => {
            Some("every change to production code was skipped".to_owned())
        }
        Verdict::Driven => Some(format!(
            "the commit's tests killed {killed} of {total} {mutants}"
        )),
        Verdict::Undriven => Some(format!(
            "{survived} of {total} {mutants} survived the commit's tests"
        )),
        Verdict::Inconclusive if unsure > 0 => {
            Some(format!("{unsure} of {total} {mutants} could not be graded"))
        }
        Verdict::Inconclusive if tally.lacks_baseline => None,
        Verdict::Inconclusive if tally.rows.is_empty() => {
            Some("the changed code is not built on this machine".to_owned())
        }
        Verdict::Inconclusive => {
            Some("the change holds only declarations, so nothing could be graded".to_owned())
        }
        Verdict::NoTests => None,
    };
    own.into_iter()
        .chain(no_tests)
        .chain(no_baseline)
        .collect::<Vec<_>>()
        .join("; ")
}

fn test_modules(change: &Change) -> Vec<String> {
    change
        .tests
        .values()
        .flat_map(|tests| &tests.modules)
        .map(ToString::to_string)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn skipped_unrun(change: &Change) -> Vec<Skipped> {
    let wanted = change
        .hunks
        .iter_enumerated()
        .filter(|(_, hunk)| hunk.is_wanted);
    wanted
        .filter_map(|(index, hunk)| {
            Some(sweep::skipped(
                sweep::hunk_span(change, index),
                hunk.skip.as_ref()?,
            ))
        })
        .collect()
}

fn blind_to(change: &Change, skipped: &[Skipped]) -> Vec<String> {
    let unbuilt: BTreeSet<&str> = skipped
        .iter()
        .filter(|skip| skip.reason == SkipReason::NotBuilt)
        .map(|skip| &*skip.span.path)
        .collect();
    let unbuilt = unbuilt
        .into_iter()
        .map(|path| format!("{path} has changes that are not built or run on this machine"));
    unbuilt
        .chain(
            change
                .unknown
                .iter()
                .map(|path| format!("{path} changed, and no test suite is set up for it")),
        )
        .collect()
}

fn whole_diff(change: &Change) -> String {
    let mut diff = String::new();
    for file in &change.files {
        diff += &mutant::patch(
            &file.path,
            (!file.is_new()).then(|| file.old.text()),
            (!file.is_removed).then(|| file.new.text()),
        );
        if diff.len() > LARGEST_DIFF {
            return String::new();
        }
    }
    diff
}

fn uncommitted_note(
    invocation: &Invocation,
    subject: &Comparison,
    change: &Change,
) -> Result<Option<String>> {
    let head = invocation.repo.head()?.map(|head| head.id);
    if subject
        .commit
        .as_ref()
        .is_none_or(|commit| Some(commit.id) != head)
    {
        return Ok(None);
    }
    for path in invocation.uncommitted_paths() {
        if change.new.counts_as_code(path)? {
            return Ok(Some(format!(
                "{path} has uncommitted changes, which were not witnessed; `witness --uncommitted` does that"
            )));
        }
    }
    Ok(None)
}
