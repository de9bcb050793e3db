//! Checks how the failure of a Python test is classed: as an assertion, a crash or a broken tree.
//!
//! One commit holds all the cases. Each case is a function with one changed line and a test that
//! calls only that function, so the function's row shows how that test's failure was classed.

mod cases;

use std::collections::BTreeMap;

use crate::support::*;
use cases::{
    Case, Class, PRODUCTION_HELPERS, TEST_HELPERS, UNDER_EITHER_RUNNER, UNDER_PYTEST_ONLY,
};

impl Class {
    /// Returns the row that `--classic` gives. Only an assertion kills there.
    fn plain_row(self) -> &'static str {
        match self {
            Self::Assertion => "killed assertion",
            Self::Crash => "inconclusive crash",
            Self::MissingName | Self::Broken => "inconclusive broken",
        }
    }

    /// Returns the row that `--classic --count-crashes` gives.
    fn row_where_crashes_count(self) -> &'static str {
        match self {
            Self::Assertion => "killed assertion",
            Self::Crash | Self::MissingName => "killed crash",
            Self::Broken => "inconclusive broken",
        }
    }
}

/// Returns a function that holds no guard, so that a revert is the only mutant that it gets.
fn function(name: &str, value: &str) -> String {
    format!("def {name}():\n    value = {value}\n    return value\n")
}

fn test_class(case: &Case) -> String {
    let name = case.name;
    let body = case.test.replace("SUBJECT", &format!("a.{name}"));
    let indented = body.replace('\n', "\n    ");
    format!("class Test_{name}(unittest.TestCase):\n    {indented}\n")
}

fn commit_with(cases: &[&Case]) -> Repo {
    let mut old = PRODUCTION_HELPERS.to_owned();
    let mut new = PRODUCTION_HELPERS.to_owned();
    let mut tests = TEST_HELPERS.to_owned();
    for case in cases {
        old += &function(case.name, case.old_value);
        new += &function(case.name, "2");
        tests += &test_class(case);
    }
    Repo::python(&old, &new, &tests)
}

/// Returns each row's outcome, with its evidence or cause, by the name of its function.
fn rows_by_function(repo: &Repo, script: &str) -> BTreeMap<String, String> {
    let receipt = repo.json(script);
    assert_eq!(receipt["baseline"]["status"], "green", "{receipt}");
    let functions = each(&receipt["rows"], &["function"]);
    let outcomes = each(&receipt["rows"], &["outcome", "evidence", "cause"]);
    functions.into_iter().zip(outcomes).collect()
}

fn assert_classes(runner: &str, cases: &[&Case]) {
    let repo = commit_with(cases);
    let script = format!("witness --runner {runner} --classic");
    let plain = rows_by_function(&repo, &script);
    let counting = rows_by_function(&repo, &format!("{script} --count-crashes"));
    for Case { name, class, .. } in cases {
        assert_eq!(plain[*name], class.plain_row(), "{name}");
        assert_eq!(
            counting[*name],
            class.row_where_crashes_count(),
            "{name}, with --count-crashes"
        );
    }
}

#[test]
fn failures_are_classed_under_unittest() {
    let cases: Vec<&Case> = UNDER_EITHER_RUNNER.iter().collect();
    assert_classes("unittest", &cases);
}

#[test]
fn failures_are_classed_under_pytest() {
    let cases: Vec<&Case> = UNDER_EITHER_RUNNER
        .iter()
        .chain(UNDER_PYTEST_ONLY)
        .collect();
    assert_classes("pytest", &cases);
}
