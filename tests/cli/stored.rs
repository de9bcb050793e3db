//! Checks that what users keep opens whole in every later version.
//!
//! Nothing in `fixtures/stored` may ever be edited.

use std::fs;

use serde_json::Value;

use crate::support::*;

const KINDS: [&str; 4] = ["commit", "audit", "req", "proof"];

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/fixtures/stored/v1/{name}")).unwrap()
}

#[track_caller]
fn assert_fits_schema(repo: &Repo, schema: &str, script: &str) {
    repo.ok(&format!("witness schema {schema} > ../schema"));
    repo.ok(&format!(
        "{script} | python -W ignore -m jsonschema ../schema"
    ));
}

#[test]
fn each_kind_of_receipt_opens_whole_fits_its_schema_and_has_every_format() {
    let repo = Repo::example();
    repo.ok("witness import \"$ROOT\"/fixtures/stored/v1/*.json");
    for kind in KINDS {
        let receipt: Value = serde_json::from_str(&stored(&format!("{kind}.json"))).unwrap();
        let id = words(&receipt, &["run_id"]);
        let show = format!("witness show {id}");
        assert_eq!(repo.json(&show), receipt);
        assert_fits_schema(&repo, kind, &format!("{show} --json"));
        for format in ["text", "markdown", "html", "sarif", "github", "junit"] {
            assert!(
                repo.ok(&format!("{show} --format {format}")).contains(&id),
                "{kind} as {format}"
            );
        }
        let gate = repo.run(&format!(
            "{show} --format junit > ../junit.xml; junitparser verify ../junit.xml"
        ));
        assert_eq!(receipt["exit_status"], gate.status, "{kind}");
        assert_eq!(gate.stderr, "", "{kind}");
    }
}

#[test]
fn answers_that_are_not_stored_fit_their_schemas() {
    let repo = Repo::example();
    for (name, flags) in [
        ("plan", "--dry-run"),
        ("verify", "verify HEAD"),
        ("lint", "lint"),
        ("list", "list"),
        ("error", "show nope"),
    ] {
        let prints_its_answer = format!("{{ witness {flags} --json 2>&1 || true; }}");
        assert_fits_schema(&repo, name, &prints_its_answer);
    }
}

#[test]
fn a_ledger_grows_by_the_same_lines() {
    let repo = Repo::example().write(&[(".git/witness/ledger.jsonl", stored("ledger.jsonl"))]);
    let files = KINDS
        .map(|kind| format!("\"$ROOT/fixtures/stored/v1/{kind}.json\""))
        .join(" ");
    assert_eq!(
        repo.ok(&format!(
            "witness import {files} >&2; cat .git/witness/ledger.jsonl"
        )),
        stored("ledger.jsonl").repeat(2)
    );
}

#[test]
fn a_note_still_passes_the_gate() {
    let repo = Repo::example();
    repo.ok("git notes --ref witness add -F \"$ROOT/fixtures/stored/v1/note.txt\" HEAD~1");
    let answer = repo.json("witness verify HEAD~1");
    assert_eq!(words(&answer, &["ok", "checked"]), "ok 1");
}

#[test]
fn settings_and_proofs_mean_what_they_did() {
    let repo = Repo::example().commit(&[
        ("witness.toml", stored("witness.toml")),
        ("witness-proofs.toml", stored("witness-proofs.toml")),
    ]);
    let fresh = repo.json("witness prove");
    let kept: Value = serde_json::from_str(&stored("proof.json")).unwrap();
    let fields = [
        "id", "test", "note", "watches", "blind_to", "package", "result", "diff",
    ];
    assert_eq!(
        each(&fresh["proofs"], &fields),
        each(&kept["proofs"], &fields)
    );
    for (key, value) in kept["settings"].as_object().unwrap() {
        assert_eq!(fresh["settings"][key], *value, "{key}");
    }
}
