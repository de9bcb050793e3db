//! What a sweep is given, and what it gives back.

use std::collections::BTreeMap;

use crate::change::{Change, TouchedTests};
use crate::engine::{Executor, RunContext};
use crate::error::Result;
use crate::grade::{Baseline, Rules, RunStatus};
use crate::ids::HunkId;
use crate::mutant::FileEdit;
use crate::project::LanguageId;
use crate::receipt::{Row, Skipped, Span};
use crate::runner::TestPlan;
use crate::test_id::TestId;

pub struct Sweep<'a> {
    pub context: &'a RunContext<'a>,
    pub change: &'a Change,
    pub language: LanguageId,
    /// These are the language's hunks to witness, in order. There are none where only loaded files
    /// are to be tried.
    pub hunks: &'a [HunkId],
    pub rules: Rules,
    /// This gives an executor for some of the language's tests, on the commit's tree.
    pub open_executor: &'a dyn Fn(&TestPlan) -> Result<Box<dyn Executor + 'a>>,
}

#[derive(Default)]
pub struct SweepResult {
    pub rows: Vec<Row>,
    pub skipped: Vec<Skipped>,
    /// The commit touches no test module for these hunks.
    pub untested: Vec<Span>,
    pub baseline: Baseline,
    pub parent: RunStatus,
    /// This holds the version of each tool that ran, by its name.
    pub versions: BTreeMap<String, String>,
    pub survivors: Vec<SurvivingMutant>,
    /// The survivors have faced these tests, which pass on the commit.
    pub faced: Vec<TestId>,
}

pub struct SurvivingMutant {
    /// This is its place among the rows.
    pub row: usize,
    pub edits: Vec<FileEdit>,
    pub is_trap: bool,
    /// These tests were seen to run its function. There are none where that is not known.
    pub callers: Vec<TestId>,
}

impl Sweep<'_> {
    /// Returns the plan to run these tests for the sake of the sweep's hunks.
    pub(super) fn plan(&self, tests: &TouchedTests) -> TestPlan {
        TestPlan {
            modules: tests.modules.clone(),
            with_doctests: tests.with_doctests.clone(),
            places: self.change.places(self.hunks, tests),
        }
    }

    pub(super) fn trace_log(&self) -> String {
        format!("trace-{}", self.language)
    }

    pub(super) fn baseline_log(&self) -> String {
        format!("baseline-{}", self.language)
    }
}
