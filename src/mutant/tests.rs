//! Tests of the mutants that are made of small changes.

use super::*;
use crate::change::Change;
use crate::grade::{Candidates, Rules, SkipReason};
use crate::testing::Sample;

/// Returns the line and the new text of each mutant inside the last hunk.
fn inner_edits(change: &Change) -> Vec<String> {
    let catalogue = Catalogue::new(change, &[], Rules::STANDARD);
    let text = |id| {
        let mutant = catalogue.mutant(&id);
        let line = mutant.edits[0].lines[0].start + 1;
        format!(
            "{line}: {}",
            String::from_utf8_lossy(&mutant.edits[0].splices[0].text)
        )
    };
    catalogue
        .mutants_inside(change.hunks.last_key().unwrap())
        .into_iter()
        .map(text)
        .collect()
}

#[test]
fn a_new_function_gets_guard_removals_and_stand_ins() {
    let sample = Sample::new();
    let python = sample.python("", "def mean(a, b):\n    return (a + b) / 2\n");
    assert_eq!(
        inner_edits(&python),
        ["2: pass", "1: return a", "1: return b", "1: return None"]
    );
    let rust = sample.rust(
        "",
        "fn half(n: u8) -> Result<u8, E> {\n    check(n)?;\n    Ok(n / 2)\n}\n",
    );
    assert_eq!(inner_edits(&rust), ["2: ", "1: Ok(n)", "1: Ok(0)"]);
}

#[test]
fn a_guard_that_the_hunk_only_edits_gets_no_row() {
    let function = |test: &str| format!("def f(n):\n    if {test}:\n        g()\n");
    for test in ["n >= 0", "is_valid(size, strict)"] {
        assert_eq!(
            inner_edits(&Sample::new().python(&function("n > 0"), &function(test))),
            [""; 0]
        );
    }
}

#[test]
fn a_guard_in_the_place_of_an_unlike_one_gets_a_row_and_still_needs_its_group() {
    let change = Sample::new().python(
        "def f(n, name):\n    if n > 0:\n        g()\n",
        "def f(n, name):\n    if name is None:\n        h()\n",
    );
    assert_eq!(inner_edits(&change), ["2: pass", "2: False"]);
    assert!(
        !Catalogue::new(&change, &[], Rules::STANDARD)
            .contents(0.into())
            .is_all_guards
    );
}

#[test]
fn a_check_that_only_moved_gets_no_row() {
    let change = Sample::new().rust(
        "fn f(a: u8) {\n    assert!(a < MAX);\n    g();\n    h();\n    i();\n}\n",
        "fn f(a: u8) {\n    g();\n    h();\n    i();\n    assert!(a < MAX);\n}\n",
    );
    assert_eq!(inner_edits(&change), [""; 0]);
}

#[test]
fn a_revert_is_harmless_only_where_no_test_should_mind() {
    let sample = Sample::new();
    let body = |line: &str| format!("import typing\ndef f(a):\n    {line}\n    g(a)\n");
    for (old, new, expected) in [
        (
            "import os\n".to_owned(),
            "import os, sys\n".to_owned(),
            Some(SkipReason::Import),
        ),
        (
            "from a import f\nf()\n".to_owned(),
            "from b import f\nf()\n".to_owned(),
            None,
        ),
        (
            body("a = h()"),
            body("a = typing.cast(int, h())"),
            Some(SkipReason::Typing),
        ),
        (
            body("log.info('a')"),
            body("log.debug('%s', len(a))"),
            Some(SkipReason::Logging),
        ),
        (body("log.info('a')"), body("log.info('%s', a.pop())"), None),
        (
            body("h()"),
            body("h()") + "    return None\n",
            Some(SkipReason::Equivalent),
        ),
        (body("h()"), body("return None"), None),
    ] {
        assert_eq!(
            harmless_reason(&Mutant::revert(&sample.python(&old, &new), &[0.into()])),
            expected,
            "{new}"
        );
    }
}

