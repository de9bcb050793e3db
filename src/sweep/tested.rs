//! Sweeps the hunks of a language for which the commit has tests.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::closest::tests_closest_to;
use super::compiler::Compiler;
use super::failed_baseline::without_rows;
use super::hints::{self, BATCH};
use super::input::{Sweep, SweepResult};
use super::loaded;
use super::reach::Reach;
use super::rest_of_suite::RestOfSuite;
use super::rows;
use super::survivor::Survivor;
use super::test_set::{TestSet, other_copy};
use super::whole_change::WholeChange;
use crate::change::{self, TouchedTests};
use crate::engine::BaselineRequest;
use crate::error::Result;
use crate::grade::{
    self, BaselineTests, Conclusion, Finding, Findings, Grade, MutantId, Outcome, RunStatus,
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
        may_set_aside: &|test| rules.may_set_aside(tests.is_edited(test)),
        expected_runs: sweep.hunks.len() + 1,
    };
    let baseline = executor.baseline(request, &mut log)?;
    context.logs.append(&sweep.baseline_log(), &log)?;
    if baseline.summary.status != RunStatus::Green {
        return without_rows(sweep, baseline, &mut *executor);
    }

    let judges = BaselineTests::new(&baseline.summary, rules.crashes, |test| {
        tests.is_edited(test)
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
    skipped_test: Option<String>,
    pub own_tests: TestSet<'a>,
    pub rest_of_suite: RestOfSuite<'a>,
    reach: Reach<'a>,
    compiler: Compiler<'a>,
    pub findings: Findings,
    pub log_names: HashMap<MutantId, String>,
    /// This names a mutant that has been tried, for each overlay.
    pub tried: HashMap<OverlayKey, MutantId>,
}

/// A mutant of the batch that is being tried.
struct BatchMutant<'a> {
    id: MutantId,
    mutant: Mutant<'a>,
    log_name: String,
}

impl<'a> Grader<'a> {
    fn grade(mut self) -> Result<SweepResult> {
        let Sweep {
            context,
            change,
            hunks,
            rules,
            ..
        } = self.sweep;
        let rows = loop {
            match grade::descend(hunks, &self.catalogue, rules, &self.findings) {
                Ok(rows) => break rows,
                Err(pending) => {
                    let mutants = pending.into_mutants();
                    context.progress.expect(mutants.len(), "mutants");
                    for batch in mutants.chunks(BATCH) {
                        self.try_batch(batch)?;
                    }
                }
            }
        };
        let (rows, piece_skips) = self.grade_pieces(&rows)?;

        context.progress.stage("looking into what survived");
        let mut facts = WholeChange {
            sweep: self.sweep,
            own_tests: &mut self.own_tests,
            rest_of_suite: self.rest_of_suite.if_used(),
            skipped_test: self.skipped_test.as_deref(),
        };
        let conclusion = grade::conclude(hunks, rows, &self.findings, rules, &mut facts)?;

        let loaded = loaded::grade(
            self.sweep,
            &mut self.own_tests,
            &mut self.rest_of_suite,
            conclusion.parent,
        )?;

        let skips = conclusion.skips.iter().chain(&piece_skips);
        Ok(loaded.added_to(SweepResult {
            skipped: rows::late_skips(change, &self.catalogue, skips),
            rows: self.receipt_rows(&conclusion)?,
            parent: conclusion.parent,
            baseline: self.own_tests.baseline.summary,
            ..SweepResult::default()
        }))
    }

    /// Gives each of these mutants its finding.
    pub(super) fn try_batch(&mut self, ids: &[MutantId]) -> Result<()> {
        let mut batch = Vec::new();
        for id in ids {
            let log_name = format!("{}-{}", self.sweep.language, self.log_names.len() + 1);
            self.log_names.insert(id.clone(), log_name.clone());
            let mutant = self.catalogue.mutant(id);
            self.tried
                .insert(OverlayKey::of(&mutant.overlay()), id.clone());
            batch.push(BatchMutant {
                id: id.clone(),
                mutant,
                log_name,
            });
        }
        let likely = hints::likely_after(
            ids,
            &self.catalogue,
            &self.findings,
            &self.own_tests,
            &self.reach,
        );

        let batch = self.settle_unbound_names(batch)?;
        let mut log = Log::default();
        let mut needed = batch.iter().map(|item| item.mutant.overlay());
        self.own_tests
            .executor
            .prepare(&mut needed, &mut likely.into_iter(), &mut log)?;
        self.sweep
            .context
            .logs
            .append(&self.sweep.baseline_log(), &log)?;

        let findings = self.own_tests.judge(&with_log_names(&batch))?;
        let mut survivors = Vec::new();
        for (item, finding) in batch.into_iter().zip(findings) {
            let finding = self.settle_trial(&item, finding)?;
            if finding.grade == Grade::Survived {
                survivors.push(item);
            } else {
                self.findings.insert(item.id, finding);
            }
        }
        self.settle_survivors(survivors)
    }

