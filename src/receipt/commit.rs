//! The receipt of one commit or change.

use super::branch::{ChangedPath, SpannedCommits};
use super::difference::{Difference, Searched};
use super::left_out::LeftOut;
use crate::mutant::AddedLines;
use crate::settings::FailOn;
use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grade::{Cause, Evidence, Outcome, PolicyFacts, RunStatus, SkipReason, Unit, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CommitReceipt {
    /// Null for uncommitted work.
    pub commit: Option<String>,
    /// Null for a root commit.
    pub base: Option<String>,
    pub tree: String,
    pub base_tree: String,
    /// Whether `--base` made one change of several commits.
    pub spans_commits: bool,
    /// The commits that `--base` or a merge takes in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spanned: Option<SpannedCommits>,
    /// With `--base`, every changed path. A squash or rebase of the branch is known by them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_paths: Vec<ChangedPath>,
    /// The first line of the commit's message.
    pub subject: String,
    pub verdict: Verdict,
    pub detail: String,
    /// Those of the conditions in `fail_on` that hold. Receipts before version 0.4 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_on: Option<Vec<FailOn>>,
    pub test_modules: Vec<String>,
    pub baseline: BaselineRun,
    pub parent_run: ParentRun,
    /// In order of path and line.
    pub rows: Vec<Row>,
    pub skipped: Vec<Skipped>,
    /// The hunks for whose language the commit touches no test module.
    pub untested: Vec<Span>,
    /// Sentences that name changed code which the verdict does not cover.
    pub blind_to: Vec<String>,
    #[serde(flatten)]
    pub left_out: LeftOut,
    /// Remarks for the reader that are no part of the verdict.
    pub notes: Vec<String>,
    /// The command that witnesses this change again. For `HEAD` it takes in later work too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// The command that prints the suggested tests, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggest: Option<String>,
    /// The change to production files, as a patch. Empty where that would be very large.
    pub diff: String,
}

impl CommitReceipt {
    pub fn survivors(&self) -> impl Iterator<Item = &Row> {
        self.rows
            .iter()
            .filter(|row| row.outcome == Outcome::Survived)
    }

    /// Returns one patch with each suggested test, which is empty if there is none.
    pub fn suggested_patch(&self) -> String {
        let mut added = AddedLines::default();
        let differences = self.survivors().filter_map(|row| row.difference.as_ref());
        differences
            .flat_map(|one| &one.patch)
            .for_each(|patch| added.merge(patch));
        added.patch()
    }

    pub fn waivers(&self) -> impl Iterator<Item = &Skipped> {
        self.skipped
            .iter()
            .filter(|skip| skip.reason == SkipReason::Waived)
    }

    pub fn has_spent_its_budget(&self) -> bool {
        self.rows.iter().any(|row| row.cause == Some(Cause::Budget))
    }

    /// Returns somewhere for a tool to point at, where a result has no place of its own.
    pub fn first_place(&self) -> Option<Span> {
        let rows = self.rows.iter().map(|row| &row.span);
        let first = rows.chain(&self.untested).next().cloned();
        let in_tests = self.test_modules.first().map(|path| Span::top_of(path));
        let skipped = self.skipped.first().map(|skip| skip.span.clone());
        first.or(in_tests).or(skipped)
    }

    pub fn policy_facts(&self) -> PolicyFacts {
        PolicyFacts {
            verdict: self.verdict,
            baseline: self.baseline.status,
            lacks_tests: !self.untested.is_empty(),
            has_shown_survivor: self.survivors().any(Row::is_shown),
            causes: self.rows.iter().filter_map(|row| row.cause).collect(),
            has_waiver: self.waivers().next().is_some(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct BaselineRun {
    pub status: RunStatus,
    /// How many ran.
    pub tests: usize,
    pub set_aside: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ParentRun {
    pub status: RunStatus,
}

/// Lines of the commit's text, from 1, both ends included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub path: String,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn top_of(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            start: 1,
            end: 1,
        }
    }

    /// Returns `path:start-end`, even for a single line.
    pub fn label(&self) -> String {
        format!("{}:{}-{}", self.path, self.start, self.end)
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.path == other.path && self.start <= other.start && other.end <= self.end
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    #[serde(flatten)]
    pub span: Span,
    pub label: String,
    pub unit: Unit,
    pub outcome: Outcome,
    pub reason: String,
    /// For the row of a piece, what was done to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edit: Option<RowEdit>,
    /// The function that holds the lines.
    pub function: Option<String>,
    pub evidence: Option<Evidence>,
    pub killed_by: Vec<String>,
    /// For a kill, how many pieces it accounts for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<NonZeroUsize>,
    /// For a survivor, whether any of the tests that it faced runs its lines.
    pub reached: Option<bool>,
    /// For a survivor that no test reaches, the tests that are known to come closest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closest_tests: Vec<String>,
    /// For a survivor, an input that tells it from the commit. Finding none proves nothing.
    /// Receipts before version 0.4 lack it.
    #[serde(default)]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// For a survivor, how far the search for that went.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub searched: Option<Searched>,
    pub cause: Option<Cause>,
    /// For a survivor, the test module to add a test to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_file: Option<String>,
    /// For a row that needs attention, what became of it, as the text report says that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headline: Option<String>,
    /// What else the text report says of such a row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
    /// What the deciding test or the compiler said.
    pub message: String,
    /// For a group, the hunks that were reverted together.
    pub members: Vec<Span>,
    /// The mutant, as a patch that `git apply` takes on the commit.
    pub diff: String,
    /// Relative to the store.
    pub log: String,
}

impl Row {
    /// Whether it is a survivor that no test reaches, or that has a difference.
    pub fn is_shown(&self) -> bool {
        self.reached == Some(false) || self.difference.is_some()
    }

    /// Whether it is killed, or outside the verdict.
    pub fn is_settled(&self) -> bool {
        self.outcome == Outcome::Killed || self.unit == Unit::Declaration
    }

    /// Whether it should have had a grade, and got none.
    pub fn is_ungraded(&self) -> bool {
        self.outcome == Outcome::Inconclusive && !self.is_settled()
    }
}

/// What was done to a piece. For the last five, which no test reaches, the mutant is a line that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RowEdit {
    Removed,
    OldText,
    Restored,
    MovedBack,
    NearMiss,
    FunctionNotCalled,
    ConditionNeverTrue,
    BranchNotTaken,
    ErrorNotProvoked,
    StatementNotRun,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    #[serde(flatten)]
    pub span: Span,
    pub reason: SkipReason,
    /// For a waiver, why.
    pub note: Option<String>,
}

/// What `--dry-run` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "schema", rename = "witness.plan.v1")]
pub struct Plan {
    pub commit: Option<String>,
    pub base: Option<String>,
    pub tree: String,
    pub test_modules: Vec<String>,
    pub hunks: Vec<PlannedHunk>,
    pub skipped: Vec<Skipped>,
    pub blind_to: Vec<String>,
    #[serde(flatten)]
    pub left_out: LeftOut,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PlannedHunk {
    #[serde(flatten)]
    pub span: Span,
    pub label: String,
}
