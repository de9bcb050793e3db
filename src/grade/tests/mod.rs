//! Tests of the rules, on runs that the tests make up.

mod audit;
mod guards;
mod ladder;
mod policy;
mod proof;
mod red;
mod trial;

use super::rules::CrashRules;
use super::*;
use crate::observation::{CrashSite, Observation, Status, TestFilter, TestResult};
use crate::path::RepoPath;
use crate::test_id::{TestId, TestName};

const NAMES: [&str; 3] = ["a", "b", "c"];

fn id(name: &str) -> TestId {
    TestId::new(
        RepoPath::new("t"),
        TestName::function(vec![name.to_owned()]),
    )
}

fn crash(function: &str) -> Status {
    Status::Crash(CrashSite {
        kind: "ValueError".into(),
        function: function.into(),
        is_stub: false,
    })
}

/// Returns a baseline in which all three tests passed.
fn three_tests() -> BaselineTests {
    with_crash_rules(true, false)
}

fn with_crash_rules(reproduced_kills: bool, any_kills: bool) -> BaselineTests {
    BaselineTests {
        passed: NAMES.map(id).into(),
        edited: Vec::new(),
        set_aside: Vec::new(),
        looks_past_hangs: true,
        crashes: CrashRules {
            reproduced_kills,
            trusts_unplaced: true,
            any_kills,
        },
    }
}

fn asked(request: &TrialRequest) -> Vec<TestId> {
    match request {
        TrialRequest::Screen(filter)
        | TrialRequest::Search(filter)
        | TrialRequest::Confirm(filter)
        | TrialRequest::Restored(filter) => match filter {
            TestFilter::All => NAMES.map(id).into(),
            TestFilter::Only(tests) => tests.clone(),
        },
        TrialRequest::Parent(tests) => tests.clone(),
        TrialRequest::Shared(_) => NAMES.map(id).into(),
    }
}

/// Returns a run in which test `b` does this, and the others that were asked for pass.
fn run(request: &TrialRequest, b: Status) -> Observation {
    let mut run = Observation::default();
    for test in asked(request) {
        let status = if test.name() == "b" {
            b.clone()
        } else {
            Status::Passed
        };
        run.tests.push(TestResult::new(test, status, ""));
    }
    run
}

/// Returns a run of all three tests, in which `b` does this and the others pass.
fn whole_run(b: Status) -> Observation {
    run(&TrialRequest::Search(TestFilter::All), b)
}

fn trial(tests: &BaselineTests, mut answer: impl FnMut(&TrialRequest) -> Observation) -> Finding {
    let mut trial = Trial::new(tests, TrialHints::default());
    for _ in 0..200 {
        match trial.request() {
            Some(request) => trial.tell(answer(request)),
            None => break,
        }
    }
    trial.finding().expect("the trial ends").clone()
}

/// Returns the finding where `b` always does the same on the mutant, on the commit and on its parent.
fn steady(tests: &BaselineTests, [mutant, commit, parent]: [Status; 3]) -> Finding {
    trial(tests, |request| match request {
        TrialRequest::Screen(_)
        | TrialRequest::Search(_)
        | TrialRequest::Confirm(_)
        | TrialRequest::Shared(_) => run(request, mutant.clone()),
        TrialRequest::Restored(_) => run(request, commit.clone()),
        TrialRequest::Parent(_) => run(request, parent.clone()),
    })
}