    /// Gives its finding to a trap that the traced run has shown no test to get to.
    pub(super) fn settle_unreached(&mut self, id: MutantId) -> Result<()> {
        let item = BatchMutant {
            mutant: self.catalogue.mutant(&id),
            log_name: self.sweep.trace_log(),
            id,
        };
        let mut finding = self.settle_trial(&item, Finding::new(Grade::Survived, ""))?;
        if finding.grade == Grade::Survived {
            finding = self.settle_survivor(&item.mutant, None)?;
        }
        self.log_names.insert(item.id.clone(), item.log_name);
        self.findings.insert(item.id, finding);
        Ok(())
    }

    /// Gives a finding to each mutant that is broken on its face, and returns the others.
    fn settle_unbound_names(
        &mut self,
        batch: Vec<BatchMutant<'a>>,
    ) -> Result<Vec<BatchMutant<'a>>> {
        let context = self.sweep.context;
        let names: Vec<_> = batch
            .par_iter()
            .map(|item| item.mutant.unbound_name())
            .collect();
        let mut others = Vec::new();
        for (item, name) in batch.into_iter().zip(names) {
            let Some(name) = name else {
                others.push(item);
                continue;
            };
            let finding = Finding::of_unbound_name(&name);
            context
                .logs
                .note(&item.log_name, &format!("not run: {}", finding.message))?;
            context.progress.advance();
            self.findings.insert(item.id, finding);
        }
        Ok(others)
    }

    fn settle_trial(&mut self, item: &BatchMutant, finding: Finding) -> Result<Finding> {
        let mut facts = Survivor {
            id: &item.id,
            mutant: &item.mutant,
            log_name: &item.log_name,
            tests: &mut self.own_tests,
            reach: &mut self.reach,
            compiler: &mut self.compiler,
        };
        let only_adds_api = |hunk| self.catalogue.only_adds_api(hunk);
        grade::settle_trial(
            &item.id,
            finding,
            &self.sweep.rules,
            only_adds_api,
            &mut facts,
        )
    }

    /// Gives a finding to each mutant that survived the commit's tests and has no excuse.
    fn settle_survivors(&mut self, survivors: Vec<BatchMutant>) -> Result<()> {
        let parent = &self.own_tests.parent.overlay;
        let judged = self
            .rest_of_suite
            .judge(&with_log_names(&survivors), parent)?;
        let mut in_rest_of_suite = judged.into_iter().flatten();
        for item in survivors {
            let finding = self.settle_survivor(&item.mutant, in_rest_of_suite.next())?;
            self.findings.insert(item.id, finding);
        }
        Ok(())
    }

    fn settle_survivor(
        &mut self,
        mutant: &Mutant,
        in_rest_of_suite: Option<Finding>,
    ) -> Result<Finding> {
        let rest = self.rest_of_suite.if_used();
        grade::settle_survivor(in_rest_of_suite, self.skipped_test.as_deref(), || {
            other_copy(&mut self.own_tests, rest, &mutant.overlay())
        })
    }

    fn receipt_rows(&mut self, conclusion: &Conclusion) -> Result<Vec<Row>> {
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

        let answers = self.reach.of_mutants(&mut self.own_tests, &survivors)?;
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
        if self.sweep.rules.grades_pieces {
            // Two rungs may come to one edit, as a function's only guard and its stand-in do.
            let mut edits = HashSet::new();
            rows.retain(|row| row.outcome != Outcome::Survived || edits.insert(row.diff.clone()));
        }
        Ok(rows)
    }
}

fn with_log_names<'b>(batch: &'b [BatchMutant]) -> Vec<(&'b Mutant<'b>, &'b str)> {
    batch
        .iter()
        .map(|item| (&item.mutant, &*item.log_name))
        .collect()
}
