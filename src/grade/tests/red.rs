//! Tests of the rules of `--req` and `--test`.

use super::*;
use crate::observation::RunFailure;

/// Returns what it shows that `b` does this on the graft, where `covering` is the covering test.
fn red(covering: &str, b: Status) -> Red {
    red_class(&whole_run(Status::Passed), &whole_run(b), &[id(covering)])
}

#[test]
fn a_covering_tests_failure_on_the_graft_gives_the_class() {
    for (status, class) in [
        (Status::Assertion, FailureClass::Assertion),
        (crash("f"), FailureClass::Error),
        (Status::Broken, FailureClass::Error),
        (Status::Passed, FailureClass::None),
        (Status::Skipped, FailureClass::NotApplicable),
        (Status::Stuck, FailureClass::NotApplicable),
    ] {
        assert_eq!(red("b", status.clone()).class, class, "{status:?}");
    }
}

#[test]
fn the_failure_of_another_test_is_no_red() {
    assert_eq!(
        red("a", Status::Assertion).cause,
        Some(RedCause::UnrelatedFailure)
    );
}

#[test]
fn a_baseline_is_of_use_only_if_a_covering_test_passed() {
    let cause = |baseline: Observation| red_baseline(&baseline, &[id("b")])?.cause;
    assert_eq!(cause(whole_run(Status::Passed)), None);
    assert_eq!(cause(whole_run(Status::Skipped)), Some(RedCause::NoTestRan));
    assert_eq!(
        cause(whole_run(Status::Assertion)),
        Some(RedCause::InvalidBaseline)
    );
    assert_eq!(
        cause(Observation::failed(RunFailure::Timeout)),
        Some(RedCause::Timeout)
    );
}

#[test]
fn only_a_failure_in_a_finished_run_calls_for_the_other_tests() {
    let mut baseline = whole_run(Status::Assertion);
    assert!(may_need_other_tests(&baseline, &[id("b")]));
    assert!(!may_need_other_tests(&baseline, &[id("a")]));
    baseline.failure = Some(RunFailure::Memory);
    assert!(!may_need_other_tests(&baseline, &[id("b")]));
}

#[test]
fn a_red_is_the_second_of_two_runs() {
    use FailureClass::{Assertion, Error, None, NotApplicable};
    for (runs, expected) in [
        ([Assertion, None], NotApplicable),
        ([Error, Assertion], Assertion),
        ([None, Assertion], None),
        ([NotApplicable, Assertion], NotApplicable),
    ] {
        let mut left = runs.into_iter();
        let next_red = || {
            let class = left.next().unwrap();
            Ok(Red {
                class,
                ..Red::nothing_withheld()
            })
        };
        let found = confirm_red(next_red, |red| red).unwrap();
        assert_eq!(found.class, expected, "{runs:?}");
    }
}

#[test]
fn the_strongest_red_of_any_language_stands() {
    use FailureClass::{Assertion, Error, None, NotApplicable};
    for (weaker, stronger) in [
        (Error, Assertion),
        (NotApplicable, Error),
        (None, NotApplicable),
    ] {
        for classes in [vec![weaker, stronger], vec![stronger, weaker]] {
            assert_eq!(strongest_red(classes, |class| *class), Some(stronger));
        }
    }
}

#[test]
fn only_a_pass_is_excused_where_the_implementation_came_earlier() {
    let class = |b: Status, came_without_code: bool| {
        let found = red("b", b).unless_implemented_earlier(|| Ok(came_without_code));
        found.unwrap().class
    };
    assert_eq!(class(Status::Passed, true), FailureClass::NotApplicable);
    assert_eq!(class(Status::Passed, false), FailureClass::None);
    assert_eq!(class(Status::Assertion, true), FailureClass::Assertion);
}

#[test]
fn a_pass_always_fails_the_command_and_no_answer_fails_it_when_strict() {
    for (class, lenient, strict) in [
        (FailureClass::Assertion, 0, 0),
        (FailureClass::Error, 0, 0),
        (FailureClass::NotApplicable, 0, 1),
        (FailureClass::None, 1, 1),
    ] {
        assert_eq!(class.exit_status(false), lenient, "{class:?}");
        assert_eq!(class.exit_status(true), strict, "{class:?}");
    }
}
