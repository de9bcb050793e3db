//! Makes the checks that findings were assumed to pass, all at once, and takes back any that fail them.

use std::collections::HashSet;
use std::time::Duration;

use super::budget::BUDGET_LOG;
use super::test_set::other_copy;
use super::tested::Grader;
use crate::error::Result;
use crate::grade::{Finding, Grade, MutantId};
use crate::process::budget::time_left;

/// What is still assumed when the budget ends is lost. So under a budget, checks are put off only while
/// this much time is left, besides time for this many runs and for twice the work so far.
const SPARE_TIME: Duration = Duration::from_secs(60);
const SPARE_RUNS: u32 = 30;

impl Grader<'_> {
    /// This comes before each step that may take long.
    pub(super) fn check_now_if_time_is_short(&mut self) -> Result<()> {
        let of_rest = self
            .rest_of_suite
            .if_used()
            .map(|rest| rest.baseline.run.took);
        let one_run = self.own_tests.baseline.run.took + of_rest.unwrap_or_default();
        let spare = SPARE_TIME + SPARE_RUNS * one_run + 2 * self.sweep.context.clock.elapsed();
        if time_left().is_some_and(|left| left < spare) {
            self.make_last_checks()?;
        }
        Ok(())
    }

    /// After this, nothing is assumed any more.
    pub(super) fn make_last_checks(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.puts_checks_off) {
            return Ok(());
        }
        let mut unchecked = self.own_tests.assumed_logs();
        unchecked.extend(
            self.rest_of_suite
                .if_used()
                .iter()
                .flat_map(|rest| rest.assumed_logs()),
        );
        let mut unchecked = self.mutants_with_logs(&unchecked);
        unchecked.extend(self.survivors());

        let before = self.findings.clone();
        if self.unless_spent(Self::check_all)?.is_none() {
            for id in unchecked {
                self.log_names.insert(id.clone(), BUDGET_LOG.to_owned());
                self.findings.insert(id, Finding::of_spent_budget());
            }
        }
        self.has_changed_findings = self.findings != before;
        Ok(())
    }

    fn check_all(&mut self) -> Result<()> {
        self.sweep
            .context
            .progress
            .stage("confirming kills and survivors");
        let mut overturned = self.own_tests.check_assumed()?;
        if let Some(rest) = self.rest_of_suite.if_used() {
            overturned.extend(rest.check_assumed()?);
        }
        self.try_batch(&self.mutants_with_logs(&overturned))?;

        for id in self.survivors() {
            let overlay = self.catalogue.mutant(&id).overlay();
            let copy = || other_copy(&mut self.own_tests, self.rest_of_suite.if_used(), &overlay);
            let finding = self.findings[&id].clone().unless_other_copy(copy)?;
            self.findings.insert(id, finding);
        }
        Ok(())
    }

    fn survivors(&self) -> Vec<MutantId> {
        let findings = self.findings.iter();
        let survivors = findings.filter(|(_, finding)| finding.grade == Grade::Survived);
        survivors.map(|(id, _)| id.clone()).collect()
    }

    /// Two mutants that make the same edit share a log, and so a trial.
    fn mutants_with_logs(&self, logs: &HashSet<String>) -> Vec<MutantId> {
        let ids = self.log_names.iter().filter(|(_, log)| logs.contains(*log));
        ids.map(|(id, _)| id.clone()).collect()
    }
}
