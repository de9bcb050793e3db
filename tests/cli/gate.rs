//! Checks `witness verify`, and the places where it finds receipts.

use crate::support::*;

/// Returns the kinds of the problems that the gate names.
#[track_caller]
pub fn problems(repo: &Repo, script: &str) -> String {
    let answer = repo.json(script);
    let kinds = each(&answer["problems"], &["kind"]);
    assert_eq!(answer["ok"], kinds.is_empty());
    kinds.join(" ")
}

#[test]
fn the_gate_names_each_problem() {
    let repo = Repo::example();
    assert_eq!(problems(&repo, "witness verify"), "empty");
    assert_eq!(
        problems(&repo, "echo done | witness verify --cited -"),
        "empty"
    );
    assert_eq!(problems(&repo, "witness verify HEAD~1"), "missing");

    repo.ok("witness --commit HEAD~1 > ../ticket");
    for (script, expected) in [
        ("witness verify HEAD~1", ""),
        ("witness verify --cited ../ticket HEAD~1 HEAD", "missing"),
        (
            "sed 's/.$//' ../ticket | witness verify --cited -",
            "missing",
        ),
        ("witness verify HEAD~1 --classic", "settings-differ"),
        ("witness verify HEAD~1 --max-age 0", "stale"),
    ] {
        assert_eq!(problems(&repo, script), expected, "{script}");
    }

    assert_eq!(repo.json("witness")["verdict"], "undriven");
    assert_eq!(
        problems(&repo, "witness verify --range HEAD~2..HEAD"),
        "not-passing"
    );

    repo.ok("git reset -q --hard HEAD~1; git commit -q --amend -m Reworded");
    assert_eq!(problems(&repo, "witness verify HEAD --replay"), "");

    repo.ok("git reset -q --hard HEAD~1");
    assert_eq!(problems(&repo, "witness verify --cited ../ticket"), "stale");

    repo.ok("sed -i.old s/killed/survived/ .git/witness/receipts/*.json");
    assert_eq!(
        problems(&repo, "witness verify --cited ../ticket"),
        "tampered"
    );
}

#[test]
fn only_a_replay_shows_a_forgery() {
    let forge = "\
import hashlib, json, sys
receipt = json.load(sys.stdin) | {'verdict': 'driven', 'rows': []}
del receipt['digest']
canonical = json.dumps(receipt, sort_keys=True, separators=(',', ':'))
digest = 'sha256:' + hashlib.sha256(canonical.encode()).hexdigest()
print(json.dumps(receipt | {'digest': digest}))
";
    let repo = Repo::example().write(&[("../forge.py", forge)]);
    repo.ok("{ witness --json --store ../honest || true; } | python ../forge.py > ../forged");
    repo.ok("witness import ../forged");
    assert_eq!(problems(&repo, "witness verify HEAD"), "");
    assert_eq!(
        problems(&repo, "witness verify HEAD --replay"),
        "replay-differs"
    );
}

#[test]
fn a_published_receipt_passes_the_gate_in_another_clone() {
    let repo = Repo::example();
    repo.ok("witness --commit HEAD~1; witness publish HEAD~1; git clone -q . ../clone");
    repo.ok("git -C ../clone fetch -q origin refs/notes/witness:refs/notes/witness");
    assert_eq!(problems(&repo, "cd ../clone; witness verify HEAD~1"), "");
}

#[test]
fn a_branchs_receipt_stands_for_the_commits_that_it_spans_and_no_others() {
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO)])
        .commit(&[("test_a.py", WANTS_TWO)]);
    assert_eq!(repo.graded("witness --base HEAD~2"), DRIVEN);
    assert_eq!(problems(&repo, "witness verify --range HEAD~2..HEAD"), "");
    assert_eq!(problems(&repo, "witness verify HEAD~2"), "missing");

    let repo = repo.commit(&[("later.md", "")]);
    assert_eq!(
        problems(&repo, "witness verify --range HEAD~3..HEAD"),
        "missing"
    );
}

#[test]
fn a_ticket_may_cite_the_ids_of_the_gzkit_format() {
    let repo = Repo::example();
    for (subject, id_start) in [
        ("--commit HEAD~1", "arb-red-commit-"),
        ("--req SHOP-8", "arb-red-SHOP-8-"),
    ] {
        let exported = repo.ok(&format!("witness {subject} --format gzkit"));
        let id = words(&serde_json::from_str(&exported).unwrap(), &["run_id"]);
        assert!(id.starts_with(id_start), "{id}");
        let cites = format!("echo 'Done, see {id}.' | witness verify --cited -");
        assert_eq!(problems(&repo, &cites), "", "{id}");
    }

    let unknown = format!("arb-red-SHOP-8-{}", "0".repeat(32));
    assert_eq!(
        problems(&repo, &format!("echo {unknown} | witness verify --cited -")),
        "missing"
    );
}

#[test]
fn the_gate_passes_waived_hunks_and_lists_them() {
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE), ("b.py", GIVES_ONE)])
        .write(&[
            (
                "a.py",
                "def f():\n    return 2  # witness: skip seen by eye\n",
            ),
            ("b.py", GIVES_TWO),
        ]);
    repo.ok("git commit -qam Change -m 'Witness-Skip: b.py made by a tool'; witness");
    let answer = repo.json("witness verify HEAD");
    assert_eq!(answer["ok"], true);
    assert_eq!(
        each(&answer["waivers"], &["path", "note"]),
        ["a.py seen by eye", "b.py made by a tool"]
    );
}

#[test]
fn a_change_that_witness_is_blind_to_does_not_pass_the_gate() {
    let repo = Repo::new()
        .commit(&[("notes.md", "")])
        .commit(&[("main.go", "package main\n")]);
    repo.ok("witness --commit HEAD~1; witness");
    assert_eq!(problems(&repo, "witness verify HEAD~1"), "");
    assert_eq!(problems(&repo, "witness verify HEAD"), "not-passing");
}

#[test]
fn the_store_is_the_named_one_then_the_environments_then_the_git_folders() {
    let repo = Repo::new().commit(&[("notes.md", "")]);
    let stores = || repo.ok("cd ..; find . -name ledger.jsonl -delete -print");

    repo.ok("WITNESS_STORE=$OUTSIDE/shared witness --store ../named");
    assert_eq!(stores(), "./named/ledger.jsonl\n");

    repo.ok("WITNESS_STORE=$OUTSIDE/shared witness");
    assert_eq!(stores(), "./shared/ledger.jsonl\n");
    assert_eq!(problems(&repo, "witness verify HEAD"), "missing");
    assert_eq!(
        problems(&repo, "WITNESS_STORE=$OUTSIDE/shared witness verify HEAD"),
        ""
    );

    repo.ok("witness");
    assert_eq!(stores(), "./repo/.git/witness/ledger.jsonl\n");
}
