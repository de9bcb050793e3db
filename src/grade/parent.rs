//! What is known of how the commit's tests do on the parent's production code.
//!
//! Trials ask about single tests, to learn whether a crash is reproduced. The receipt needs the
//! status of them all.

use super::baseline::{Baseline, BaselineTests, RunStatus};
use crate::observation::{Observation, RunFailure, Status, TestResult};
use crate::test_id::TestId;

#[derive(Default)]
pub struct ParentResults {
    /// This stays `NotRun` while only single tests have been asked about.
    status: RunStatus,
    known: Observation,
    /// Each of these was the first of its run, and so had the whole bound to hang in.
    hung_alone: Vec<TestId>,
    /// These were asked about, and their modules did not load.
    not_loaded: Vec<TestId>,
}

impl ParentResults {
    /// Sums up a run that was made to learn the status.
    pub fn of_run(run: Observation, tests: &BaselineTests) -> Self {
        let has_no_say = |test: &TestId| !tests.passed.contains(test) && !tests.is_new_case(test);
        let mut results = Self {
            status: Baseline::of(&run, has_no_say).status,
            ..Self::default()
        };
        results.keep(run);
        results
    }

    fn keep(&mut self, run: Observation) {
        if let [only] = &run.tests[..]
            && run.shows_hang_of(only)
        {
            self.hung_alone.push(only.id.clone());
        }
        let passed_memory_cap = run.failure == Some(RunFailure::Memory);
        for mut test in run.tests {
            // Such a test must not be taken for one that hung.
            if passed_memory_cap && test.status == Status::Stuck {
                test.status = Status::Skipped;
            }
            self.known.tests.push(test);
        }
    }

    pub fn status(&self) -> RunStatus {
        self.status
    }

    pub fn is_empty(&self) -> bool {
        self.status == RunStatus::NotRun && self.known.tests.is_empty()
    }

    /// Returns those of these tests that must still be run, sorted and each once.
    pub fn unknown(&self, mut tests: Vec<TestId>) -> Vec<TestId> {
        tests.retain(|test| self.known.status(test).is_none());
        tests.sort();
        tests.dedup();
        tests
    }

    /// Adds a run of the tests that were `asked` about.
    pub fn add(&mut self, asked: Vec<TestId>, run: Observation) {
        // The tests after one that hung have not had their turn, so they stay unknown.
        let is_cut_short = run.failure == Some(RunFailure::Timeout)
            && asked
                .iter()
                .any(|test| run.status(test) == Some(&Status::Stuck));
        let is_broken = matches!(run.failure, Some(RunFailure::Broken(_)));
        for test in asked {
            // A test that did not run there reproduces nothing, and is not asked about again.
            if run.status(&test).is_none() && !is_cut_short {
                if is_broken {
                    self.not_loaded.push(test.clone());
                }
                let skipped = TestResult::new(test, Status::Skipped, "");
                self.known.tests.push(skipped);
            }
        }
        self.keep(run);
    }

    /// Returns those of these tests whose modules did not load, sorted and each once.
    pub fn not_loaded(&self, tests: &[TestId]) -> Vec<TestId> {
        let mut found = self.not_loaded.clone();
        found.retain(|test| tests.contains(test));
        found.sort();
        found
    }

    /// Returns what these tests did, if that is known of them all.
    pub fn answer(&self, tests: &[TestId]) -> Option<Observation> {
        if tests.iter().any(|test| self.known.status(test).is_none()) {
            return None;
        }
        let is_asked = |result: &&TestResult| tests.contains(&result.id);
        Some(Observation {
            tests: self.known.tests.iter().filter(is_asked).cloned().collect(),
            ..Observation::default()
        })
    }

    /// Returns the run in which this test hung by itself, if it did.
    pub fn lone_hang_of(&self, test: &TestId) -> Option<Observation> {
        if !self.hung_alone.contains(test) {
            return None;
        }
        self.answer(std::slice::from_ref(test))
    }

    /// Returns the status of the parent, if this test, which killed a mutant, shows it by itself.
    pub fn status_shown_by(&self, killer: &TestId) -> Option<RunStatus> {
        match self.known.status(killer)? {
            Status::Stuck => Some(RunStatus::Timeout),
            status if status.is_failure() => Some(RunStatus::Red),
            _ => None,
        }
    }

    /// Whether the status needs no further run. `killers` are the tests on which a `driven` would
    /// rest, if it is in question.
    ///
    /// A red may come from running part of the tests, where one can fail only for being out of
    /// order, and so hide a green parent. A killer is known to pass alone, so its failure is real.
    pub fn is_settled(&self, killers: &[TestId]) -> bool {
        let fails = |test| self.known.status(test).is_some_and(Status::is_failure);
        match self.status {
            RunStatus::NotRun => false,
            RunStatus::Red => killers.is_empty() || killers.iter().any(fails),
            RunStatus::Green | RunStatus::Empty | RunStatus::Timeout | RunStatus::Broken => true,
        }
    }
}
