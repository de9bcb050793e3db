//! Ranges, the gate, and receipts on the move.

use crate::support::*;

const RANGE: &str = "witness --runner unittest --range HEAD~2..HEAD";

fn problems(repo: &Repo, script: &str) -> String {
    let answer = repo.json(script);
    let kinds = each(&answer["problems"], &["kind"]);
    assert_eq!(answer["ok"], kinds.is_empty());
    kinds.join(" ")
}

#[test]
fn an_audit_reuses_receipts_made_under_the_same_settings() {
    let repo = Repo::example();
    let audit = |flags: &str| {
        each(
            &repo.json(&format!("{RANGE} {flags}"))["commits"],
            &["verdict", "reused"],
        )
    };
    assert_eq!(audit("--grep ^Never"), ["driven not-reused"]);
    assert_eq!(audit(""), ["driven reused", "undriven not-reused"]);
    assert_eq!(
        [
            audit("--fresh --grep ^Never"),
            audit("--deep --grep ^Never")
        ],
        [["driven not-reused"]; 2]
    );
    assert_eq!(
        repo.ok(&format!(
            "{RANGE} --format markdown -- tests/test_discount.py"
        ))
        .matches("- [")
        .count(),
        1
    );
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
        let ours = each(
            &repo.json(&format!("f() {{ {RANGE} \"$@\" -- {paths}; }}; f"))["commits"],
            &["commit"],
        );
        assert_eq!(
            ours.join("\n"),
            repo.ok(&format!("git rev-list --reverse HEAD~2..HEAD -- {paths}"))
                .trim(),
            "{paths}"
        );
    }
}

#[test]
fn one_commits_error_does_not_end_an_audit() {
    let audit = Repo::example().json(&format!("{RANGE} --max-hunks 1"));
    assert_eq!(
        words(&audit, &["counts", "exit_status"]),
        r#"{"driven":1,"error":1} 2"#
    );
}

#[test]
fn shards_are_disjoint_and_merge_by_import() {
    let repo = Repo::example();
    let share = |shard| {
        each(
            &repo.json(&format!("{RANGE} --shard {shard}/3 --store ../s{shard}"))["commits"],
            &["verdict"],
        )
    };
    let mut verdicts = [1, 2, 3].map(share).concat();
    verdicts.sort();
    assert_eq!(verdicts, ["driven", "undriven"]);
    repo.ok("witness import ../s?/receipts/*.json; witness import ../s?/receipts/*.json");
    assert_eq!(
        each(&repo.json(RANGE)["commits"], &["reused"]),
        ["reused"; 2]
    );
    assert_eq!(
        repo.ok("grep -c red_commit_receipt_emitted .git/witness/ledger.jsonl"),
        "2\n"
    );
}

#[test]
fn the_gate_names_each_problem() {
    let repo = Repo::example();
    for (script, expected) in [
        ("witness verify", "empty"),
        ("echo done | witness verify --cited -", "empty"),
        ("witness verify HEAD~1", "missing"),
        (
            "witness --commit HEAD~1 > ../ticket; witness verify HEAD~1",
            "",
        ),
        ("witness verify --cited ../ticket HEAD~1 HEAD", "missing"),
        (
            "sed 's/.$//' ../ticket | witness verify --cited -",
            "missing",
        ),
        ("witness verify HEAD~1 --classic", "settings-differ"),
        ("witness verify HEAD~1 --max-age 0", "stale"),
        (
            "witness >&2 || true; witness verify --range HEAD~2..HEAD",
            "not-passing",
        ),
        (
            "git reset -q --hard HEAD~1; git commit -q --amend -m Reworded; witness verify HEAD --replay",
            "",
        ),
        (
            "git reset -q --hard HEAD~1; witness verify --cited ../ticket",
            "stale",
        ),
        (
            "sed -i.old s/killed/survived/ .git/witness/receipts/*.json; witness verify --cited ../ticket",
            "tampered",
        ),
    ] {
        assert_eq!(problems(&repo, script), expected, "{script}");
    }
}

#[test]
fn only_a_replay_shows_a_forgery() {
    let forge = r#"
import hashlib, json, sys
receipt = json.load(sys.stdin) | {"verdict": "driven", "rows": []}
del receipt["digest"]
canonical = json.dumps(receipt, sort_keys=True, separators=(",", ":"))
print(json.dumps(receipt | {"digest": "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()}))"#;
    let repo = Repo::example().write(&[("../forge.py", forge)]);
    repo.ok("{ witness --json --store ../honest || true; } | python ../forge.py > ../forged; witness import ../forged");
    assert_eq!(
        [
            problems(&repo, "witness verify HEAD"),
            problems(&repo, "witness verify HEAD --replay")
        ],
        ["", "replay-differs"]
    );
}

#[test]
fn a_published_receipt_passes_the_gate_in_another_clone() {
    let repo = Repo::example();
    repo.ok("witness --commit HEAD~1; witness publish HEAD~1; git clone -q . ../clone");
    let fetch = "cd ../clone; git fetch -q origin refs/notes/witness:refs/notes/witness; witness verify HEAD~1";
    assert_eq!(problems(&repo, fetch), "");
}
