//! Says when a hang kills: its test is quick on the commit, and hangs on the parent too.
//!
//! Each hang costs a whole bound, so the runs that are likely to end come first.

use std::time::Duration;

use super::replay::{Replay, TrialRequest};
use crate::grade::finding::{Evidence, Finding};
use crate::observation::{Observation, Status, TestFilter, TestResult};

/// A test that takes this many times as long as on the commit is more than slow.
const SLOWDOWN_OF_A_HANG: u32 = 20;

/// A test that did not end on the mutant.
#[derive(Clone)]
pub struct Hang<'a> {
    pub test: &'a TestResult,
    /// It was stopped after this time.
    pub bound: Duration,
}

/// Returns the kill that the first of these hangs to be reproduced makes, if any is.
pub fn confirm_hang(replay: &mut Replay, hangs: &[Hang]) -> Result<Option<Finding>, TrialRequest> {
    if !replay.tests.crashes.reproduced_kills {
        return Ok(None);
    }
    for hang in hangs {
        if is_reproduced(replay, hang)? {
            return Ok(Some(Finding {
                message: "it does not finish in time, nor does it on the parent".to_owned(),
                ..Finding::killed(Evidence::Reproduced, hang.test)
            }));
        }
    }
    Ok(None)
}

fn is_reproduced(replay: &mut Replay, hang: &Hang) -> Result<bool, TrialRequest> {
    let id = &hang.test.id;
    let alone = TestFilter::Only(vec![id.clone()]);
    if !hang.is_quick_in(replay.ask(TrialRequest::Restored(alone.clone()))?) {
        return Ok(false);
    }
    if !hang.comes_again_in(replay.ask(TrialRequest::Parent(vec![id.clone()]))?) {
        return Ok(false);
    }
    // The tests before it may have used up the time, or another run may have held it up.
    Ok(hang.comes_again_in(replay.ask(TrialRequest::Confirm(alone))?))
}

impl Hang<'_> {
    fn result_in<'run>(&self, run: &'run Observation) -> Option<&'run TestResult> {
        run.tests.iter().find(|test| test.id == self.test.id)
    }

    fn is_quick_in(&self, run: &Observation) -> bool {
        self.result_in(run).is_some_and(|test| {
            test.status == Status::Passed && run.time_of(test) < self.bound / SLOWDOWN_OF_A_HANG
        })
    }

    fn comes_again_in(&self, run: &Observation) -> bool {
        self.result_in(run)
            .is_some_and(|test| run.shows_hang_of(test))
    }
}
