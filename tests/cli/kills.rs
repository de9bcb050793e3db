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

#[test]
fn a_fixed_hang_is_reproduced_with_one_wait_on_the_mutant_and_one_on_the_parent() {
    let old = "\
def f():
    print('hang', file=open(__import__('os').environ['OUTSIDE'] + '/hangs', 'a'), flush=True)
    __import__('time').sleep(300)
";
    let repo = Repo::python(old, GIVES_TWO, WANTS_TWO);
    assert_eq!(
        repo.graded("witness --timeout 8"),
        "driven: 2 hunk killed reproduced"
    );
    assert_eq!(repo.ok("cat ../hangs"), "hang\nhang\n");
}
