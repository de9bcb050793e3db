//! Tests of what makes a commit fail the check.

use clap::ValueEnum;

use super::*;
use crate::settings::FailOn::{self, Inconclusive, NoTests, NotRun, Shown, Survivor, Waiver};

fn facts(verdict: Verdict) -> PolicyFacts {
    PolicyFacts {
        verdict,
        baseline: RunStatus::Green,
        lacks_tests: verdict == Verdict::NoTests,
        has_shown_survivor: false,
        causes: Vec::new(),
        has_waiver: false,
    }
}

/// Returns every condition that holds for this verdict, after an edit of the other facts.
fn holding(verdict: Verdict, edit: impl FnOnce(&mut PolicyFacts)) -> Vec<FailOn> {
    let mut facts = facts(verdict);
    edit(&mut facts);
    Policy::new(Some(FailOn::value_variants()), false).failed_on(&facts)
}

#[test]
fn by_default_only_survivors_and_missing_tests_fail_and_strict_adds_inconclusive() {
    for (verdict, lenient, strict) in [
        (Verdict::Driven, 0, 0),
        (Verdict::NoProductionHunks, 0, 0),
        (Verdict::Undriven, 1, 1),
        (Verdict::NoTests, 1, 1),
        (Verdict::Inconclusive, 0, 1),
    ] {
        let status = |strict| exit_status(&Policy::new(None, strict).failed_on(&facts(verdict)));
        assert_eq!(
            [status(false), status(true)],
            [lenient, strict],
            "{verdict:?}"
        );
    }
}

#[test]
fn only_an_unreached_survivor_is_shown() {
    assert_eq!(holding(Verdict::Undriven, |_| {}), [Survivor]);
    let unreached = holding(Verdict::Undriven, |facts| facts.has_shown_survivor = true);
    assert_eq!(unreached, [Survivor, Shown]);
}

#[test]
fn a_check_has_not_run_where_the_tests_never_met_the_mutant() {
    let with_cause = |cause| holding(Verdict::Inconclusive, |facts| facts.causes = vec![cause]);
    for cause in [Cause::DidNotRun, Cause::WrongCopy, Cause::Budget] {
        assert_eq!(with_cause(cause), [NotRun, Inconclusive]);
    }
    for cause in [Cause::Broken, Cause::Crash, Cause::Timeout, Cause::Flaky] {
        assert_eq!(with_cause(cause), [Inconclusive]);
    }
    let broken = holding(Verdict::Inconclusive, |facts| {
        facts.baseline = RunStatus::Broken
    });
    assert_eq!(broken, [NotRun, Inconclusive]);
}

#[test]
fn a_survivor_does_not_hide_a_language_with_no_tests() {
    assert_eq!(holding(Verdict::NoTests, |_| {}), [NoTests]);
    let both = holding(Verdict::Undriven, |facts| facts.lacks_tests = true);
    assert_eq!(both, [Survivor, NotRun]);
}

#[test]
fn a_waiver_can_fail_a_driven_commit() {
    assert_eq!(
        holding(Verdict::Driven, |facts| facts.has_waiver = true),
        [Waiver]
    );
}
