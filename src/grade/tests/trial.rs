//! Tests of the trial of one mutant.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::observation::RunFailure;
use crate::testing::seeded;
use Status::{Assertion, Passed};

#[test]
fn a_confirmed_assertion_kills() {
    let finding = steady(&three_tests(), [Assertion, Passed, Passed]);
    assert_eq!(finding.killed_by, [id("b")]);
    assert_eq!(finding.evidence, Some(Evidence::Assertion));
}

#[test]
fn a_crash_kills_if_it_is_reproduced_or_if_crashes_count() {
    let evidence = |tests, parent| steady(&tests, [crash("f"), Passed, parent]).evidence;
    assert_eq!(
        evidence(three_tests(), crash("f")),
        Some(Evidence::Reproduced)
    );
    assert_eq!(evidence(with_crash_rules(false, false), crash("f")), None);
    assert_eq!(
        evidence(with_crash_rules(true, true), Passed),
        Some(Evidence::Crash)
    );
}

#[test]
fn a_stub_reproduces_nothing() {
    let stub = Status::Crash(CrashSite {
        is_stub: true,
        ..CrashSite::default()
    });
    let finding = |tests| steady(&tests, [stub.clone(), Passed, stub.clone()]);
    assert_eq!(
        finding(three_tests()).grade,
        Grade::Inconclusive(Cause::Crash)
    );
    assert_eq!(
        finding(with_crash_rules(true, true)).evidence,
        Some(Evidence::Crash)
    );
}

/// How test `b` does, where it passed a bound of 10 s in the search on the mutant.
#[derive(Clone)]
struct HangingTest {
    bound_passed: RunFailure,
    on_commit: Duration,
    on_parent: Status,
    alone_on_mutant: Status,
}

impl HangingTest {
    const REPRODUCED: Self = Self {
        bound_passed: RunFailure::Timeout,
        on_commit: Duration::from_millis(400),
        on_parent: Status::Stuck,
        alone_on_mutant: Status::Stuck,
    };

    fn finding(&self, tests: &BaselineTests) -> Finding {
        trial(tests, |request| match request {
            TrialRequest::Screen(_) | TrialRequest::Search(_) => Observation {
                failure: Some(self.bound_passed.clone()),
                took: Duration::from_secs(10),
                ..run(request, Status::Stuck)
            },
            TrialRequest::Restored(_) => Observation {
                took: self.on_commit,
                ..run(request, Passed)
            },
            TrialRequest::Shared(_) => Observation::default(),
            TrialRequest::Parent(_) => run(request, self.on_parent.clone()),
            TrialRequest::Confirm(_) => run(request, self.alone_on_mutant.clone()),
        })
    }
}

#[test]
fn a_hang_kills_only_if_a_quick_test_hangs_again_and_on_the_parent() {
    let hang = HangingTest::REPRODUCED;
    assert_eq!(
        hang.finding(&three_tests()).evidence,
        Some(Evidence::Reproduced)
    );
    assert_eq!(hang.finding(&with_crash_rules(false, true)).evidence, None);
    for look_alike in [
        HangingTest {
            on_commit: Duration::from_millis(600),
            ..hang.clone()
        },
        HangingTest {
            on_parent: Assertion,
            ..hang.clone()
        },
        HangingTest {
            alone_on_mutant: Passed,
            ..hang.clone()
        },
        HangingTest {
            bound_passed: RunFailure::Memory,
            ..hang.clone()
        },
    ] {
        let grade = look_alike.finding(&three_tests()).grade;
        assert_eq!(grade.outcome(), Outcome::Inconclusive);
    }
}

#[test]
fn a_missing_name_is_a_crash_only_if_the_parent_misses_it_too() {
    let missing = || Status::Missing(CrashSite::default());
    let grade = |parent| steady(&with_crash_rules(false, true), [missing(), Passed, parent]).grade;
    assert_eq!(grade(missing()), Grade::Killed);
    assert_eq!(grade(Passed), Grade::Inconclusive(Cause::Broken));
}

#[test]
fn a_test_that_is_skipped_on_the_mutant_is_no_survival() {
    let finding = steady(&three_tests(), [Status::Skipped, Passed, Passed]);
    assert_eq!(finding.grade, Grade::Inconclusive(Cause::DidNotRun));
}

