use crate::support::*;

const TESTS: &str = "from a import f\n# guard:proof good\ndef test_f():\n    n = f()\n    assert n == 2\n\
    # guard:proof none\ndef test_loose():\n    assert f() > 0\ndef test_idle():\n    f()\n";

fn entry(id: &str, test: &str, anchor: &str, replace: &str) -> String {
    format!(
        "[[proof]]\nid = \"{id}\"\ntest = \"test_a.py::{test}\"\nnote = \"a wrong value\"\n\
         inject = [{{ path = \"a.py\", anchor = \"{anchor}\", replace = \"{replace}\" }}]\n"
    )
}

fn weakened(entry: String, replace: &str) -> String {
    format!(
        "{entry}weaken = [{{ path = \"test_a.py\", anchor = \"n == 2\", replace = \"{replace}\" }}]\n"
    )
}

fn with_proofs(proofs: &str) -> Repo {
    Repo::new().commit(&[
        ("a.py", GIVES_TWO),
        ("test_a.py", TESTS),
        ("witness-proofs.toml", proofs),
    ])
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
    let receipt = with_proofs(&format!(
        "\u{feff}{}",
        entries.concat().replace('\n', "\r\n")
    ))
    .json("witness prove");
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
    assert!(
        with_proofs(&good)
            .write(&[("a.py", GIVES_ONE)])
            .error("witness prove")
            .starts_with("dirty-tree")
    );
}

#[test]
fn lint_wants_each_check_to_cite_a_proof_and_cannot_pass_on_none() {
    let repo =
        with_proofs(&(entry("good", "test_f", "2", "1") + &entry("stray", "test_loose", "2", "1")));
    let violations = |repo: &Repo| each(&repo.json("witness lint")["violations"], &["kind"]);
    assert_eq!(
        violations(&repo),
        ["no-weaken", "missing-marker", "uncited-proof"]
    );
    assert_eq!(
        violations(&repo.write(&[("test_a.py", ""), ("witness-proofs.toml", "")])),
        ["no-checks"]
    );
}
