//! Sweeps the hunks of a language for which the commit has tests.

use super::budget::{self, BUDGET_LOG, Portions};
use crate::ids::HunkId;
use crate::observation::TestFilter;
use crate::process::budget::time_left;
use std::collections::{HashMap, HashSet};

use super::closest::tests_closest_to;
use super::compiler::Compiler;
use super::failed_baseline::without_rows;
use super::hints;
use super::input::{SurvivingMutant, Sweep, SweepResult};
use super::loaded;
use super::probes::Probes;
use super::reach::Reach;
use super::reaching::callers_of;
use super::rest_of_suite::RestOfSuite;
use super::rows;
use super::test_set::TestSet;
use super::whole_change::WholeChange;
use crate::change::{self, TouchedTests};
use crate::engine::BaselineRequest;
use crate::error::{Result, WithinBudget};
use crate::grade::{
    self, BaselineTests, Conclusion, Findings, Grade, GradedRow, MutantId, Outcome, Rules,
    RunStatus,
};
use crate::mutant::{Catalogue, Mutant};
use crate::overlay::OverlayKey;
use crate::process::Log;
use crate::receipt::Row;

/// Runs the baseline and, if that is green, grades the hunks.
pub fn sweep<'a>(sweep: &'a Sweep<'a>, tests: &'a TouchedTests) -> Result<SweepResult> {
    let (context, change, rules) = (sweep.context, sweep.change, &sweep.rules);
    let name = change.new.language(sweep.language).about().name;
    context
        .progress
        .stage(&format!("running the commit's {name} tests"));
    let mut executor = (sweep.open_executor)(&sweep.plan(tests))?;
    let setup = executor.setup();
    if let Some(caveat) = &setup.caveat {
        context.logs.remark(caveat.clone());
    }

    let catalogue = Catalogue::new(change, sweep.hunks, *rules);
    let parent = change::parent_overlay(change, sweep.language, rules)?;
    let mut log = Log::default();
    let probes = hints::before_baseline(sweep, &catalogue, &parent, &mut *executor, &mut log)?;
    let request = BaselineRequest {
        filter: &TestFilter::All,
        may_set_aside: &|test| rules.may_set_aside(tests.is_edited(test)),
        expected_runs: sweep.hunks.len() + 1,
        coming: &hints::first_overlays(sweep, &parent, &*executor),
    };
    let baseline = executor.baseline(request, &mut log)?;
    context.logs.append(&sweep.baseline_log(), &log)?;
    if baseline.summary.status != RunStatus::Green {
        return without_rows(sweep, baseline, &mut *executor);
    }

    // The edited tests get an early run of their own, where that is much quicker.
    let judges = BaselineTests::new(&baseline.summary, rules.crashes, |test| {
        tests.is_edited(test) && !executor.starts_slowly()
    });
    let grader = Grader {
        sweep,
        catalogue,
        skipped_test: tests.skipped_in(&baseline.run),
        own_tests: TestSet::new(
            sweep,
            &sweep.language.to_string(),
            executor,
            baseline,
            judges,
            parent,
        ),
        rest_of_suite: RestOfSuite::new(sweep, tests),
        reach: Reach::new(change, context.logs, probes),
        compiler: Compiler::new(context.logs),
        findings: Findings::new(),
        log_names: HashMap::new(),
        tried: HashMap::new(),
        portions: Portions::new(time_left(), context.settings.jobs),
        unreached_hunks: HashSet::new(),
        puts_checks_off: true,
        has_changed_findings: false,
        is_budget_spent: false,
    };
    Ok(SweepResult {
        versions: setup.versions,
        ..grader.grade()?
    })
}

