//! Gives mutants their findings, a batch at a time.

use std::time::Instant;

use rayon::prelude::*;

use super::budget::{self, BUDGET_LOG};
use super::hints::{self, BATCH};
use super::survivor::Survivor;
use super::test_set::other_copy;
use super::tested::Grader;
use super::trace;
use crate::error::Result;
use crate::grade::{self, Finding, Grade, MutantId};
use crate::mutant::Mutant;
use crate::overlay::OverlayKey;
use crate::process::Log;
use crate::process::budget::time_left;

/// With up to this many mutants for each job, their order is not worth a run of the tests.
const FEW_MUTANTS: usize = 2;

/// A mutant of the batch that is being tried.
struct BatchMutant<'a> {
    id: MutantId,
    mutant: Mutant<'a>,
    log_name: String,
}

impl<'a> Grader<'a> {
    /// Under a budget, those that take no build go first, and then those in code that no test runs.
    pub(super) fn put_likely_survivors_first(&mut self, mutants: &mut [MutantId]) -> Result<()> {
        let sweep = self.sweep;
        if time_left().is_none() || mutants.len() <= FEW_MUTANTS * sweep.context.settings.jobs {
            return Ok(());
        }
        if self.findings.is_empty() {
            let pieces = self.unless_spent(|grader| {
                trace::unreached(sweep, &grader.catalogue, &mut grader.own_tests)
            })?;
            self.unreached_hunks = budget::hunks_made_of(sweep, &pieces.unwrap_or_default());
        }
        mutants.sort_by_cached_key(|id| {
            let overlay = self.catalogue.mutant(id).overlay();
            (
                self.own_tests.executor.needs_build(&overlay),
                !self.reverts_unreached_hunk(id),
            )
        });
        Ok(())
    }

    pub(super) fn reverts_unreached_hunk(&self, id: &MutantId) -> bool {
        matches!(id, MutantId::Revert(hunk) if self.unreached_hunks.contains(hunk))
    }

    /// Gives each of these mutants its finding, if only that the budget was spent.
    pub(super) fn try_mutants(&mut self, ids: &[MutantId]) -> Result<()> {
        self.sweep.context.progress.expect(ids.len(), "mutants");
        for batch in ids.chunks(BATCH) {
            self.unless_spent(|grader| grader.try_batch(batch))?;
        }
        ids.iter().for_each(|id| self.note_if_ungraded(id));
        Ok(())
    }

    fn note_if_ungraded(&mut self, id: &MutantId) {
        if !self.findings.contains_key(id) {
            self.findings.insert(id.clone(), Finding::of_spent_budget());
            self.log_names.insert(id.clone(), BUDGET_LOG.to_owned());
        }
    }

    pub(super) fn try_batch(&mut self, ids: &[MutantId]) -> Result<()> {
        self.check_now_if_time_is_short()?;
        let mut batch = Vec::new();
        for id in ids {
            let new_name = format!("{}-{}", self.sweep.language, self.log_names.len() + 1);
            let log_name = self.log_names.entry(id.clone()).or_insert(new_name).clone();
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

        let mut batch = self.settle_unbound_names(batch)?;
        let mut log = Log::default();
        let mut needed = batch.iter().map(|item| item.mutant.overlay());
        self.own_tests
            .executor
            .prepare(&mut needed, &mut likely.into_iter(), &mut log)?;
        self.sweep
            .context
            .logs
            .append(&self.sweep.baseline_log(), &log)?;

        while !batch.is_empty() {
            self.check_now_if_time_is_short()?;
            let size = self.portions.size().min(batch.len());
            let started = Instant::now();
            self.judge(batch.drain(..size).collect())?;
            if let Some(left) = time_left() {
                self.portions.adapt(size, started.elapsed(), left);
            }
        }
        Ok(())
    }

    fn judge(&mut self, batch: Vec<BatchMutant<'a>>) -> Result<()> {
        let findings = self
            .own_tests
            .judge(&with_log_names(&batch), self.puts_checks_off)?;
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
        self.unless_spent(|grader| grader.settle_trap(id.clone()))?;
        self.note_if_ungraded(&id);
        Ok(())
    }

    fn settle_trap(&mut self, id: MutantId) -> Result<()> {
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
            .map(|item| {
                item.mutant
                    .unbound_name(context.settings.allows_shortcuts())
            })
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
        let judged =
            self.rest_of_suite
                .judge(&with_log_names(&survivors), parent, self.puts_checks_off)?;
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
            if self.puts_checks_off {
                return Ok(None);
            }
            other_copy(&mut self.own_tests, rest, &mutant.overlay())
        })
    }
}

fn with_log_names<'b>(batch: &'b [BatchMutant]) -> Vec<(&'b Mutant<'b>, &'b str)> {
    batch
        .iter()
        .map(|item| (&item.mutant, &*item.log_name))
        .collect()
}
