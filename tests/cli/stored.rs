//! What users keep must open whole in every later version. Nothing in `fixtures/stored` may ever be edited.

use std::fs;

use serde_json::Value;

use crate::support::*;

const KINDS: [&str; 4] = ["commit", "audit", "req", "proof"];

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/fixtures/stored/v1/{name}")).unwrap()
}

#[test]
fn each_kind_of_receipt_opens_whole_fits_its_schema_and_has_every_format() {
    let repo = Repo::example();
    repo.ok("witness import \"$ROOT\"/fixtures/stored/v1/*.json");
    for kind in KINDS {
        let receipt: Value = serde_json::from_str(&stored(&format!("{kind}.json"))).unwrap();
        let (id, show) = (
            words(&receipt, &["run_id"]),
            format!("witness show {}", words(&receipt, &["run_id"])),
        );
        assert_eq!(repo.json(&show), receipt);
        repo.ok(&format!(
            "witness schema {kind} > ../schema; {show} --json | python -W ignore -m jsonschema ../schema"
        ));
        for format in ["text", "markdown", "html", "sarif", "github", "junit"] {
            assert!(
                repo.ok(&format!("{show} --format {format}")).contains(&id),
                "{kind} as {format}"
            );
        }
        let gate = repo.run(&format!(
            "{show} --format junit > ../junit.xml; junitparser verify ../junit.xml"
        ));
        assert_eq!(
            (gate.status, &*gate.stderr),
            (receipt["exit_status"].as_i64().unwrap() as i32, ""),
            "{kind}"
        );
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
        repo.ok(&format!(
            "witness schema {name} > ../schema; {{ witness {flags} --json 2>&1 || true; }} | python -W ignore -m jsonschema ../schema"
        ));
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
    let add = "git notes --ref witness add -F \"$ROOT/fixtures/stored/v1/note.txt\" HEAD~1; witness verify HEAD~1";
    assert_eq!(
        words(&Repo::example().json(add), &["ok", "checked"]),
        "ok 1"
    );
}

#[test]
fn settings_and_proofs_mean_what_they_did() {
    let repo = Repo::example()
        .commit(&["witness.toml", "witness-proofs.toml"].map(|name| (name, stored(name))));
    let (now, then) = (
        repo.json("witness prove"),
        serde_json::from_str::<Value>(&stored("proof.json")).unwrap(),
    );
    let fields = [
        "id", "test", "note", "watches", "blind_to", "package", "result", "diff",
    ];
    assert_eq!(
        each(&now["proofs"], &fields),
        each(&then["proofs"], &fields)
    );
    assert!(
        then["settings"]
            .as_object()
            .unwrap()
            .iter()
            .all(|(key, value)| now["settings"][key] == *value)
    );
}
