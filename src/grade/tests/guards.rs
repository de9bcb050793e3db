//! The checks that stand between a run and a false `driven`. Each cites its proof in witness-proofs.toml.

use super::*;
use crate::observation::RunFailure;
use Status::{Assertion, Passed};

fn verdict(rows: &[(Unit, Outcome)]) -> Verdict {
    Tally {
        rows: rows.to_vec(),
        ..Tally::default()
    }
    .verdict()
}

const KILLED: (Unit, Outcome) = (Unit::Hunk, Outcome::Killed);

// guard:proof survivor-outvoted
#[test]
fn one_survivor_outweighs_every_kill() {
    let found = verdict(&[KILLED, (Unit::Statement, Outcome::Survived), KILLED]);
    assert_eq!(found, Verdict::Undriven, "a survivor");
}

// guard:proof ungraded-row-ignored
#[test]
fn an_ungraded_row_keeps_a_commit_from_being_driven() {
    let found = verdict(&[KILLED, (Unit::Hunk, Outcome::Inconclusive)]);
    assert_eq!(found, Verdict::Inconclusive, "an ungraded row");
}

// guard:proof driven-without-a-kill
#[test]
fn declarations_alone_are_not_driven() {
    let found = verdict(&[(Unit::Declaration, Outcome::Inconclusive)]);
    assert_eq!(found, Verdict::Inconclusive, "no kill");
}

// guard:proof other-baseline-ignored
#[test]
fn kills_in_one_language_do_not_cover_a_red_baseline_in_another() {
    let found = Tally {
        rows: vec![KILLED],
        lacks_baseline: true,
        ..Tally::default()
    }
    .verdict();
    assert_eq!(found, Verdict::Inconclusive, "a red baseline");
}

// guard:proof untested-language-ignored
#[test]
fn kills_in_one_language_do_not_cover_an_untested_one() {
    let found = Tally {
        rows: vec![KILLED],
        lacks_tests: true,
        ..Tally::default()
    }
    .verdict();
    assert_eq!(found, Verdict::NoTests, "no tests");
}

// guard:proof any-crash-reproduces
#[test]
fn a_crash_that_the_parent_does_not_share_is_no_kill() {
    let found = steady(&three_tests(), [crash("f"), Passed, crash("g")]).grade;
    assert_eq!(found, Grade::Inconclusive(Cause::Crash), "another crash");
}

// guard:proof broken-kills
#[test]
fn a_broken_test_is_no_kill_even_where_crashes_count() {
    let tests = with_crash_rules(true, true);
    let found = steady(&tests, [Status::Broken, Passed, Status::Broken]).grade;
    assert_eq!(found, Grade::Inconclusive(Cause::Broken), "a broken test");
}

// guard:proof kill-unconfirmed
#[test]
fn a_failure_that_does_not_come_again_is_no_kill() {
    let mut first = Some(Assertion);
    let found = trial(&three_tests(), |request| {
        run(request, first.take().unwrap_or(Passed))
    })
    .grade;
    assert_eq!(found, Grade::Inconclusive(Cause::Flaky), "one failure");
}

// guard:proof restored-tree-unchecked
#[test]
fn a_test_that_fails_on_the_restored_tree_too_is_no_kill() {
    let found = steady(&three_tests(), [Assertion, Assertion, Passed]).grade;
    assert_eq!(found, Grade::Inconclusive(Cause::Flaky), "always red");
}

// guard:proof set-aside-test-kills
#[test]
fn a_test_that_did_not_pass_in_the_baseline_cannot_kill() {
    let tests = BaselineTests {
        passed: vec![id("a")],
        ..three_tests()
    };
    let found = steady(&tests, [Assertion, Passed, Passed]).grade;
    assert_eq!(found, Grade::Survived, "no judge");
}

// guard:proof wrong-copy-ignored
#[test]
fn a_failure_in_another_copy_of_the_code_is_no_kill() {
    let found = trial(&three_tests(), |request| match request {
        TrialRequest::Restored(_) => run(request, Passed),
        _ => Observation {
            failure: Some(RunFailure::WrongCopy("installed".into())),
            ..run(request, Assertion)
        },
    })
    .grade;
    assert_eq!(found, Grade::Inconclusive(Cause::WrongCopy), "another copy");
}

// guard:proof empty-baseline-is-green
#[test]
fn a_baseline_in_which_no_test_ran_is_not_green() {
    let found = Baseline::of(&Observation::default(), |_| false).status;
    assert_eq!(found, RunStatus::Empty, "nothing ran");
}
