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

/// What is known of where a kill may be found. It changes an outcome only where a test depends on
/// those before it.
#[derive(Clone, Debug, Default)]
pub struct TrialHints {
    /// This killed the same edit in an earlier run of witness.
    pub past_killer: Option<TestId>,
    /// Of the edited tests, only these are worth a run of their own. `None` means all.
    pub near: Option<Vec<TestId>>,
    /// Where these are given, the mutant may share its run of the other tests.
    pub reaching: Option<Vec<TestId>>,
}

pub fn search(replay: &mut Replay, hints: &TrialHints) -> Result<Finding, TrialRequest> {
    let mut unkilled = Unkilled::default();
    let (tests, reaching) = (replay.tests, hints.reaching.as_deref());
    let edited = hints.near.as_deref().unwrap_or(&tests.edited);
    for likely in [hints.past_killer.as_slice(), edited] {
        let is_worth_a_run =
            !likely.is_empty() && likely.len() < reaching.unwrap_or(&tests.passed).len();
        if is_worth_a_run
            && unkilled.hangs() == 0
            && let Some(finding) = screen(replay, likely, &mut unkilled)?
        {
            return Ok(finding);
        }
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

/// Runs some likely killers.
fn screen<'a>(
    replay: &mut Replay<'a>,
    likely: &[TestId],
    unkilled: &mut Unkilled<'a>,
) -> Result<Option<Finding>, TrialRequest> {
    let tests = replay.tests;
    let filter = TestFilter::Only(likely.to_vec());
    let run = replay.ask(TrialRequest::Screen(filter.clone()))?;
    if let Some(finding) = confirm_kill(replay, run, filter)? {
        return Ok(Some(finding));
    }
    match &run.failure {
        // No module loads, so a run of all the tests would show nothing more.
        Some(RunFailure::Broken(why))
            if run.tests.is_empty()
                && (run.stops_every_module || spans_all_modules(likely, &tests.passed)) =>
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
