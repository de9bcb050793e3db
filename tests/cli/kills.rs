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
fn an_empty_stub_reproduces_nothing_though_the_test_crashes_on_what_it_gives() {
    let evidence_from = |old_body: &str| {
        let old = format!("def f():\n    {old_body}\n");
        let repo = Repo::python(&old, GIVES_TWO, "import a\ndef test_f():\n    a.f() + 1\n");
        evidence(&repo, "witness")
    };
    assert!(evidence_from("pass").is_empty());
    assert_eq!(evidence_from("return '2'"), ["reproduced"]);
}

#[test]
fn a_fixed_hang_is_reproduced_with_one_wait_on_the_mutant_and_one_on_the_parent() {
    let old = "\
def f():
    return print('hang', file=open(__import__('os').environ['OUTSIDE'] + '/hangs', 'a'), flush=True) or __import__('time').sleep(300)
";
    let repo = Repo::python(old, GIVES_TWO, WANTS_TWO);
    assert_eq!(
        repo.graded("witness --timeout 8"),
        "driven: 2 hunk killed reproduced"
    );
    assert_eq!(repo.ok("cat ../hangs"), "hang\nhang\n");
}

#[test]
fn a_crash_is_reproduced_though_its_module_does_not_compile_on_the_parent() {
    let old = "\
pub fn first(a: &[u8]) -> u8 {
    a[0]
}
";
    let new = "\
pub fn first(a: &[u8]) -> u8 {
    a.first().copied().unwrap_or(0)
}
pub const TWO: u8 = 2;
";
    let tests = "\
use a::{first, TWO};
#[test]
fn empty() { first(&[]); }
#[test]
fn two() { assert_eq!(TWO, 2); }
";
    let receipt = Repo::rust(old, new, tests).json("witness");
    assert_eq!(receipt["rows"][0]["evidence"], "reproduced");
    assert_eq!(receipt["parent_run"]["status"], "broken");
}

#[test]
fn a_crash_that_needs_a_new_name_is_not_reproduced() {
    let old = "def first(a):\n    return a[0]\nLAST = -1\n";
    let new = "def first(a):\n    return a[:1]\nLAST = -1\nNOTHING = []\n";
    let evidence_with = |argument: &str| {
        let tests =
            format!("from a import first, NOTHING\ndef test_it():\n    first({argument})\n");
        evidence(&Repo::python(old, new, &tests), "witness")
    };
    assert_eq!(evidence_with("[]"), ["reproduced"]);
    assert!(evidence_with("NOTHING").is_empty());
}

#[test]
fn a_test_that_only_reads_a_function_does_not_kill_a_change_to_it() {
    let tests = "\
import a, inspect
def test_text():
    assert 'return 2' in inspect.getsource(a.f)
def test_call():
    assert a.f() > 0
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    assert_eq!(repo.graded("witness"), "undriven: 2 hunk survived reached");
    assert_eq!(repo.graded("witness --classic"), DRIVEN);

    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests.replace("> 0", "== 2"));
    let row = &repo.json("witness")["rows"][0];
    assert_eq!(row["killed_by"][0], "test_a.py::test_call");

    let reads_a_constant =
        "import a, inspect\ndef test_it():\n    assert '2' in inspect.getsource(a)\n";
    let repo = Repo::python("N = 1\n", "N = 2\n", reads_a_constant);
    assert_eq!(evidence(&repo, "witness"), ["assertion"]);
}

#[test]
fn a_test_that_reads_the_source_through_a_fixture_does_not_kill() {
    let fixture = "\
import a, inspect, pytest
@pytest.fixture
def text():
    return inspect.getsource(a)
";
    let tests = "def test_text(text):\n    assert 'return 2' in text\n";
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE), ("conftest.py", fixture)])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", tests)]);
    assert!(evidence(&repo, "witness").is_empty());
}

#[test]
fn a_rust_test_that_includes_the_source_does_not_kill() {
    let tests = "\
#[test]
fn text() { assert!(!include_str!(\"../src/lib.rs\").contains(\"    1\")); }
#[test]
fn call() { assert!(a::f() > 0); }
";
    let repo = Repo::rust(RUST_GIVES_ONE, RUST_GIVES_TWO, tests);
    assert_eq!(repo.graded("witness"), "undriven: 2 hunk survived reached");
}