/// A sweep that has a green baseline.
pub(super) struct Grader<'a> {
    pub sweep: &'a Sweep<'a>,
    pub catalogue: Catalogue<'a>,
    /// The commit added or edited this test, and the baseline skipped it.
    pub skipped_test: Option<String>,
    pub own_tests: TestSet<'a>,
    pub rest_of_suite: RestOfSuite<'a>,
    pub reach: Reach<'a>,
    pub compiler: Compiler<'a>,
    pub findings: Findings,
    pub log_names: HashMap<MutantId, String>,
    /// This names a mutant that has been tried, for each overlay.
    pub tried: HashMap<OverlayKey, MutantId>,
    pub portions: Portions,
    /// Under a budget, a first traced run shows that no test runs any piece of these.
    pub unreached_hunks: HashSet<HunkId>,
    /// Until the last checks are made, a finding may be only a likely one.
    pub puts_checks_off: bool,
    /// Whether the last checks have changed a finding that rows may have been made from.
    pub has_changed_findings: bool,
    is_budget_spent: bool,
}

impl<'a> Grader<'a> {
    fn grade(mut self) -> Result<SweepResult> {
        let Sweep {
            context, change, ..
        } = self.sweep;
        let (rows, piece_skips) = loop {
            let rows = self.descend()?;
            let graded = self.grade_pieces(&rows)?;
            self.make_last_checks()?;
            if !std::mem::take(&mut self.has_changed_findings) {
                break graded;
            }
        };

        context.progress.stage("looking into what survived");
        let conclusion = self.conclude(rows)?;

        let loaded = loaded::grade(
            self.sweep,
            &mut self.own_tests,
            &mut self.rest_of_suite,
            conclusion.parent,
        )?;

        let skips = conclusion.skips.iter().chain(&piece_skips);
        let (rows, survivors) = self.receipt_rows(&conclusion)?;
        let mut faced = self.own_tests.baseline.summary.passed.clone();
        if let Some(rest) = self.rest_of_suite.if_used() {
            faced.extend_from_slice(&rest.baseline.summary.passed);
        }
        Ok(loaded.added_to(SweepResult {
            skipped: rows::late_skips(change, &self.catalogue, skips),
            rows,
            survivors,
            faced,
            parent: conclusion.parent,
            baseline: self.own_tests.baseline.summary,
            ..SweepResult::default()
        }))
    }

    fn descend(&mut self) -> Result<Vec<GradedRow>> {
        let Sweep { hunks, rules, .. } = self.sweep;
        loop {
            match grade::descend(hunks, &self.catalogue, rules, &self.findings) {
                Ok(rows) => return Ok(rows),
                Err(pending) => {
                    let mut mutants = pending.into_mutants();
                    self.put_likely_survivors_first(&mut mutants)?;
                    self.try_mutants(&mutants)?;
                }
            }
        }
    }

    fn conclude(&mut self, rows: Vec<GradedRow>) -> Result<Conclusion> {
        let conclude_by = |grader: &mut Self, rules: Rules| {
            let mut facts = WholeChange {
                sweep: grader.sweep,
                own_tests: &mut grader.own_tests,
                rest_of_suite: grader.rest_of_suite.if_used(),
                skipped_test: grader.skipped_test.as_deref(),
            };
            grade::conclude(
                grader.sweep.hunks,
                rows.clone(),
                &grader.findings,
                &rules,
                &mut facts,
            )
        };
        let rules = self.sweep.rules;
        match self.unless_spent(|grader| conclude_by(grader, rules))? {
            Some(conclusion) => Ok(conclusion),
            None => conclude_by(
                self,
                Rules {
                    runs_parent: false,
                    ..rules
                },
            ),
        }
    }