#[test]
fn a_revert_that_takes_away_a_name_in_use_is_known_without_a_run() {
    let change = Sample::new().python(
        "x = 0\ndef f():\n    g()\n",
        "import os\nx = 0\ndef f():\n    g(os.sep)\n",
    );
    let unbound = |hunk: usize| Mutant::revert(&change, &[hunk.into()]).unbound_name(false);
    assert_eq!([unbound(0), unbound(1)], [Some("os".to_owned()), None]);
}

#[test]
fn a_new_guard_is_not_taken_for_an_old_one_that_is_still_there() {
    let old = "def f(n, strict):\n    if strict:\n        g()\n";
    let with_a_namesake = "def f(n, strict):\n  if strict:\n   g()\n  if strict:\n   h()\n";
    assert_eq!(
        inner_edits(&Sample::new().python(old, with_a_namesake)),
        ["4: pass", "4: False"]
    );
    let old = "def f(m, n):\n    if m > 9:\n        g()\n";
    let inside_its_edit = "def f(m, n):\n  if m >= 10 and n != 5:\n   if m == 77:\n    h()\n";
    assert!(
        inner_edits(&Sample::new().python(old, inside_its_edit)).contains(&"3: pass".to_owned())
    );
}

#[test]
fn an_old_guard_accounts_for_only_one_new_one() {
    let new = "def f(n):\n  if n > 1:\n   g()\n  if n > 2:\n   h()\n";
    assert_eq!(
        inner_edits(&Sample::new().python("def f(n):\n    if n > 0:\n        g()\n", new)),
        ["4: pass", "4: False"]
    );
}

#[test]
fn a_last_value_that_only_gained_a_return_gets_no_row() {
    let old = "fn f() -> R {\n    Err(Empty)\n}\n";
    let edits = |error: &str| {
        inner_edits(&Sample::new().rust(
            old,
            &format!("fn f() -> R {{\n    return Err({error});\n}}\n"),
        ))
    };
    assert_eq!([edits("Empty").len(), edits("Full").len()], [0, 1]);
}

#[test]
fn a_guard_that_only_moved_with_its_function_is_not_disarmed() {
    let fee = "def fee(a):\n    if a > 1000:\n        return 0\n    return a // 10\n";
    let other = "def other():\n    return work(1) + work(2) + work(3) + work(4)\n\n".repeat(4);
    let change = Sample::new().change(
        &[("a.py", format!("{other}{fee}"))],
        &[("a.py", other), ("b.py", fee.replace("1000", "5000"))],
    );
    let catalogue = Catalogue::new(&change, &[], Rules::STANDARD);
    let added = change.hunks.keys().next_back().unwrap();
    let lines = |id| catalogue.mutant(&id).edits[0].lines[0].start;
    assert!(
        catalogue
            .mutants_inside(added)
            .into_iter()
            .map(lines)
            .all(|line| line == 1)
    );
}

#[test]
fn an_arm_that_only_moved_with_its_function_gets_no_stand_in() {
    let size =
        "fn size(n: u8) -> u8 {\n    match n {\n        0 => g(1),\n        _ => g(2),\n    }\n}\n";
    let other = "mod b;\nfn other() {\n    work(1, 2, 3, 4, 5, 6, 7, 8, 9);\n}\n".repeat(6);
    let manifest = (
        crate::testing::MANIFEST.0,
        crate::testing::MANIFEST.1.to_owned(),
    );
    let change = Sample::new().change(
        &[manifest.clone(), ("src/lib.rs", format!("{other}{size}"))],
        &[
            manifest,
            ("src/lib.rs", other),
            ("src/b.rs", size.replace("g(2)", "g(3)")),
        ],
    );
    let catalogue = Catalogue::new(&change, &[], Rules::STANDARD);
    let added = change.hunks.keys().next().unwrap();
    let values = &catalogue.contents(added).values;
    let lines = Vec::from_iter(values.iter().map(|value| value.stand_ins.site.line));
    assert_eq!(lines, [3]);
}
