//! Looks for a test that kills: first among the likely ones, then among all.

use super::confirm::confirm_kill;
use super::hang::confirm_hang;
use super::replay::{Replay, TrialRequest};
use super::unkilled::Unkilled;
use crate::grade::finding::{Cause, Finding};
use crate::observation::{Observation, RunFailure, Status, TestFilter};
use crate::test_id::TestId;

/// A run that was cut short goes on without the test at fault, but only this often.
const MOST_RESUMES: usize = 12;
/// Each hang costs a whole timeout, so the search gives up after more than this many.
const MOST_HANGS: usize = 2;

pub fn search(replay: &mut Replay, near: &[TestId]) -> Result<Finding, TrialRequest> {
    let mut unkilled = Unkilled::default();
    if let Some(finding) = screen(replay, near, &mut unkilled)? {
        return Ok(finding);
    }
    if let Some(finding) = run_all(replay, &mut unkilled)? {
        return Ok(finding);
    }
    if let Some(finding) = confirm_hang(replay, unkilled.hung_tests())? {
        return Ok(finding);
    }
    Ok(unkilled.finding(replay.tests))
}

/// Runs the tests that the commit edited, then those `near` the mutant.
fn screen<'a>(
    replay: &mut Replay<'a>,
    near: &[TestId],
    unkilled: &mut Unkilled<'a>,
) -> Result<Option<Finding>, TrialRequest> {
    let tests = replay.tests;
    for likely in [&tests.edited, near] {
        if !tests.is_proper_part(likely) {
            continue;
        }
        let filter = TestFilter::Only(likely.to_vec());
        let run = replay.ask(TrialRequest::Screen(filter.clone()))?;
        if let Some(finding) = confirm_kill(replay, run, filter)? {
            return Ok(Some(finding));
        }
        match &run.failure {
            // No module loads, so a run of all the tests would show nothing more.
            Some(RunFailure::Broken(why))
                if run.tests.is_empty() && spans_all_modules(likely, &tests.passed) =>
            {
                return Ok(Some(Finding::inconclusive(Cause::Broken, why)));
            }
            // Other results out of order are forgotten, but a hang is not worth waiting for twice.
            Some(RunFailure::Timeout | RunFailure::Memory) => {
                unkilled.add(run, |test| test.status == Status::Stuck);
                break;
            }
            _ => {}
        }
    }
    Ok(None)
}

fn spans_all_modules(some: &[TestId], all: &[TestId]) -> bool {
    all.iter()
        .all(|test| some.iter().any(|tried| tried.file == test.file))
}

/// Runs all the tests in order. Where a run is cut short, the next takes up those that are left.
fn run_all<'a>(
    replay: &mut Replay<'a>,
    unkilled: &mut Unkilled<'a>,
) -> Result<Option<Finding>, TrialRequest> {
    for round in 0..=MOST_RESUMES {
        let left = unkilled.tests_left(replay.tests);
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

        let filter = if round == 0 && known_before == 0 {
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
