//! Checks `--req` and `--test`, which watch a test fail without its implementation.

use crate::support::*;

/// Returns the failure class, the cause if there is one, the base's provenance and the exit status.
fn red(repo: &Repo, flags: &str) -> String {
    words(
        &repo.json(&format!("witness {flags}")),
        &["failure_class", "cause", "base_provenance", "exit_status"],
    )
}

#[test]
fn a_requirement_is_red_only_if_its_test_needs_the_implementation() {
    let repo = Repo::example();
    assert_eq!(red(&repo, "--req SHOP-8"), "assertion reconstructed 0");
    assert_eq!(red(&repo, "--req SHOP-7"), "none reconstructed 1");

    let error = repo.error("witness --req SHOP");
    assert!(error.starts_with("no-covering-test"), "{error}");

    let answer = repo.json("witness verify --req SHOP-8 --req SHOP-7");
    assert_eq!(each(&answer["problems"], &["kind"]), ["not-passing"]);
}

#[test]
fn a_damaged_receipt_does_not_give_way_to_an_older_red() {
    let repo = Repo::example();
    repo.ok("witness --req SHOP-8");
    let newest = words(&repo.json("witness --req SHOP-8"), &["run_id"]);
    let repo = repo.write(&[(&format!(".git/witness/receipts/{newest}.json"), "")]);
    let answer = repo.json("witness verify --req SHOP-8");
    assert_eq!(each(&answer["problems"], &["kind"]), ["tampered"]);
}

#[test]
fn a_missing_name_is_a_weak_red() {
    let repo = Repo::new()
        .commit(&[("a.py", "")])
        .write(&[("a.py", GIVES_TWO), ("test_a.py", WANTS_TWO)]);
    assert_eq!(
        red(&repo, "--test test_a.py::test_f"),
        "error working-tree 0"
    );
}

#[test]
fn a_test_written_after_its_implementation_is_not_accused() {
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO)])
        .commit(&[("test_a.py", WANTS_TWO)]);
    assert_eq!(
        red(&repo, "--test test_a.py::test_f"),
        "not-applicable nothing-withheld reconstructed 0"
    );
    assert_eq!(
        red(&repo, "--test test_a.py::test_f --base HEAD~2"),
        "assertion reconstructed 0"
    );
}

#[test]
fn a_run_that_shows_nothing_is_not_applicable_and_names_its_cause() {
    let tests = "\
import a, pytest
# @covers ALWAYS-RED
def test_three():
    assert a.f() == 3
# @covers PARTLY-RUN
def test_anything():
    pass
# @covers PARTLY-RUN
# @covers NEVER-RUN
@pytest.mark.skipif(a.f() == 1, reason='too old')
def test_two():
    assert a.f() == 2
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    for (requirement, cause) in [
        ("ALWAYS-RED", "invalid-baseline"),
        ("PARTLY-RUN", "test-not-executed"),
        ("NEVER-RUN", "no-test-ran"),
    ] {
        assert_eq!(
            red(&repo, &format!("--req {requirement}")),
            format!("not-applicable {cause} reconstructed 0")
        );
    }
}

#[test]
fn an_in_line_rust_test_is_grafted_onto_the_old_code() {
    let new = "\
pub fn f() -> u8 { 2 }
// @covers R-1
#[test]
fn two() { assert_eq!(f(), 2); }
";
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", "pub fn f() -> u8 { 1 }\n")])
        .commit(&[("src/lib.rs", new)]);
    assert_eq!(red(&repo, "--req R-1"), "assertion reconstructed 0");
}
