//! The whole receipt of a commit, for each history and way of grading.

use super::history::history;
use super::reports::every_format;
use super::transcript::{assert_masked, assert_run};
use crate::support::Repo;

/// With one job, the log names and the counts of builds and test runs are the same on each run.
const WITNESS: &str = "witness --jobs 1 --json";

/// The search takes most of a run, so only one snapshot has it.
#[track_caller]
fn assert_receipt(name: &str, repo: &Repo, flags: &str) {
    assert_run(
        name,
        repo,
        format!("{WITNESS} --search 0 {flags}").trim_end(),
    );
}

#[test]
fn python_by_default() {
    let repo = history("python");
    assert_receipt("python_plan", &repo, "--dry-run");
    assert_run("python_plan_text", &repo, "witness --dry-run");
    assert_run("python_default", &repo, WITNESS);
    assert_masked("python_reports", &repo, &every_format(&repo, "HEAD"));
}

#[test]
fn python_on_the_plain_engine() {
    assert_receipt("python_plain", &history("python"), "--engine plain");
}

#[test]
fn python_deep() {
    assert_receipt("python_deep", &history("python"), "--deep");
}

#[test]
fn python_classic() {
    assert_receipt("python_classic", &history("python"), "--classic");
}

#[test]
fn rust_by_default() {
    let repo = history("rust");
    assert_receipt("rust_plan", &repo, "--dry-run");
    assert_run("rust_plan_text", &repo, "witness --dry-run");
    assert_receipt("rust_default", &repo, "");
}

#[test]
fn rust_on_the_plain_engine() {
    assert_receipt("rust_plain", &history("rust"), "--engine plain");
}

#[test]
fn rust_deep() {
    assert_receipt("rust_deep", &history("rust"), "--deep");
}

#[test]
fn rust_classic() {
    assert_receipt("rust_classic", &history("rust"), "--classic");
}

#[test]
fn mixed_by_default() {
    let repo = history("mixed");
    assert_receipt("mixed_plan", &repo, "--dry-run");
    assert_run("mixed_plan_text", &repo, "witness --dry-run");
    assert_receipt("mixed_default", &repo, "");
    assert_masked("mixed_reports", &repo, &every_format(&repo, "HEAD"));
}

#[test]
fn mixed_on_the_plain_engine() {
    assert_receipt("mixed_plain", &history("mixed"), "--engine plain");
}

#[test]
fn mixed_deep() {
    assert_receipt("mixed_deep", &history("mixed"), "--deep");
}

#[test]
fn mixed_classic() {
    assert_receipt("mixed_classic", &history("mixed"), "--classic");
}

#[test]
fn tests_that_pass_on_the_parent() {
    let repo = history("green_parent");
    assert_receipt("green_parent", &repo, "");
}

#[test]
fn a_new_test_that_is_skipped() {
    let repo = history("skipped_test");
    assert_receipt("skipped_test", &repo, "");
}

#[test]
fn an_old_test_that_fails() {
    let repo = history("red_baseline");
    assert_receipt("red_baseline", &repo, "");
    assert_receipt("allow_red", &repo, "--allow-red");
}

#[test]
fn a_survivor_that_an_older_test_kills() {
    let repo = history("older_test");
    assert_receipt("tests_all", &repo, "--tests all");
}

#[test]
fn a_commit_with_no_tests() {
    let repo = history("no_tests");
    assert_receipt("no_tests", &repo, "");
}

#[test]
fn a_crash_that_the_parent_does_not_have() {
    let repo = history("crash");
    assert_receipt("crash", &repo, "");
    assert_receipt("count_crashes", &repo, "--count-crashes");
}

#[test]
fn python_groups_inherited_guards_and_a_reproduced_crash() {
    let repo = history("python_ladder");
    assert_receipt("python_ladder", &repo, "");
    assert_receipt("python_ladder_deep", &repo, "--deep");
}

#[test]
fn rust_value_stand_ins_and_inherited_guards() {
    assert_receipt("rust_ladder", &history("rust_ladder"), "");
}

#[test]
fn a_reproduced_panic() {
    assert_receipt("rust_crash", &history("rust_crash"), "");
}
