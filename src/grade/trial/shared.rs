//! Lets a mutant face by itself only the tests that reach it, and the others together with other mutants.
//!
//! The shared run has all the tests in order, since one that never reaches a mutant may still check
//! what an earlier one has left behind. Anything unexpected there only has the mutant tried by itself.

use std::collections::HashSet;

use super::hang::confirm_hang;
use super::in_order::run_each;
use super::replay::{Replay, ResultAlone, TrialRequest};
use super::unkilled::Unkilled;
use crate::grade::baseline::BaselineTests;
use crate::grade::finding::{Finding, Grade};
use crate::observation::{Observation, RunFailure, Status, TestFilter, TestResult};
use crate::test_id::TestId;

/// Returns `None` if the mutant must face all the tests by itself after all.
pub fn search_among<'a>(
    replay: &mut Replay<'a>,
    reaching: &[TestId],
    mut unkilled: Unkilled<'a>,
) -> Result<Option<Finding>, TrialRequest> {
    if let Some(finding) = run_each(replay, Some(reaching), &mut unkilled)? {
        return Ok(Some(finding));
    }
    let first_failure = unkilled.first_failure(reaching);
    if let Some(test) = first_failure {
        // It may only lack a test that comes before it.
        let alone = TestFilter::Only(vec![test.clone()]);
        if replay.ask(TrialRequest::Restored(alone))?.status(test) != Some(&Status::Passed) {
            return Ok(None);
        }
        if unkilled.hangs() > 0 {
            let kill = confirm_hang(replay, unkilled.hung_tests())?;
            return Ok(kill.or_else(|| Some(unkilled.finding(replay.tests))));
        }
    }
    if unkilled.has_run_failure() || !unkilled.tests_left(reaching).is_empty() {
        return Ok(None);
    }

    let result = first_failure.map_or(ResultAlone::Passed, |_test| ResultAlone::Failed);
    let shared = replay.ask(TrialRequest::Shared(result))?;
    if shared.tests.is_empty() {
        return Ok(None);
    }
    if result == ResultAlone::Failed {
        return Ok(Some(unkilled.finding(replay.tests)));
    }
    let faced: HashSet<&TestId> = reaching.iter().collect();
    unkilled.add(shared, |test| {
        replay.has_a_say(&test.id) && !faced.contains(&test.id)
    });
    Ok(Some(unkilled.finding(replay.tests)).filter(|finding| finding.grade == Grade::Survived))
}

/// Says whether a shared run counts for its mutants. If not, returns the tests that failed there.
/// `may_fail` are those that reach a mutant which has failed tests already. Even they must not
/// fail an assertion, since that could be a kill.
pub fn check_shared_run<'r>(
    run: &'r Observation,
    tests: &BaselineTests,
    may_fail: &HashSet<&TestId>,
) -> Result<(), Vec<&'r TestId>> {
    let is_new_failure = |test: &&TestResult| {
        let is_expected = may_fail.contains(&test.id) && test.status != Status::Assertion;
        test.status.is_failure() && !is_expected && !tests.set_aside.contains(&test.id)
    };
    let failed: Vec<&TestId> = run
        .tests
        .iter()
        .filter(is_new_failure)
        .map(|test| &test.id)
        .collect();

    let is_whole = run.has_passed(tests.passed.iter().filter(|test| !may_fail.contains(test)));
    // A module that has no test with a say may fail to load, as it did in the baseline.
    let has_ended_well = matches!(run.failure, None | Some(RunFailure::Broken(_)));
    if failed.is_empty() && is_whole && has_ended_well {
        Ok(())
    } else {
        Err(failed)
    }
}
