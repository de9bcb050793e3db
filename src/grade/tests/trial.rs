use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::observation::RunFailure;
use crate::testing::seeded;
use Status::{Assertion, Passed};

#[test]
fn a_confirmed_failure_kills_with_its_evidence() {
    let evidence =
        |panel: &BaselineTests, mutant, parent| steady(panel, [mutant, Passed, parent]).evidence;
    assert_eq!(
        steady(&panel(), [Assertion, Passed, Passed]).killed_by,
        [id("b")]
    );
    assert_eq!(
        evidence(&panel(), Assertion, Passed),
        Some(Evidence::Assertion)
    );
    assert_eq!(
        evidence(&panel(), crash("f"), crash("f")),
        Some(Evidence::Reproduced)
    );
    assert_eq!(
        evidence(
            &BaselineTests {
                reproduces: false,
                ..panel()
            },
            crash("f"),
            crash("f")
        ),
        None
    );
    assert_eq!(
        evidence(
            &BaselineTests {
                count_crashes: true,
                ..panel()
            },
            crash("f"),
            Passed
        ),
        Some(Evidence::Crash)
    );
}

#[test]
fn a_test_that_is_skipped_on_the_mutant_is_no_survival() {
    assert_eq!(
        steady(&panel(), [Status::Skipped, Passed, Passed]).grade,
        Grade::Inconclusive(Cause::DidNotRun)
    );
}

#[test]
fn a_test_that_only_depends_on_order_says_nothing() {
    let needs_a = |request: &Request| {
        run(
            request,
            if asked(request).contains(&id("a")) {
                Passed
            } else {
                Assertion
            },
        )
    };
    assert_eq!(
        trial(
            &BaselineTests {
                first: vec![id("b")],
                ..panel()
            },
            needs_a
        )
        .grade,
        Grade::Survived
    );
}

/// What each test does in one run, `None` for not running, and what goes wrong with the run.
fn any_run() -> impl Strategy<Value = ([Option<Status>; 3], Option<RunFailure>)> {
    let failures = vec![
        crash("f"),
        crash("g"),
        Status::Broken,
        Status::Skipped,
        Status::Stuck,
    ];
    let status = prop_oneof![8 => Just(Passed), 3 => Just(Assertion), 2 => select(failures)];
    let failures = vec![
        RunFailure::Timeout,
        RunFailure::Died(String::new()),
        RunFailure::Broken(String::new()),
    ];
    (
        prop::array::uniform3(prop::option::weighted(0.95, status)),
        prop::option::weighted(0.1, select(failures)),
    )
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_the_runs_show_a_claim_has_been_observed(
        script in prop::collection::vec(any_run(), 1..9),
        first in prop::sample::subsequence(NAMES.map(id).to_vec(), 0..3),
    ) {
        let (mut script, mut runs) = (script.into_iter().cycle(), Vec::new());
        let finding = trial(&BaselineTests { first, ..panel() }, |request| {
            let (statuses, failure) = script.next().unwrap();
            let results = NAMES.map(id).into_iter().zip(statuses).filter(|(test, _)| asked(request).contains(test));
            let tests = results.filter_map(|(test, status)| Some(TestResult::new(test, status?, ""))).collect();
            runs.push((request.clone(), Observation { tests, failure, ..Observation::default() }));
            runs[runs.len() - 1].1.clone()
        });
        let seen = |test: &TestId, place: fn(&Request) -> bool, did: fn(&Status) -> bool| {
            runs.iter().filter(|(request, run)| place(request) && run.status(test).is_some_and(did)).count()
        };
        let on_mutant = |request: &Request| matches!(request, Request::Screen(_) | Request::Search(_) | Request::Confirm(_));
let is_final = |request: &Request| matches!(request, Request::Search(_) | Request::Confirm(_));
        let (passes, fails) = (|status: &Status| *status == Passed, Status::is_failure);
        for test in &finding.killed_by {
            prop_assert!(seen(test, on_mutant, fails) >= 2);
            prop_assert!(seen(test, |request| matches!(request, Request::Confirm(_)), fails) >= 1);
            prop_assert!(seen(test, |request| matches!(request, Request::Restored(_)), passes) >= 1);
        }
        prop_assert_eq!(finding.grade == Grade::Killed, !finding.killed_by.is_empty());
        if finding.grade == Grade::Survived {
            prop_assert!(NAMES.iter().all(|name| seen(&id(name), is_final, passes) > 0));
        }
    }
}
