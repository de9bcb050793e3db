//! Tests of the class that `--req` and `--test` give to a run on the graft.

use super::*;

/// Returns what it shows that `b` does this on the graft, where `covering` is the covering test.
fn red(covering: &str, b: Status) -> Red {
    let everything = TrialRequest::Search(TestFilter::All);
    red_class(
        &run(&everything, Status::Passed),
        &run(&everything, b),
        &[id(covering)],
    )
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
