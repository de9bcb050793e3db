//! The trial of one mutant: which runs to make, and what they show.
//!
//! A trial first searches for a test that fails (`search`), and decides whether that failure is of
//! a kind that kills (`suspects`). If so, it has the failure confirmed (`confirm`). If no test
//! kills so, one that hangs still may (`hang`). Else it says whether the mutant survived
//! (`unkilled`). Tests that do not reach the mutant may run on several mutants at once (`shared`).
//!
//! Those steps are written as if they ran the tests themselves. In truth a [`Trial`] only keeps
//! the answers so far, and replays the steps from the start after each new one (`replay`). So
//! whoever runs the tests is free to interleave many trials, and to share runs among them.

mod assume;
mod confirm;
mod hang;
mod in_order;
mod replay;
mod search;
mod shared;
mod suspects;
mod unkilled;

pub use replay::{ResultAlone, TrialRequest};
pub use search::TrialHints;
pub use shared::check_shared_run;

use super::baseline::BaselineTests;
use super::finding::{Cause, Finding};
use crate::observation::{Observation, RunFailure};
use assume::usual_answer;
use replay::Replay;

pub struct Trial<'a> {
    tests: &'a BaselineTests,
    hints: TrialHints,
    answers: Vec<Observation>,
    state: Result<Finding, TrialRequest>,
}

impl<'a> Trial<'a> {
    pub fn new(tests: &'a BaselineTests, hints: TrialHints) -> Self {
        Self {
            state: judge(tests, &hints, &[]),
            tests,
            hints,
            answers: Vec::new(),
        }
    }

    /// Returns the run that it needs next, unless it is over.
    pub fn request(&self) -> Option<&TrialRequest> {
        self.state.as_ref().err()
    }

    /// Returns what it found, if it is over.
    pub fn finding(&self) -> Option<&Finding> {
        self.state.as_ref().ok()
    }

    /// Returns what it will find, if all that is left are checks that nearly always pass.
    pub fn likely_finding(&self) -> Option<Finding> {
        // The runs that follow a hang are there to be timed.
        if self.answers.iter().any(|answer| answer.failure.is_some()) {
            return None;
        }
        let mut next = usual_answer(self.request()?, self.tests)?;
        let mut answers = self.answers.clone();
        loop {
            answers.push(next);
            match judge(self.tests, &self.hints, &answers) {
                Ok(finding) => return Some(finding),
                Err(request) => next = usual_answer(&request, self.tests)?,
            }
        }
    }

    /// A new trial of the same mutant can be told these, and go on from there.
    pub fn into_answers(self) -> Vec<Observation> {
        self.answers
    }

    pub fn has_started(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Gives it the result of the run that it asked for.
    pub fn tell(&mut self, answer: Observation) {
        self.answers.push(answer);
        self.state = judge(self.tests, &self.hints, &self.answers);
    }

    /// Makes it forget every answer.
    pub fn restart(&mut self) {
        self.answers.clear();
        self.state = judge(self.tests, &self.hints, &self.answers);
    }
}

/// Returns the finding that these answers lead to, or else the next run that is needed.
fn judge(
    tests: &BaselineTests,
    hints: &TrialHints,
    answers: &[Observation],
) -> Result<Finding, TrialRequest> {
    for answer in answers {
        if let Some(RunFailure::WrongCopy(how)) = &answer.failure {
            return Ok(Finding::inconclusive(Cause::WrongCopy, how));
        }
    }
    search::search(&mut Replay::new(tests, answers), hints)
}
