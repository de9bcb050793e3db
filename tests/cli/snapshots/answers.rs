//! The whole answers of red witnesses, proofs, audits, the gate, `doctor` and `schema`.

use super::history::{COMMIT, history};
use super::transcript::{assert_exact, assert_run, transcript};
use crate::support::Repo;

#[test]
fn red_witnesses() {
    let repo = Repo::example();
    assert_run(
        "red_req",
        &repo,
        "witness --runner unittest --req SHOP-8 --obpi WORK-1 --json",
    );
    assert_run("red_none", &repo, "witness --req SHOP-7 --json");
    assert_run(
        "red_test",
        &repo,
        "witness --runner unittest --test tests/test_discount.py::Discount::test_never_below_zero --json",
    );
}

#[test]
fn proofs() {
    let repo = Repo::example();
    repo.ok(&format!(
        "cp \"$ROOT/fixtures/stored/v1/witness-proofs.toml\" .; {COMMIT}"
    ));
    assert_run("proof", &repo, "witness prove --json");
    assert_run("lint", &repo, "witness lint || witness lint --json");
}

#[test]
fn an_audit_and_its_gate() {
    let repo = Repo::example();
    assert_run(
        "audit",
        &repo,
        "witness --range HEAD~2..HEAD --jobs 1 --json",
    );
    assert_run("verify", &repo, "witness verify HEAD~2 HEAD~1 HEAD --json");
    assert_run("verify_text", &repo, "witness verify HEAD~2 HEAD~1 HEAD");
    assert_run(
        "verify_replay",
        &repo,
        "witness verify HEAD~1 --replay --json",
    );
}

#[test]
fn doctor() {
    let repo = history("mixed");
    assert_run("doctor", &repo, "witness doctor --jobs 1 --json");
    assert_run(
        "doctor_text",
        &history("no_tests"),
        "witness doctor --jobs 1",
    );
}

#[test]
fn schemas() {
    let repo = Repo::new();
    for name in [
        "commit", "audit", "req", "proof", "plan", "verify", "lint", "doctor", "list", "error",
        "settings", "proofs",
    ] {
        let schema = transcript(&repo, &format!("witness schema {name}"));
        assert_exact(&format!("schema_{name}"), &schema);
    }
}