    /// Does some work that runs tests. Returns `None` if the budget stopped it, or is spent already.
    pub(super) fn unless_spent<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.is_budget_spent {
            return Ok(None);
        }
        let result = work(self).within_budget()?;
        if result.is_none() {
            self.is_budget_spent = true;
            budget::note_in_log(self.sweep)?;
        }
        Ok(result)
    }

    fn receipt_rows(
        &mut self,
        conclusion: &Conclusion,
    ) -> Result<(Vec<Row>, Vec<SurvivingMutant>)> {
        let mut rows = Vec::new();
        let mut survivors = Vec::new();
        let mut survivor_rows = Vec::new();
        for graded in &conclusion.rows {
            let mutant = self.catalogue.mutant(&graded.mutant);
            let log_name = if graded.is_from_parent_run {
                &self.own_tests.parent.log_name
            } else {
                &self.log_names[&graded.mutant]
            };
            let mut row = rows::row(graded, &mutant, self.sweep.context.logs.path(log_name));
            if self.sweep.rules.reports_reach && graded.finding.grade == Grade::Survived {
                row.reached = self.known_reach(&graded.mutant);
                if row.reached.is_none() {
                    survivors.push((&graded.mutant, mutant));
                    survivor_rows.push(rows.len());
                }
            }
            rows.push(row);
        }

        let answers = self
            .unless_spent(|grader| grader.reach_of(&survivors))?
            .unwrap_or_else(|| {
                let early_answer =
                    |(id, _): &(&MutantId, _)| self.reverts_unreached_hunk(id).then_some(false);
                survivors.iter().map(early_answer).collect()
            });
        for (index, reached) in survivor_rows.into_iter().zip(answers) {
            rows[index].reached = reached;
        }
        for (row, graded) in rows.iter_mut().zip(&conclusion.rows) {
            if row.reached == Some(false) {
                let mutant = self.catalogue.mutant(&graded.mutant);
                let baseline = &self.own_tests.baseline.run;
                row.closest_tests =
                    tests_closest_to(&mutant, &self.catalogue, &self.findings, baseline);
            }
        }
        let (mut edits, mut surviving) = (HashSet::new(), Vec::new());
        for (row, graded) in std::mem::take(&mut rows).into_iter().zip(&conclusion.rows) {
            if row.outcome == Outcome::Survived {
                // Two rungs may come to one edit, as a function's only guard and its stand-in do.
                if !edits.insert(row.diff.clone()) && self.sweep.rules.grades_pieces {
                    continue;
                }
                surviving.push(self.surviving_mutant(&graded.mutant, rows.len()));
            }
            rows.push(row);
        }
        if self.is_budget_spent
            && let Some(graded) =
                grade::row_for_unfinished_checks(self.sweep.hunks, &conclusion.rows)
        {
            let mutant = self.catalogue.mutant(&graded.mutant);
            rows.push(rows::row(
                &graded,
                &mutant,
                self.sweep.context.logs.path(BUDGET_LOG),
            ));
        }
        Ok((rows, surviving))
    }

    fn surviving_mutant(&mut self, id: &MutantId, row: usize) -> SurvivingMutant {
        let mutant = self.catalogue.mutant(id);
        let mut callers = callers_of(&mutant, &self.own_tests.baseline.run);
        if let Some(rest) = self.rest_of_suite.if_used() {
            callers.extend(callers_of(&mutant, &rest.baseline.run));
        }
        SurvivingMutant {
            row,
            edits: mutant.edits,
            is_trap: id.is_trap(),
            callers,
        }
    }

    /// Says, for each survivor, whether a test that it faced runs its code.
    fn reach_of(&mut self, survivors: &[(&MutantId, Mutant)]) -> Result<Vec<Option<bool>>> {
        let mut answers = self.reach.of_mutants(&mut self.own_tests, survivors)?;
        if let Some(rest) = self.rest_of_suite.if_used() {
            let open =
                (answers.iter_mut().zip(survivors)).filter(|(answer, _)| **answer == Some(false));
            let (open, mutants): (Vec<_>, Vec<_>) =
                open.map(|(answer, one)| (answer, one.clone())).unzip();
            let mut reach = Reach::new(
                self.sweep.change,
                self.sweep.context.logs,
                Probes::default(),
            );
            for (answer, later) in open.into_iter().zip(reach.of_mutants(rest, &mutants)?) {
                *answer = later;
            }
        }
        Ok(answers)
    }
}
