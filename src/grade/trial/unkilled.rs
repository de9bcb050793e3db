//! Grades a mutant that no test killed. It has survived only if every test ran and passed on it.

use std::collections::HashMap;

use super::hang::Hang;
use crate::grade::baseline::{BaselineTests, stuck_test};
use crate::grade::finding::{Cause, Finding, Grade};
use crate::observation::{Observation, RunFailure, Status, TestResult};
use crate::test_id::TestId;

/// What the tests did on the mutant, over all the runs that count.
#[derive(Clone, Default)]
pub struct Unkilled<'a> {
    results: HashMap<&'a TestId, &'a TestResult>,
    /// These failed, and their results do not count.
    other_failures: Vec<&'a TestId>,
    run_failures: Vec<&'a RunFailure>,
    hung_tests: Vec<Hang<'a>>,
}

impl<'a> Unkilled<'a> {
    /// Adds a run, of which only the results that `counts` accepts are taken as final.
    pub fn add(&mut self, run: &'a Observation, counts: impl Fn(&TestResult) -> bool) {
        for test in &run.tests {
            if counts(test) {
                self.results.insert(&test.id, test);
                if run.shows_hang_of(test) {
                    let bound = run.time_of(test);
                    self.hung_tests.push(Hang { test, bound });
                }
            } else if test.status.is_failure() {
                self.other_failures.push(&test.id);
            }
        }
        self.run_failures.extend(&run.failure);
    }

    pub fn hung_tests(&self) -> &[Hang<'a>] {
        &self.hung_tests
    }

    pub fn tests_known(&self) -> usize {
        self.results.len()
    }

    pub fn tests_left(&self, tests: &[TestId]) -> Vec<TestId> {
        let is_left = |test: &&TestId| !self.results.contains_key(test);
        tests.iter().filter(is_left).cloned().collect()
    }

    pub fn first_failure<'t>(&self, tests: &'t [TestId]) -> Option<&'t TestId> {
        let has_failed = |result: &&TestResult| result.status.is_failure();
        tests
            .iter()
            .find(|test| self.results.get(test).is_some_and(has_failed))
    }

    pub fn has_run_failure(&self) -> bool {
        !self.run_failures.is_empty()
    }

    /// Counts the runs that passed a bound on time or memory.
    pub fn hangs(&self) -> usize {
        self.run_failures
            .iter()
            .filter(|failure| matches!(failure, RunFailure::Timeout | RunFailure::Memory))
            .count()
    }

    /// The first cause that holds decides.
    pub fn finding(&self, tests: &BaselineTests) -> Finding {
        let results: Vec<&TestResult> = tests
            .passed
            .iter()
            .filter_map(|test| self.results.get(test).copied())
            .collect();
        let not_passed = tests.passed.iter().find(|test| {
            let result = self.results.get(test);
            result.is_none_or(|result| result.status != Status::Passed)
        });
        let stuck = stuck_test(results.iter().copied());

        if self.run_failures.contains(&&RunFailure::Memory) {
            return Finding::inconclusive(
                Cause::Memory,
                format!("{stuck} ran past the memory cap"),
            );
        }
        if self.hangs() > 0 || results.iter().any(|test| test.status == Status::Stuck) {
            return Finding::inconclusive(
                Cause::Timeout,
                format!("{stuck} did not finish in time"),
            );
        }
        // A module that does not load is of no account if every test that has a say passed.
        if not_passed.is_some()
            && let Some(why) = self.why_broken(&results)
        {
            return Finding::inconclusive(Cause::Broken, why);
        }
        if let Some(how) = self.how_crashed(&results) {
            return Finding::inconclusive(Cause::Crash, how);
        }
        if let Some(test) = not_passed {
            return Finding::inconclusive(Cause::DidNotRun, format!("{test} did not run"));
        }
        if let Some(test) = self
            .other_failures
            .iter()
            .find(|test| tests.is_new_case(test))
        {
            let message = format!("{test} fails, but is a case that the baseline does not have");
            return Finding::inconclusive(Cause::DidNotRun, message);
        }
        Finding::new(Grade::Survived, "")
    }

    fn why_broken(&self, results: &[&TestResult]) -> Option<String> {
        for failure in &self.run_failures {
            if let RunFailure::Broken(why) = failure {
                return Some(why.clone());
            }
        }
        let is_broken = |status: &Status| matches!(status, Status::Broken | Status::Missing(_));
        first_message(results, is_broken)
    }

    fn how_crashed(&self, results: &[&TestResult]) -> Option<String> {
        if let Some(message) = first_message(results, Status::is_failure) {
            return Some(message);
        }
        self.run_failures.iter().find_map(|failure| match failure {
            RunFailure::Died(how) => Some(how.clone()),
            _ => None,
        })
    }
}

fn first_message(results: &[&TestResult], is_wanted: fn(&Status) -> bool) -> Option<String> {
    let test = results.iter().find(|test| is_wanted(&test.status))?;
    Some(format!("{}: {}", test.id, test.message))
}
