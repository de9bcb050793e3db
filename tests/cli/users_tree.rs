//! Checks what a baseline that is not green says of the user's own tree.

use crate::support::*;

fn detail(repo: &Repo, flags: &str) -> String {
    words(&repo.json(&format!("witness {flags}")), &["detail"])
}

#[test]
fn a_red_baseline_says_whether_the_same_tests_pass_in_the_working_tree() {
    let needs_data = "def test_f():\n    assert open('data').read() == 'a'\n";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, needs_data);
    assert!(detail(&repo, "").ends_with("they fail in your working tree too"));

    let repo = repo.write(&[("data", "a")]);
    assert!(detail(&repo, "").ends_with("may need its uncommitted changes"));
    let repo = repo.write(&[(".git/info/exclude", "data")]);
    assert!(detail(&repo, "").ends_with("or witness is at fault"));

    let repo = repo.commit(&[("README", "later")]);
    assert!(!detail(&repo, "--commit HEAD~").contains("working tree"));
}

#[test]
fn a_test_that_is_tried_in_the_working_tree_cannot_write_to_it() {
    let writes = "def test_f():\n    open('a.py', 'w').close()\n    assert False\n";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, writes);
    assert!(detail(&repo, "").ends_with("they would write to it"));
    assert_eq!(repo.ok("git status --porcelain --ignored"), "");
}

#[test]
fn cargo_is_tried_in_the_working_tree_with_a_target_folder_of_ours() {
    let needs_data = "#[test]\nfn t() { std::fs::read(\"data\").unwrap(); }\n";
    let repo = Repo::rust(RUST_GIVES_ONE, RUST_GIVES_TWO, needs_data)
        .write(&[("data", ""), (".git/info/exclude", "data\nCargo.lock\n")]);
    repo.ok("cargo generate-lockfile");
    assert!(detail(&repo, "").ends_with("or witness is at fault"));
    repo.ok("test ! -e target");
}

#[test]
fn a_floor_on_coverage_is_no_failure_in_the_working_tree() {
    let settings = "[pytest]\naddopts = --cov=. --cov-fail-under=100\n";
    let needs_data = "import a\ndef test_f():\n    open('data')\n";
    let repo = Repo::new()
        .commit(&[("pytest.ini", settings), ("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", needs_data)])
        .write(&[("data", ""), (".git/info/exclude", "data")]);
    assert!(detail(&repo, "").ends_with("or witness is at fault"));
}
