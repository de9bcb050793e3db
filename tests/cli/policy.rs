//! Checks `--fail-on`, and that a change does not set its own rules unseen.

use crate::support::*;

#[test]
fn a_policy_changes_the_exit_status_and_never_the_verdict() {
    let repo = Repo::example();
    let result = |flags: &str| {
        let receipt = repo.json(&format!("witness --runner unittest {flags}"));
        words(&receipt, &["verdict", "failed_on", "exit_status"])
    };
    assert_eq!(result(""), r#"undriven ["survivor"] 1"#);
    assert_eq!(result("--fail-on shown,not-run"), "undriven [] 0");
    assert!(
        repo.error("witness --fail-on survivors")
            .starts_with("usage")
    );

    repo.ok("witness verify HEAD --fail-on shown");
    assert_eq!(repo.run("witness verify HEAD --fail-on survivor").status, 1);
}

#[test]
fn an_audit_holds_an_earlier_receipt_to_its_own_policy() {
    let waived = "def f():\n    return 2  # witness: skip seen by eye\n";
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", waived)]);
    repo.ok("witness");
    let audit = repo.json("witness --range HEAD~..HEAD --fail-on waiver");
    assert_eq!(audit["exit_status"], 1);
    assert_eq!(
        each(&audit["commits"], &["reused", "failed_on"]),
        [r#"reused ["waiver"]"#]
    );
}

/// The last commit changes `a.py` with no test, and excludes it.
fn excluding_itself() -> Repo {
    Repo::new()
        .commit(&[("notes.md", "")])
        .commit(&[
            ("a.py", GIVES_ONE),
            ("witness.toml", "fail_on = 'no-tests'"),
        ])
        .commit(&[("a.py", GIVES_TWO), ("witness.toml", "exclude = ['a.py']")])
}

#[test]
fn settings_come_from_the_named_commit_or_are_the_defaults_if_it_has_none() {
    let repo = excluding_itself();
    repo.ok("witness");
    for base in ["HEAD~1", "HEAD~2"] {
        let receipt = repo.json(&format!("witness --config-from {base}"));
        assert_eq!(receipt["failed_on"][0], "no-tests", "{base}");
    }
    let repo = repo.commit(&[("witness.toml", "failon = []")]);
    let error = repo.error("git rm -q witness.toml; witness --config-from HEAD");
    assert!(
        error.starts_with("bad-config: witness.toml of commit"),
        "{error}"
    );
}
