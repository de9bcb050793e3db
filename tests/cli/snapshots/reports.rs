//! Every report format of each kind of receipt in `fixtures/stored`.

use std::fs;

use serde_json::Value;

use super::transcript::{assert_exact, transcript};
use crate::support::{ROOT, Repo};

const FORMATS: [&str; 7] = [
    "text", "markdown", "html", "sarif", "github", "junit", "gzkit",
];

/// Returns the transcripts of showing a receipt in each format but JSON.
pub fn every_format(repo: &Repo, receipt: &str) -> String {
    let show = |format| transcript(repo, &format!("witness show {receipt} --format {format}"));
    FORMATS.map(show).join("\n")
}

#[test]
fn stored_receipts_in_every_format() {
    let repo = Repo::example();
    repo.ok("witness import \"$ROOT\"/fixtures/stored/v1/*.json");
    for kind in ["commit", "audit", "req", "proof"] {
        let json = fs::read(format!("{ROOT}/fixtures/stored/v1/{kind}.json")).unwrap();
        let receipt: Value = serde_json::from_slice(&json).unwrap();
        let reports = every_format(&repo, receipt["run_id"].as_str().unwrap());
        assert_exact(&format!("stored_{kind}"), &reports);
    }
    assert_exact(
        "stored_list",
        &transcript(&repo, "witness list; witness list --json"),
    );
}
