//! Hands a trial's steps the answers so far, and stops them at the first run that is not yet made.

use std::collections::HashSet;

use crate::grade::baseline::BaselineTests;
use crate::observation::{Observation, TestFilter};
use crate::test_id::TestId;

/// A run that a trial needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TrialRequest {
    /// Run some likely killers on the mutant. This only finds suspects and trouble, so no pass or
    /// failure in it is final.
    Screen(TestFilter),
    /// Run these on the mutant. The run may stop at the first failed assertion.
    Search(TestFilter),
    /// Run these on the mutant, while no other test runs.
    Confirm(TestFilter),
    /// Run these on the commit's own tree, while no mutant runs.
    Restored(TestFilter),
    /// Say what these do on the parent's production code.
    Parent(Vec<TestId>),
    /// Run all the tests on the mutant, with any others that had this result. The answer has no tests
    /// if no such run could be made to count.
    Shared(ResultAlone),
}

/// What the tests that reach a mutant did on it alone, none of which killed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResultAlone {
    Passed,
    Failed,
}

pub struct Replay<'a> {
    pub tests: &'a BaselineTests,
    passed_in_baseline: HashSet<&'a TestId>,
    answers: std::slice::Iter<'a, Observation>,
}

impl<'a> Replay<'a> {
    pub fn new(tests: &'a BaselineTests, answers: &'a [Observation]) -> Self {
        Self {
            tests,
            passed_in_baseline: tests.passed.iter().collect(),
            answers: answers.iter(),
        }
    }

    /// Returns the answer to this request, or else the request itself, for `?` to pass up. The
    /// steps ask the same things in the same order each time, so the next answer is the right one.
    pub fn ask(&mut self, request: TrialRequest) -> Result<&'a Observation, TrialRequest> {
        self.answers.next().ok_or(request)
    }

    /// Only a test that passed in the baseline has a say about a mutant.
    pub fn has_a_say(&self, test: &TestId) -> bool {
        self.passed_in_baseline.contains(test)
    }
}
