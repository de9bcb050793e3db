mod guards;
mod ladder;
mod trial;

use super::*;
use crate::observation::{CrashSite, Observation, Status, TestFilter, TestResult};
use crate::path::RepoPath;
use crate::test_id::TestId;

const NAMES: [&str; 3] = ["a", "b", "c"];

fn id(name: &str) -> TestId {
    TestId::new(
        RepoPath::new("t"),
        crate::test_id::TestName::function(vec![name.to_owned()]),
    )
}

fn crash(function: &str) -> Status {
    Status::Crash(CrashSite {
        kind: "ValueError".into(),
        function: function.into(),
    })
}

fn panel() -> BaselineTests {
    BaselineTests {
        passed: NAMES.map(id).into(),
        reproduces: true,
        ..BaselineTests::default()
    }
}

fn asked(request: &Request) -> Vec<TestId> {
    match request {
        Request::Screen(filter)
        | Request::Search(filter)
        | Request::Confirm(filter)
        | Request::Restored(filter) => match filter {
            TestFilter::All => NAMES.map(id).into(),
            TestFilter::Only(tests) => tests.clone(),
        },
        Request::Parent(tests) => tests.clone(),
    }
}

/// A run in which test `b` does this, and the others that were asked for pass.
fn run(request: &Request, b: Status) -> Observation {
    let result = |test: TestId| {
        TestResult::new(
            test.clone(),
            if test.name() == "b" {
                b.clone()
            } else {
                Status::Passed
            },
            "",
        )
    };
    Observation {
        tests: asked(request).into_iter().map(result).collect(),
        ..Observation::default()
    }
}

fn trial(panel: &BaselineTests, mut world: impl FnMut(&Request) -> Observation) -> Finding {
    let mut answers = Vec::new();
    loop {
        match judge(panel, &[], &answers) {
            Ok(finding) => return finding,
            Err(request) => answers.push(world(&request)),
        }
        assert!(answers.len() < 200, "the trial does not end");
    }
}

/// The finding where `b` always does the same on the mutant, on the commit and on its parent.
fn steady(panel: &BaselineTests, [mutant, commit, parent]: [Status; 3]) -> Finding {
    trial(panel, |request| match request {
        Request::Screen(_) | Request::Search(_) | Request::Confirm(_) => {
            run(request, mutant.clone())
        }
        Request::Restored(_) => run(request, commit.clone()),
        Request::Parent(_) => run(request, parent.clone()),
    })
}

#[test]
fn a_covering_tests_failure_on_the_graft_gives_the_class() {
    let everything = Request::Search(TestFilter::All);
    let class = |status| {
        red_class(
            &run(&everything, Status::Passed),
            &run(&everything, status),
            &[id("b")],
        )
        .class
    };
    assert_eq!(
        [
            Status::Assertion,
            crash("f"),
            Status::Broken,
            Status::Passed,
            Status::Skipped,
            Status::Stuck
        ]
        .map(class),
        [
            FailureClass::Assertion,
            FailureClass::Error,
            FailureClass::Error,
            FailureClass::None,
            FailureClass::NotApplicable,
            FailureClass::NotApplicable
        ]
    );
    let beside = red_class(
        &run(&everything, Status::Passed),
        &run(&everything, Status::Assertion),
        &[id("a")],
    );
    assert_eq!(beside.cause, Some(RedCause::UnrelatedFailure));
}
