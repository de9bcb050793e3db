//! Checks what a commit's receipt says beyond its verdict: deep rows, the parent's run, the code
//! that it is blind to, and several languages at once.

use crate::support::*;

#[test]
fn deep_grading_looks_inside_a_killed_hunk() {
    let new = "\
def f(n=0):
    if n < 0:
        raise ValueError(n)
    return mean(2, 2)
def mean(a, b):
    total = a + b
    return total / 2
";
    let repo = Repo::python(GIVES_ONE, new, WANTS_TWO);
    assert_eq!(
        repo.graded("witness --classic"),
        "driven: 1 hunk killed assertion"
    );
    assert_eq!(
        repo.graded("witness --deep"),
        "undriven: 1 placebo survived reached, 1 hunk killed assertion, \
         2 statement survived reached, 5 placebo survived reached, 7 statement killed assertion"
    );
}

#[test]
fn deep_grading_restores_a_deletion() {
    let old = format!("LIMIT = 9\n{GIVES_ONE}");
    let repo = Repo::python(&old, GIVES_TWO, WANTS_TWO);
    assert_eq!(repo.graded("witness"), format!("{DRIVEN}, 1 deletion"));
    assert_eq!(
        repo.graded("witness --deep"),
        "undriven: 1 hunk survived reached, 2 hunk killed assertion"
    );
}

#[test]
fn the_receipt_says_what_the_tests_did_on_the_parent() {
    let parent_status = |old: &str, tests: &str| {
        let receipt = Repo::python(old, GIVES_TWO, tests).json("witness");
        words(&receipt["parent_run"], &["status"])
    };
    let skips_on_the_parent = "\
import a, pytest
@pytest.mark.skipif(a.f() == 1, reason='too old')
def test_f():
    pass
";
    let wants_any_number = WANTS_TWO.replace("== 2", "> 0");
    let wants_three = WANTS_TWO.replace("== 2", "== 3");

    assert_eq!(parent_status(GIVES_ONE, WANTS_TWO), "red");
    assert_eq!(parent_status(GIVES_ONE, &wants_any_number), "green");
    assert_eq!(parent_status("", WANTS_TWO), "broken");
    assert_eq!(parent_status(GIVES_ONE, skips_on_the_parent), "empty");
    assert_eq!(parent_status(GIVES_ONE, &wants_three), "not-run");
}

#[test]
fn python_for_another_platform_and_a_language_with_no_suite_are_named_in_blind_to() {
    let code = "\
import sys
def f():
    if sys.platform == 'win32':
        return 'windows VALUE'
    if sys.platform != 'win32':
        unchecked = 'elsewhere VALUE'
    pass
    return VALUE
";
    let repo = Repo::new()
        .commit(&[("a.py", code.replace("VALUE", "1"))])
        .commit(&[
            ("a.py", &*code.replace("VALUE", "2")),
            ("test_a.py", WANTS_TWO),
            ("main.go", "package main\n"),
        ]);
    assert_eq!(
        repo.graded("witness"),
        "undriven: 6 hunk survived reached, 8 hunk killed assertion, 4 not-built"
    );
    assert_eq!(
        repo.json("witness show HEAD")["blind_to"],
        serde_json::json!([
            "a.py has changes that are not built or run on this machine",
            "main.go changed, and no test suite is set up for it",
        ])
    );
}

#[test]
fn each_language_of_a_commit_is_graded_by_its_own_tests() {
    let repo = Repo::new()
        .commit(&[
            MANIFEST,
            ("src/lib.rs", RUST_GIVES_ONE),
            ("a.py", GIVES_ONE),
        ])
        .commit(&[
            ("src/lib.rs", RUST_GIVES_TWO),
            ("a.py", GIVES_TWO),
            ("test_a.py", WANTS_TWO),
        ]);
    let without_rust_tests = repo.json("witness");
    assert_eq!(without_rust_tests["verdict"], "no-tests");
    assert_eq!(
        each(&without_rust_tests["rows"], &["path", "outcome"]),
        ["a.py killed"]
    );
    assert_eq!(
        each(&without_rust_tests["untested"], &["path"]),
        ["src/lib.rs"]
    );

    let repo = repo.write(&[("tests/t.rs", RUST_WANTS_TWO)]);
    let with_both = repo.json("git add tests; git commit -q --amend --no-edit; witness");
    assert_eq!(with_both["verdict"], "driven");
    assert_eq!(with_both["baseline"]["tests"], 2);
    assert_eq!(
        each(&with_both["rows"], &["path", "killed_by"]),
        [
            r#"a.py ["test_a.py::test_f"]"#,
            r#"src/lib.rs ["tests/t.rs::two"]"#
        ]
    );
}
