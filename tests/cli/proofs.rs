//! Checks `witness prove` and `witness lint`.

use crate::support::*;

const TESTS: &str = "\
from a import f
# guard:proof good
def test_f():
    n = f()
    assert n == 2
# guard:proof none
def test_loose():
    assert f() > 0
def test_idle():
    f()
";

/// Returns a proof for a test of `test_a.py` that injects one edit into `a.py`.
fn entry(id: &str, test: &str, anchor: &str, replace: &str) -> String {
    format!(
        r#"[[proof]]
id = "{id}"
test = "test_a.py::{test}"
note = "a wrong value"
inject = [{{ path = "a.py", anchor = "{anchor}", replace = "{replace}" }}]
"#
    )
}

/// Adds to an entry an edit that replaces the check of `test_f`.
fn weakened(entry: String, check: &str) -> String {
    let edit = format!(r#"{{ path = "test_a.py", anchor = "n == 2", replace = "{check}" }}"#);
    format!("{entry}weaken = [{edit}]\n")
}

fn with_proofs(proofs: &str) -> Repo {
    Repo::new().commit(&[
        ("a.py", GIVES_TWO),
        ("test_a.py", TESTS),
        ("witness-proofs.toml", proofs),
    ])
}

fn violations(repo: &Repo) -> Vec<String> {
    each(&repo.json("witness lint")["violations"], &["kind"])
}

#[test]
fn each_entry_gets_the_result_that_its_phases_show() {
    let entries = [
        weakened(entry("good", "test_f", "2", "1"), "n"),
        entry("loose", "test_loose", "2", "1"),
        entry("idle", "test_idle", "2", "1"),
        entry("unparsed", "test_f", "2", "("),
        weakened(entry("beside", "test_f", "2", "1"), "n > 1"),
    ];
    let with_bom_and_crlf = format!("\u{feff}{}", entries.concat().replace('\n', "\r\n"));
    let receipt = with_proofs(&with_bom_and_crlf).json("witness prove");
    let expected = [
        "red-proofed",
        "inert",
        "vacuous",
        "unprovable compile-error",
        "unprovable still-red",
    ];
    assert_eq!(each(&receipt["proofs"], &["result", "cause"]), expected);
    assert_eq!(
        words(&receipt, &["verdict", "restored", "exit_status"]),
        "unproved restored 1"
    );
}

#[test]
fn a_red_neighbour_makes_an_entry_unprovable() {
    let tests = format!("{TESTS}def test_neighbour():\n    assert False\n");
    let repo = with_proofs(&entry("good", "test_f", "2", "1")).commit(&[("test_a.py", tests)]);
    let proof = &repo.json("witness prove")["proofs"][0];
    assert_eq!(
        words(proof, &["result", "cause"]),
        "unprovable baseline-red"
    );
    assert_eq!(
        each(&proof["phases"], &["name", "status"]),
        ["clean killed"]
    );
}

#[test]
fn a_defect_that_runs_past_a_bound_is_no_red() {
    let eats_memory = "(b'x' * (400 << 20), __import__('time').sleep(60))";
    let repo = with_proofs(&entry("good", "test_f", "2", eats_memory));
    let proof = &repo.json("witness prove --memory 200M")["proofs"][0];
    assert_eq!(words(proof, &["result", "cause"]), "unprovable infra-error");
    assert_eq!(
        each(&proof["phases"], &["name", "status"]),
        ["clean survived", "inject infra-error", "after survived"]
    );
}

#[test]
fn another_proofs_file_does_not_pass_the_gate_for_the_commits_own() {
    let repo = with_proofs(&entry("loose", "test_loose", "2", "1"))
        .write(&[("../easy.toml", entry("good", "test_f", "2", "1"))]);
    let answer = repo.json("witness prove --file ../easy.toml | witness verify --cited -");
    assert_eq!(each(&answer["problems"], &["kind"]), ["settings-differ"]);
}

#[test]
fn a_wrong_entry_is_refused_with_its_line() {
    let good = entry("good", "test_f", "2", "1");
    for (proofs, expected) in [
        (
            entry("a", "test_f", "f", "g"),
            "line 5: proof `a`: the anchor occurs more than once",
        ),
        (
            entry("a", "test_f", "9", "1"),
            "line 5: proof `a`: the anchor is not in a.py",
        ),
        (
            entry("a", "test_f", "2", "2"),
            "line 5: proof `a`: the edit changes nothing",
        ),
        (
            good.replace("\"a.py", "\"test_a.py"),
            "line 5: proof `good`: `inject` edits test code",
        ),
        (
            good.replace("\"a.py", "\"../a.py"),
            "line 5: proof `good`: ../a.py is not a file",
        ),
        (
            good.repeat(2),
            "line 6: proof `good`: an earlier entry has the same id",
        ),
    ] {
        let error = with_proofs(&proofs).error("witness prove");
        assert!(
            error.starts_with(&format!("bad-proof: witness-proofs.toml, {expected}")),
            "{error}"
        );
    }
}

#[test]
fn uncommitted_work_is_refused() {
    let repo = with_proofs(&entry("good", "test_f", "2", "1")).write(&[("a.py", GIVES_ONE)]);
    let error = repo.error("witness prove");
    assert!(error.starts_with("dirty-tree"), "{error}");
}

#[test]
fn lint_wants_each_check_to_cite_a_proof_and_cannot_pass_on_none() {
    let entries = [
        entry("good", "test_f", "2", "1"),
        entry("stray", "test_loose", "2", "1"),
    ];
    let repo = with_proofs(&entries.concat());
    assert_eq!(
        violations(&repo),
        ["no-weaken", "missing-marker", "uncited-proof"]
    );

    let repo = repo.write(&[("test_a.py", ""), ("witness-proofs.toml", "")]);
    assert_eq!(violations(&repo), ["no-checks"]);
}

#[test]
fn lint_wants_a_cited_proof_to_exist_and_to_name_its_test() {
    let tests = TESTS
        .replace("guard:proof none", "guard:proof good")
        .replace("def test_idle", "# guard:proof absent\ndef test_idle");
    let repo = with_proofs(&weakened(entry("good", "test_f", "2", "1"), "n"))
        .write(&[("test_a.py", tests)]);
    assert_eq!(
        each(
            &repo.json("witness lint")["violations"],
            &["kind", "test", "proof"]
        ),
        [
            "wrong-test test_a.py::test_loose good",
            "unknown-proof test_a.py::test_idle absent"
        ]
    );
}
