//! Checks which failures count as kills, where that takes more than the failure itself.

use crate::support::*;

/// Returns the evidence of each row that was killed.
fn evidence(repo: &Repo, script: &str) -> Vec<String> {
    let mut evidence = each(&repo.json(script)["rows"], &["evidence"]);
    evidence.retain(|word| !word.is_empty());
    evidence
}

#[test]
fn a_stub_reproduces_nothing_but_a_library_that_refuses_does() {
    let reproduces = |old_body: &str| {
        let old = format!("def f():\n    {old_body}\n");
        let repo = Repo::python(&old, GIVES_TWO, "import a\ndef test_f():\n    a.f()\n");
        evidence(&repo, "witness").contains(&"reproduced".to_owned())
    };
    assert!(!reproduces("raise NotImplementedError"));
    assert!(reproduces("__import__('logging').Handler().emit(None)"));
}