#[test]
fn a_test_that_only_depends_on_order_says_nothing() {
    let b_needs_a = |request: &TrialRequest| {
        let a_runs_first = asked(request).contains(&id("a"));
        run(request, if a_runs_first { Passed } else { Assertion })
    };
    let tests = BaselineTests {
        edited: vec![id("b")],
        ..three_tests()
    };
    assert_eq!(trial(&tests, b_needs_a).grade, Grade::Survived);
}

/// What would happen in one run, whichever tests are asked for.
#[derive(Clone, Debug)]
struct ScriptedRun {
    /// A test with no status does not run.
    statuses: [Option<Status>; 3],
    failure: Option<RunFailure>,
}

impl ScriptedRun {
    fn answer(&self, request: &TrialRequest) -> Observation {
        let mut run = Observation {
            failure: self.failure.clone(),
            ..Observation::default()
        };
        for (test, status) in NAMES.map(id).into_iter().zip(self.statuses.clone()) {
            if let Some(status) = status
                && asked(request).contains(&test)
            {
                run.tests.push(TestResult::new(test, status, ""));
            }
        }
        run
    }
}

fn any_run() -> impl Strategy<Value = ScriptedRun> {
    let rare = vec![
        crash("f"),
        crash("g"),
        Status::Broken,
        Status::Skipped,
        Status::Stuck,
    ];
    let status = prop_oneof![8 => Just(Passed), 3 => Just(Assertion), 2 => select(rare)];
    let failures = vec![
        RunFailure::Timeout,
        RunFailure::Died(String::new()),
        RunFailure::Broken(String::new()),
    ];
    (
        prop::array::uniform3(prop::option::weighted(0.95, status)),
        prop::option::weighted(0.1, select(failures)),
    )
        .prop_map(|(statuses, failure)| ScriptedRun { statuses, failure })
}

/// Asserts that the runs which were made support what the trial says.
fn check_trial(script: &[ScriptedRun], edited: Vec<TestId>) {
    use TrialRequest::{Confirm, Restored, Screen, Search};

    let mut script = script.iter().cycle();
    let mut runs = Vec::new();
    let finding = trial(
        &BaselineTests {
            edited,
            ..three_tests()
        },
        |request| {
            let run = script.next().unwrap().answer(request);
            runs.push((request.clone(), run.clone()));
            run
        },
    );
    let requests_where = |test: &TestId, did: fn(&Status) -> bool| -> Vec<&TrialRequest> {
        let matching = runs
            .iter()
            .filter(|(_, run)| run.status(test).is_some_and(did));
        matching.map(|(request, _)| request).collect()
    };

    assert_eq!(
        finding.grade == Grade::Killed,
        !finding.killed_by.is_empty()
    );
    for killer in &finding.killed_by {
        let mut failed = requests_where(killer, Status::is_failure);
        failed.retain(|request| matches!(request, Screen(_) | Search(_) | Confirm(_)));
        assert!(failed.len() >= 2);
        assert!(failed.iter().any(|request| matches!(request, Confirm(_))));
        let passed = requests_where(killer, |status| *status == Passed);
        assert!(passed.iter().any(|request| matches!(request, Restored(_))));
    }
    if finding.grade == Grade::Survived {
        for test in NAMES.map(id) {
            let passed = requests_where(&test, |status| *status == Passed);
            assert!(
                passed
                    .iter()
                    .any(|request| matches!(request, Search(_) | Confirm(_)))
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_the_runs_show_a_claim_has_been_observed(
        script in prop::collection::vec(any_run(), 1..9),
        edited in subsequence(NAMES.map(id).to_vec(), 0..3),
    ) {
        check_trial(&script, edited);
    }
}

#[test]
fn tests_whose_baseline_hung_judge_no_survivor() {
    let mut run = whole_run(Assertion);
    assert!(Baseline::of(&run, |_| true).can_judge_survivors(&run));
    run.failure = Some(RunFailure::Timeout);
    assert!(!Baseline::of(&run, |_| true).can_judge_survivors(&run));
}
