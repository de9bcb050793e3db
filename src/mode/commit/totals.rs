//! Adds up the sweeps of a commit's languages.

use std::collections::BTreeMap;

use crate::grade::{RunStatus, SkipReason, Tally};
use crate::receipt::{BaselineRun, ParentRun, Row, Skipped, Span};
use crate::sweep::SweepResult;

pub struct Totals {
    pub rows: Vec<Row>,
    pub skipped: Vec<Skipped>,
    pub untested: Vec<Span>,
    /// This has the worst status of any language.
    pub baseline: BaselineRun,
    /// This has the worst status of any language.
    pub parent_run: ParentRun,
    pub versions: BTreeMap<String, String>,
    /// These are the names of the languages that have hunks to witness and no test module.
    pub untested_languages: Vec<String>,
    pub failed_baselines: Vec<FailedBaseline>,
}

/// A language's baseline that ran and was not green.
pub struct FailedBaseline {
    pub language: String,
    pub detail: String,
}

impl Totals {
    /// Starts from the skips that are known before any sweep.
    pub fn new(skipped: Vec<Skipped>) -> Self {
        Self {
            rows: Vec::new(),
            skipped,
            untested: Vec::new(),
            baseline: BaselineRun {
                status: RunStatus::NotRun,
                tests: 0,
                set_aside: Vec::new(),
            },
            parent_run: ParentRun {
                status: RunStatus::NotRun,
            },
            versions: BTreeMap::new(),
            untested_languages: Vec::new(),
            failed_baselines: Vec::new(),
        }
    }

    pub fn add(&mut self, language: &str, sweep: SweepResult) {
        let baseline = sweep.baseline;
        if !sweep.untested.is_empty() {
            self.untested_languages.push(language.to_owned());
        }
        if baseline.status.is_worse_than_green() {
            self.failed_baselines.push(FailedBaseline {
                language: language.to_owned(),
                detail: baseline.detail,
            });
        }

        self.rows.extend(sweep.rows);
        self.skipped.extend(sweep.skipped);
        self.untested.extend(sweep.untested);
        self.versions.extend(sweep.versions);
        self.parent_run.status = self.parent_run.status.max(sweep.parent);
        self.baseline.status = self.baseline.status.max(baseline.status);
        self.baseline.tests += baseline.tests_run;
        let set_aside = baseline.set_aside.iter().map(ToString::to_string);
        self.baseline.set_aside.extend(set_aside);
    }

    /// Puts rows and skips in the order of files and lines.
    pub fn sort(&mut self) {
        self.rows
            .sort_by(|one, other| (&one.span, one.unit).cmp(&(&other.span, other.unit)));
        self.skipped.sort_by(|one, other| one.span.cmp(&other.span));
    }

    pub fn tally(&self) -> Tally {
        let is_unbuilt = |skip: &Skipped| skip.reason == SkipReason::NotBuilt;
        Tally {
            rows: self
                .rows
                .iter()
                .map(|row| (row.unit, row.outcome))
                .collect(),
            lacks_tests: !self.untested.is_empty(),
            lacks_baseline: !self.failed_baselines.is_empty(),
            has_unbuilt_code: self.skipped.iter().any(is_unbuilt),
        }
    }
}
