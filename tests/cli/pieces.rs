//! Tests that each piece of a change is graded, with real pytest and cargo.

use crate::support::*;

const KEPT: &str = "def kept():\n    return 0\n";

fn python_with(function: &str, check: &str) -> Repo {
    let tests = format!("import a\ndef test_f():\n    {check}\n");
    Repo::python(KEPT, &format!("{KEPT}{function}"), &tests)
}

#[test]
fn a_result_must_be_checked_for_more_than_being_there() {
    let function = "def f(n):\n    return dict(size=n * 2)\n";
    let verdict = |check: &str| python_with(function, check).json("witness")["verdict"].clone();
    assert_eq!(verdict("assert a.f(1) is not None"), "undriven");
    assert_eq!(verdict("assert hasattr(a, 'f')"), "undriven");
    assert_eq!(verdict("assert a.f(1)['size'] == 2"), "driven");
}

#[test]
fn a_result_that_is_always_none_need_not_be_checked() {
    let function = "def f(items):\n    return items.clear()\n";
    let repo = python_with(function, "items = [1]; a.f(items); assert items == []");
    assert_eq!(repo.json("witness")["verdict"], "driven");
}

#[test]
fn a_list_whose_order_its_caller_does_not_need_is_not_accused() {
    let functions = "\
def trimmed(tags):
    return [tag.strip() for tag in tags]
def f(tags):
    return ','.join(sorted(trimmed(tags)))
";
    let repo = python_with(functions, "assert a.f([' b', 'a']) == 'a,b'");
    assert_eq!(repo.json("witness")["verdict"], "driven");
}

const TWO_BRANCHES: &str = "\
def f(n):
    if n > 0:
        n -= 1
    else:
        n += 5
        n *= 2
    return n
";

#[test]
fn a_branch_that_no_test_takes_is_one_survivor_and_is_counted_once_it_is_tested() {
    let receipt = python_with(TWO_BRANCHES, "assert a.f(3) == 2").json("witness");
    let rows = receipt["rows"].as_array().unwrap();
    let survivors = Vec::from_iter(rows.iter().filter(|row| row["outcome"] == "survived"));
    assert_eq!(survivors.len(), 1);
    assert_eq!(survivors[0]["label"], "a.py:6-8");
    assert_eq!(survivors[0]["reason"], "no test takes this branch");
    assert_eq!(survivors[0]["reached"], false);
    assert_eq!(survivors[0]["closest_tests"][0], "test_a.py::test_f");

    let tested = python_with(TWO_BRANCHES, "assert (a.f(3), a.f(0)) == (2, 10)");
    let pieces = |command: &str| -> u64 {
        let receipt = tested.json(command);
        assert_eq!(receipt["verdict"], "driven");
        let rows = receipt["rows"].as_array().unwrap().iter();
        rows.filter_map(|row| row["pieces"].as_u64()).sum()
    };
    assert_eq!(pieces("witness"), 7);
    assert_eq!(pieces("witness --only a.py:6"), 3);
    assert_eq!(pieces("witness --only a.py:8"), 1);
}

#[test]
fn a_child_process_reaches_pieces_too() {
    let child = "import a; assert (a.f(3), a.f(0)) == (2, 10)";
    let check = format!(
        "import subprocess, sys; assert not subprocess.call([sys.executable, '-c', {child:?}])"
    );
    assert_eq!(
        python_with(TWO_BRANCHES, &check).json("witness")["verdict"],
        "driven"
    );
}

#[test]
fn many_survivors_are_grouped_by_function_and_no_two_share_a_name() {
    let new = "def f(a, b):\n    if a or b or a == b:\n        return 9\n    return 2\ndef g():\n    return 3\n";
    let repo = python_with(new, "assert a.f(1, 1) == 9");
    let text = repo.run("witness --deep").stdout;
    assert!(text.contains(" survivors in f (a.py)"), "{text}");
    assert!(text.contains("a.py:4 (3 of 3) in f"), "{text}");
}

#[test]
fn the_error_of_a_question_mark_must_be_provoked() {
    let new = "pub fn f(text: &str) -> Option<u8> {\n    let n: u8 = text.get(..1)?.parse().ok()?;\n    Some(n + 1)\n}\n";
    let graded = |check: &str| {
        let tests =
            format!("#[test]\nfn t() {{\n    assert_eq!(a::f(\"1\"), Some(2));\n    {check}\n}}\n");
        Repo::rust("\n", new, &tests).run("witness").stdout
    };
    let unprovoked = |report: String| {
        report
            .matches("survived: no test provokes this error")
            .count()
    };
    assert_eq!(unprovoked(graded("")), 1);
    let both = "assert_eq!((a::f(\"x\"), a::f(\"\")), (None, None));";
    assert!(graded(both).contains("verdict=driven"));
}

#[test]
fn a_new_functions_kill_does_not_clear_the_logic_beside_it() {
    let new = "\
import os
def double(n):
    return 2 * n
LIMITS = []
for size in (1, 2):
    LIMITS.append(double(size))
";
    let tests = "from a import double\ndef test_double():\n    assert double(3) == 6\n";
    let receipt = Repo::python("import os\n", new, tests).json("witness");
    assert_eq!(receipt["verdict"], "undriven");
    let rows = each(&receipt["rows"], &["start", "outcome"]);
    assert!(rows.contains(&"5 survived".to_owned()), "{rows:?}");
}

#[test]
fn a_test_that_repeats_a_new_literal_drives_nothing() {
    let repo = |constant: &str, check: &str| {
        let tests = format!("from a import A\ndef test_a():\n    assert {check}\n");
        Repo::python(KEPT, &format!("A = {constant}\n{KEPT}"), &tests).graded("witness")
    };
    assert_eq!(
        repo("12", "A == 12"),
        "inconclusive: 1 declaration inconclusive broken"
    );
    assert!(repo("12", "A").starts_with("undriven"));
    assert!(repo("3 * 4", "A == 12").starts_with("driven"));
}
