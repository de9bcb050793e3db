//! Confirms a kill: its test must fail again on the mutant, and pass on the restored tree.

use super::replay::{Replay, TrialRequest};
use super::suspects::{Suspect, suspects};
use super::unkilled::Unkilled;
use crate::grade::finding::{Cause, Finding};
use crate::observation::{Observation, TestFilter};

/// Follows up what looks like a kill in `run`, which ran the tests of `filter` on the mutant.
/// Returns `None` if nothing in it does.
pub fn confirm_kill<'a>(
    replay: &mut Replay<'a>,
    run: &'a Observation,
    filter: TestFilter,
) -> Result<Option<Finding>, TrialRequest> {
    let Some(&suspect) = suspects(replay, run)?.first() else {
        return Ok(None);
    };

    // The usual case is that the test shows the same thing when it runs alone.
    let alone = TestFilter::Only(vec![suspect.test.id.clone()]);
    let fails_alone = suspect.fails_alike_in(replay.ask(TrialRequest::Confirm(alone.clone()))?);
    if fails_alone && suspect.passes_in(replay.ask(TrialRequest::Restored(alone))?) {
        return Ok(Some(Finding::killed(suspect.evidence, suspect.test)));
    }

    // It may need the tests before it, so both trees are tried with all the tests in order.
    let in_order = replay.ask(TrialRequest::Confirm(TestFilter::All))?;
    if let Some(finding) = confirm_in_order(replay, run, in_order)? {
        return Ok(Some(finding));
    }

    // A test that fails out of order on both trees, and passes in order on both, only depends on
    // order. It says nothing of the mutant, so the run in order decides.
    let restored_fails_out_of_order = fails_alone
        || (filter != TestFilter::All
            && suspect.fails_in(replay.ask(TrialRequest::Restored(filter))?));
    let only_depends_on_order = restored_fails_out_of_order
        && suspect.passes_in(in_order)
        && suspect.passes_in(replay.ask(TrialRequest::Restored(TestFilter::All))?);
    if !only_depends_on_order {
        return Ok(Some(flaky(suspect)));
    }
    let mut unkilled = Unkilled::default();
    unkilled.add(in_order, |test| replay.has_a_say(&test.id));
    Ok(Some(unkilled.finding(replay.tests)))
}

/// Follows up the suspects of a run of all the tests in order. Returns `None` if it has none.
fn confirm_in_order<'a>(
    replay: &mut Replay<'a>,
    first_run: &'a Observation,
    in_order: &'a Observation,
) -> Result<Option<Finding>, TrialRequest> {
    let suspects = suspects(replay, in_order)?;
    let Some(&strongest) = suspects.first() else {
        return Ok(None);
    };

    // One failure is never a kill, so a test that had not failed before must do it again.
    let other_run = if suspects
        .iter()
        .any(|suspect| suspect.fails_alike_in(first_run))
    {
        first_run
    } else {
        replay.ask(TrialRequest::Confirm(TestFilter::All))?
    };
    let restored = replay.ask(TrialRequest::Restored(TestFilter::All))?;

    let killer = suspects
        .iter()
        .find(|suspect| suspect.fails_alike_in(other_run) && suspect.passes_in(restored));
    Ok(Some(match killer {
        Some(killer) => Finding::killed(killer.evidence, killer.test),
        None => flaky(strongest),
    }))
}

fn flaky(suspect: Suspect) -> Finding {
    let message = format!(
        "{} does not give the same result each time",
        suspect.test.id
    );
    Finding::inconclusive(Cause::Flaky, message)
}
