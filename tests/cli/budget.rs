//! Checks `--budget`, with tests that would never end.

use crate::support::*;

const NEVER_ENDS: &str = "import a, time\ndef test_f():\n    time.sleep(600)\n";

#[test]
fn a_budget_that_ends_in_the_baseline_leaves_a_receipt_that_has_not_run() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, NEVER_ENDS);
    let receipt = repo.json("witness --budget 1 --fail-on not-run");
    assert_eq!(
        words(&receipt, &["verdict", "failed_on"]),
        r#"inconclusive ["not-run"]"#
    );
    assert_eq!(each(&receipt["rows"], &["cause"]), ["budget"]);
    repo.ok(&format!(
        "test -f .git/witness/{}",
        words(&receipt["rows"][0], &["log"])
    ));
}

#[test]
fn a_budget_bounds_a_red_witness_and_a_proof() {
    let proof = "[[proof]]\nid = 'p'\ntest = 'test_a.py::test_f'\nnote = 'n'\n\
                 inject = [{ path = 'a.py', anchor = '2', replace = '3' }]";
    let repo =
        Repo::python(GIVES_ONE, GIVES_TWO, NEVER_ENDS).commit(&[("witness-proofs.toml", proof)]);
    let red = repo.json("witness --budget 1 --test test_a.py::test_f");
    assert_eq!(
        words(&red, &["failure_class", "cause"]),
        "not-applicable timeout"
    );
    let proved = repo.json("witness prove --budget 5");
    assert_eq!(each(&proved["proofs"], &["cause"]), ["infra-error"]);
}

#[test]
fn code_that_no_test_runs_goes_first_and_its_row_stands() {
    let module = |value: u8| -> String {
        let function = |name| format!("def {name}():\n    return {value}\n");
        ["f", "g", "unused"].map(function).concat()
    };
    let hangs_on_mutants = "\
import a, time
def test_f():
    if a.f() + a.g() != 4:
        time.sleep(600)
";
    let repo = Repo::python(&module(1), &module(2), hangs_on_mutants);
    let flags = "--budget 15 --timeout 600 --jobs 1";
    let audit = repo.json(&format!("witness --range HEAD~..HEAD {flags}"));
    assert_eq!(
        each(
            &audit["commits"][0]["rows"],
            &["start", "outcome", "cause", "reached"]
        ),
        [
            "2 inconclusive budget",
            "4 inconclusive budget",
            "6 survived not-reached"
        ]
    );

    let again = repo.json("witness --range HEAD~..HEAD --timeout 600 --budget 0.001");
    assert_eq!(each(&again["commits"], &["reused"]), ["not-reused"]);
}

#[test]
fn a_receipt_that_was_finished_is_reused_under_another_budget() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO);
    assert_eq!(repo.graded("witness --budget 600"), DRIVEN);
    let audit = repo.json("witness --range HEAD~..HEAD");
    assert_eq!(each(&audit["commits"], &["reused"]), ["reused"]);
}

#[test]
fn the_command_to_run_again_has_a_larger_budget_than_one_that_was_spent() {
    let receipt = Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO).json("witness --budget 0.001 -j1");
    let rerun = words(&receipt, &["rerun"]);
    assert!(
        rerun.ends_with("--uncommitted --budget 1 --jobs 1"),
        "{rerun}"
    );
}
