//! Runs tests on a mutant in their order, and goes on past one that cuts its run short.

use super::confirm::confirm_kill;
use super::replay::{Replay, TrialRequest};
use super::unkilled::Unkilled;
use crate::grade::finding::Finding;
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::test_id::TestId;

/// A run that was cut short goes on without the test at fault, but only this often.
const MOST_RESUMES: usize = 12;
/// Each hang is waited for, so the search gives up after more than this many.
const MOST_HANGS: usize = 2;

/// Runs `some` tests, or else all, in order. Where a run is cut short, the next takes up those left.
pub fn run_each<'a>(
    replay: &mut Replay<'a>,
    some: Option<&[TestId]>,
    unkilled: &mut Unkilled<'a>,
) -> Result<Option<Finding>, TrialRequest> {
    for round in 0..=MOST_RESUMES {
        let left = unkilled.tests_left(some.unwrap_or(&replay.tests.passed));
        let known_before = unkilled.tests_known();
        let hangs_outside_any_test = unkilled.hangs() > 0 && known_before == 0;
        let most_hangs = if replay.tests.looks_past_hangs {
            MOST_HANGS
        } else {
            0
        };
        if left.is_empty() || unkilled.hangs() > most_hangs || hangs_outside_any_test {
            break;
        }

        let filter = if round == 0 && known_before == 0 && some.is_none() {
            TestFilter::All
        } else {
            TestFilter::Only(left)
        };
        let run = replay.ask(TrialRequest::Search(filter.clone()))?;
        if let Some(finding) = confirm_kill(replay, run, filter)? {
            return Ok(Some(finding));
        }
        unkilled.add(run, |test| replay.has_a_say(&test.id));

        // The first round may add nothing because a test that was set aside stopped it.
        let is_stalled = round > 0 && unkilled.tests_known() == known_before;
        if is_stalled || !was_cut_short(run) {
            break;
        }
    }
    Ok(None)
}

/// Whether the run may have ended before tests that another run could still get to.
fn was_cut_short(run: &Observation) -> bool {
    match &run.failure {
        Some(RunFailure::Broken(_)) => false,
        Some(_) => true,
        None => run
            .tests
            .last()
            .is_some_and(|test| test.status.is_failure()),
    }
}
