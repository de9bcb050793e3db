//! Looks for a test that kills: first among the likely ones, then among all.

use super::confirm::confirm_kill;
use super::hang::confirm_hang;
use super::in_order::run_each;
use super::replay::{Replay, TrialRequest};
use super::shared::search_among;
use super::unkilled::Unkilled;
use crate::grade::finding::{Cause, Finding};
use crate::observation::{RunFailure, Status, TestFilter};
use crate::test_id::TestId;

pub fn search(replay: &mut Replay, reaching: Option<&[TestId]>) -> Result<Finding, TrialRequest> {
    let mut unkilled = Unkilled::default();
    if let Some(finding) = screen(replay, reaching, &mut unkilled)? {
        return Ok(finding);
    }
    if let Some(reaching) = reaching
        && let Some(finding) = search_among(replay, reaching, unkilled.clone())?
    {
        return Ok(finding);
    }
    if let Some(finding) = run_each(replay, None, &mut unkilled)? {
        return Ok(finding);
    }
    if let Some(finding) = confirm_hang(replay, unkilled.hung_tests())? {
        return Ok(finding);
    }
    Ok(unkilled.finding(replay.tests))
}

/// Runs the tests that the commit edited, less any that are known not to reach the mutant.
fn screen<'a>(
    replay: &mut Replay<'a>,
    reaching: Option<&[TestId]>,
    unkilled: &mut Unkilled<'a>,
) -> Result<Option<Finding>, TrialRequest> {
    let tests = replay.tests;
    let next = reaching.unwrap_or(&tests.passed);
    let mut likely = tests.edited.clone();
    likely.retain(|test| reaching.is_none_or(|reaching| reaching.contains(test)));
    if likely.is_empty() || likely.len() == next.len() {
        return Ok(None);
    }
    let filter = TestFilter::Only(likely.clone());
    let run = replay.ask(TrialRequest::Screen(filter.clone()))?;
    if let Some(finding) = confirm_kill(replay, run, filter)? {
        return Ok(Some(finding));
    }
    match &run.failure {
        // No module loads, so a run of all the tests would show nothing more.
        Some(RunFailure::Broken(why))
            if run.tests.is_empty() && spans_all_modules(&likely, &tests.passed) =>
        {
            return Ok(Some(Finding::inconclusive(Cause::Broken, why)));
        }
        // Other results out of order are forgotten, but a hang is not worth waiting for twice.
        Some(RunFailure::Timeout | RunFailure::Memory) => {
            unkilled.add(run, |test| test.status == Status::Stuck);
        }
        _ => {}
    }
    Ok(None)
}

fn spans_all_modules(some: &[TestId], all: &[TestId]) -> bool {
    all.iter()
        .all(|test| some.iter().any(|tried| tried.file == test.file))
}
