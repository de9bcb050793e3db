//! Checks audits: which commits of a range are witnessed, and which receipts are reused.

use crate::support::*;

const AUDIT: &str = "witness --runner unittest --range HEAD~2..HEAD";

/// The tag `start`, then a commit of code on a side branch, one of prose on `main`, their merge,
/// and one more of prose. Each is made on a day of its own.
const MERGED_HISTORY: &str = r#"
git init -q
on() { GIT_COMMITTER_DATE=$1T12:00:00Z "${@:2}"; }
add() { echo 'n = 1' > "$2"; git add "$2"; on "$1" git commit -qm "Add $2"; }
add 2025-01-01 start.md
git tag start
git switch -qc side
add 2025-02-01 side.py
git switch -q main
add 2025-03-01 main.md
on 2025-04-01 git merge -q side -m 'Merge side'
add 2025-05-01 last.md
"#;

#[test]
fn an_audit_reuses_receipts_made_under_the_same_settings() {
    let repo = Repo::example();
    let audit = |flags: &str| {
        let receipt = repo.json(&format!("{AUDIT} {flags}"));
        each(&receipt["commits"], &["verdict", "reused"])
    };
    assert_eq!(audit("--grep ^Never"), ["driven not-reused"]);
    assert_eq!(audit(""), ["driven reused", "undriven not-reused"]);
    assert_eq!(audit("--fresh --grep ^Never"), ["driven not-reused"]);
    assert_eq!(audit("--deep --grep ^Never"), ["driven not-reused"]);

    let checklist = repo.ok(&format!(
        "{AUDIT} --format markdown -- tests/test_discount.py"
    ));
    assert_eq!(checklist.matches("- [").count(), 1);
}

#[test]
fn paths_narrow_a_range_as_they_do_for_git() {
    let repo = Repo::example();
    for paths in [
        ".",
        "'*parcel*'",
        "tests ':!tests/test_parcel.py'",
        "':^shop'",
    ] {
        // The shell function puts the appended `--json` before the paths.
        let audit = repo.json(&format!("audit() {{ {AUDIT} \"$@\" -- {paths}; }}; audit"));
        let listed = repo.ok(&format!("git rev-list --reverse HEAD~2..HEAD -- {paths}"));
        assert_eq!(
            each(&audit["commits"], &["commit"]).join("\n"),
            listed.trim(),
            "{paths}"
        );
    }
}

#[test]
fn merges_are_left_out_unless_only_first_parents_are_followed() {
    let repo = Repo::made_by(MERGED_HISTORY);
    let audit = |flags: &str| {
        let receipt = repo.json(&format!("witness --range start..HEAD {flags}"));
        each(&receipt["commits"], &["subject", "verdict"])
    };
    assert_eq!(
        audit(""),
        [
            "Add main.md no-production-hunks",
            "Add side.py no-tests",
            "Add last.md no-production-hunks",
        ]
    );
    // The merge is compared with its first parent, so it brings the side branch's code.
    assert_eq!(
        audit("--first-parent"),
        [
            "Add main.md no-production-hunks",
            "Merge side no-tests",
            "Add last.md no-production-hunks",
        ]
    );
}

#[test]
fn since_leaves_out_older_commits() {
    let repo = Repo::made_by(MERGED_HISTORY);
    let audit = repo.json("witness --range start..HEAD --since 2025-02-15");
    assert_eq!(
        each(&audit["commits"], &["subject"]),
        ["Add main.md", "Add last.md"]
    );
}

#[test]
fn one_commits_error_does_not_end_an_audit() {
    let audit = Repo::example().json(&format!("{AUDIT} --max-hunks 1"));
    assert_eq!(
        words(&audit, &["counts", "exit_status"]),
        r#"{"driven":1,"error":1} 2"#
    );
}

#[test]
fn shards_are_disjoint_and_merge_by_import() {
    let repo = Repo::example();
    let mut verdicts = Vec::new();
    for shard in 1..=3 {
        let audit = repo.json(&format!("{AUDIT} --shard {shard}/3 --store ../s{shard}"));
        verdicts.extend(each(&audit["commits"], &["verdict"]));
    }
    verdicts.sort();
    assert_eq!(verdicts, ["driven", "undriven"]);

    // The second import must add no line to the ledger.
    repo.ok("witness import ../s?/receipts/*.json");
    repo.ok("witness import ../s?/receipts/*.json");
    assert_eq!(
        each(&repo.json(AUDIT)["commits"], &["reused"]),
        ["reused"; 2]
    );
    assert_eq!(
        repo.ok("grep -c red_commit_receipt_emitted .git/witness/ledger.jsonl"),
        "2\n"
    );
}

#[test]
fn a_receipt_is_not_reused_once_pytest_has_been_installed() {
    let tests = "\
import unittest
from a import f
class TestF(unittest.TestCase):
    def test_f(self):
        self.assertEqual(f(), 2)
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    repo.ok("python -m venv --without-pip ../bare");
    let is_reused = |python: &str| {
        let audit = repo.json(&format!("witness --range HEAD~..HEAD --python {python}"));
        audit["commits"][0]["reused"] == true
    };
    assert!(!is_reused("$OUTSIDE/bare/bin/python"));
    assert!(is_reused("$OUTSIDE/bare/bin/python"));
    assert!(!is_reused("python"));
}

#[test]
fn a_suites_receipt_is_not_reused_once_its_program_has_another_version() {
    let settings = "\
[[suite]]
name = 'js'
production = ['a.js']
tests = ['a.test.js']
run = ['node', '{junit}']
";
    let node = "#!/bin/sh
[ $1 = --version ] && exec echo $VERSION
echo \"<testcase name='a'/>\" > $1
";
    let repo = Repo::new()
        .write(&[("../bin/node", node)])
        .commit(&[("witness.toml", settings), ("a.js", "1\n")])
        .commit(&[("a.js", "2\n"), ("a.test.js", "it('a')\n")]);
    repo.ok("chmod +x ../bin/node");
    let is_reused = |version: &str| {
        let audit = "PATH=$OUTSIDE/bin:$PATH witness --range HEAD~..HEAD";
        repo.json(&format!("VERSION={version} {audit}"))["commits"][0]["reused"] == true
    };
    assert_eq!(["20", "20", "22"].map(is_reused), [false, true, false]);
}

#[test]
fn a_piped_audit_prints_each_commit_before_it_starts_the_next() {
    let reads_the_report = "\
import os, a
def test_f():
    assert a.f() == 2
    assert 'no-tests' in open(os.environ['OUTSIDE'] + '/report').read()
";
    let repo = Repo::new()
        .commit(&[("notes.md", "")])
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", reads_the_report)]);
    let report = repo
        .run("witness --range HEAD~2..HEAD > ../report || cat ../report")
        .stdout;
    assert!(
        report.contains("2 commits: 1 driven, 1 no-tests"),
        "{report}"
    );
    let id = report.rsplit('=').next().unwrap();
    assert_eq!(repo.ok(&format!("witness show {id}")), report);
}
