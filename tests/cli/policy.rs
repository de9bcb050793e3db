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
    assert_eq!(
        result("--fail-on shown,not-run --search 0"),
        "undriven [] 0"
    );
    assert!(
        repo.error("witness --fail-on survivors")
            .starts_with("usage")
    );

    repo.ok("witness verify HEAD --fail-on shown --search 0");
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

#[test]
fn every_format_for_people_says_what_the_verdict_leaves_out() {
    let repo = excluding_itself().write(&[
        ("b.py", "n = 1  # witness: skip seen by eye\n"),
        ("main.go", "package main\n"),
    ]);
    repo.ok("ln -s notes.md c.py; git add -A; git commit -q --amend --no-edit");
    for subject in ["--commit HEAD", "--range HEAD~..HEAD"] {
        for format in ["text", "markdown", "html", "github", "junit", "sarif"] {
            let report = repo.ok(&format!("witness {subject} --format {format}"));
            for expected in ["its own settings", "a.py", "seen by eye", "main.go", "c.py"] {
                assert!(report.contains(expected), "{expected} is not in {report}");
            }
        }
    }
    let by_base = repo.run("witness --config-from HEAD~").stdout;
    assert!(by_base.contains("edits witness.toml, and is not judged by that edit"));
}

#[test]
fn a_report_for_a_tool_fails_exactly_where_the_run_does() {
    let repo = excluding_itself().commit(&[("b.py", "n = 1  # witness: skip seen by eye\n")]);
    let untested = "--commit HEAD~ --config-from HEAD~3";
    for (flags, status) in [
        (format!("{untested} --fail-on waiver"), 0),
        (untested.to_owned(), 1),
        ("--fail-on waiver".to_owned(), 1),
    ] {
        let script =
            format!("witness {flags} --format junit > ../x || true; junitparser verify ../x");
        assert_eq!(repo.run(&script).status, status, "{flags}");
    }
    let annotations = repo.ok(&format!(
        "witness {untested} --fail-on waiver --format github"
    ));
    assert!(
        annotations.starts_with("::warning file=a.py"),
        "{annotations}"
    );
}

#[test]
fn a_sarif_result_for_a_whole_commit_has_a_location() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &format!("import absent\n{WANTS_TWO}"));
    for subject in ["--commit HEAD", "--range HEAD~..HEAD"] {
        let log = repo.ok(&format!("witness {subject} --format sarif"));
        let log: serde_json::Value = serde_json::from_str(&log).unwrap();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "test_a.py", "{subject}");
    }
}

#[test]
fn code_that_the_runners_settings_turn_into_a_test_is_listed() {
    let as_test = format!("{GIVES_TWO}def test_nothing():\n    pass\n");
    let report = Repo::new()
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[
            ("a.py", &*as_test),
            ("pytest.ini", "[pytest]\npython_files = a.py\n"),
        ])
        .ok("witness");
    assert!(report.contains("a.py was production code"), "{report}");
}

#[test]
fn the_comment_opens_with_a_skipped_test_or_a_waiver_that_decides_it() {
    let opening = |code: &str, tests: &str| {
        let comment = Repo::python(GIVES_ONE, code, tests).ok("witness --format markdown");
        comment.split("####").next().unwrap().to_owned()
    };
    let with_skip = WANTS_TWO.replace(
        "def",
        "import pytest\ndef test_g(): pass\n@pytest.mark.skip\ndef",
    );
    let skipped = opening(GIVES_TWO, &with_skip);
    assert!(
        skipped.contains("make the tests run, since `test_a.py::"),
        "{skipped}"
    );
    let waived = opening(
        "def f():\n    return 2  # witness: skip trivial\n",
        WANTS_TWO,
    );
    assert!(waived.contains("it was waived"), "{waived}");
}
