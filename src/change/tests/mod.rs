//! Tests of the hunks, skips and tests that are found in small changes.

mod look_alikes;
mod properties;
mod renames;
mod trimmed_graft;

use super::hunk::Hunk;
use super::*;
use crate::error::ErrorKind;
use crate::path::RepoPath;
use crate::receipt::word;
use crate::testing::{MANIFEST, Sample};

/// Says for each hunk why it is skipped, or else `row`.
fn skip_reasons(change: &Change) -> String {
    let describe = |hunk: &Hunk| match hunk.skip_reason() {
        Some(reason) => word(reason),
        None => "row".to_owned(),
    };
    let words: Vec<String> = change.hunks.iter().map(describe).collect();
    words.join(" ")
}

fn test_modules(change: &Change) -> Vec<String> {
    change
        .tests
        .values()
        .flat_map(|tests| &tests.modules)
        .map(ToString::to_string)
        .collect()
}

#[test]
fn inert_python_is_skipped_and_its_look_alikes_are_not() {
    const LAZY: &str = "from __future__ import annotations\n";
    let sample = Sample::new();
    for (old, new, expected) in [
        ("x = 1  # one\n", "x = 1  # uno\n", "comment"),
        (
            "def f():\n    'a'\n    g()\n",
            "def f():\n    'b'\n    g()\n",
            "comment",
        ),
        ("x = '''\n# one\n'''\n", "x = '''\n# uno\n'''\n", "row"),
        (
            "# coding: latin-1\nx = 1\n",
            "# coding: cp1251\nx = 1\n",
            "row",
        ),
        (
            "x = f('a', (b))\n",
            "x = f(\n    \"a\",\n    b,\n)\n",
            "format",
        ),
        ("x = (1,)\n", "x = (1)\n", "row"),
        ("x = (a + b) * c\n", "x = a + b * c\n", "row"),
        ("x = r'\\n'\n", "x = '\\n'\n", "row"),
        ("if a:\n    f()\n    g()\n", "if a:\n    f()\ng()\n", "row"),
        (
            &format!("{LAZY}def f(a): g(a)\n"),
            &format!("{LAZY}def f(a: int) -> None: g(a)\n"),
            "annotation",
        ),
        (
            &format!("{LAZY}@route\ndef f(a): g(a)\n"),
            &format!("{LAZY}@route\ndef f(a: int): g(a)\n"),
            "row",
        ),
        (
            &format!("{LAZY}class A:\n    a: int\n"),
            &format!("{LAZY}class A:\n    a: str\n"),
            "row",
        ),
        (
            "def f():\n    unused = 1\n    h()\n",
            "def f():\n    h()\n",
            "deletion",
        ),
        (
            "def f(a):\n    b = g(a)\n    return b\n",
            "def f(a):\n    c = g(a)\n    return c\n",
            "rename",
        ),
        (
            "def f(a):\n    return a\n",
            "def f(b):\n    return b\n",
            "row",
        ),
        (
            "x = 1\n",
            "x = 2  # witness: skip tuned by hand\n",
            "waived",
        ),
        ("x = 1\n", "x = 2  # witness: skip\n", "row"),
        ("x = (1  # one\n", "x = (1  # uno\n", "row"),
    ] {
        assert_eq!(skip_reasons(&sample.python(old, new)), expected, "{new}");
    }
}

#[test]
fn inert_rust_is_skipped_and_its_look_alikes_are_not() {
    let sample = Sample::new();
    for (old, new, expected) in [
        ("/// a\nfn f() {}\n", "/// b\nfn f() {}\n", "comment"),
        (
            "fn f() { g(1_000, (a)) }\n",
            "fn f() {\n    g(1000, a,)\n}\n",
            "format",
        ),
        ("fn f() { g((a,)) }\n", "fn f() { g((a)) }\n", "row"),
        ("fn f() { g(\"a b\") }\n", "fn f() { g(\"a  b\") }\n", "row"),
        (
            "fn f() {}\n",
            "#[inline]\n#[allow(unused)]\nfn f() {}\n",
            "annotation",
        ),
        ("fn f() {}\n", "#[track_caller]\nfn f() {}\n", "row"),
        (
            "fn f(a: u8) -> u8 {\n    a\n}\n",
            "fn f(b: u8) -> u8 {\n    b\n}\n",
            "rename",
        ),
        (
            "fn f() {}\n",
            "fn f() {}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() {}\n}\n",
            "",
        ),
        ("fn f() {}\n", "/// ```\n/// f();\n/// ```\nfn f() {}\n", ""),
    ] {
        assert_eq!(skip_reasons(&sample.rust(old, new)), expected, "{new}");
    }
}

#[test]
fn a_definition_has_moved_only_if_its_names_mean_what_they_did() {
    let (sample, function) = (Sample::new(), "def f(a):\n    return sqrt(a)\n");
    let old = [
        ("a.py", format!("from math import sqrt\n{function}")),
        ("b.py", "x = 1\n".to_owned()),
    ];
    let moved_beside = |module: &str| {
        let new = format!("from {module} import sqrt\nx = 1\n{function}");
        skip_reasons(&sample.change(
            &old,
            &[
                ("a.py", "from math import sqrt\n".to_owned()),
                ("b.py", new),
            ],
        ))
    };
    assert_eq!(moved_beside("math"), "deletion row moved");
    assert_eq!(moved_beside("cmath"), "deletion row row");
}

#[test]
fn a_deletion_is_a_row_where_it_is_the_whole_fix() {
    let old = [("a.py", "def f():\n    g()\n    h()\n")];
    let new = [
        ("a.py", "def f():\n    h()\n"),
        ("test_a.py", "def test_f(): ...\n"),
    ];
    assert_eq!(skip_reasons(&Sample::new().change(&old, &new)), "row");
}

#[test]
fn a_hunk_that_spans_production_and_test_code_is_split() {
    let change = Sample::new().rust("", "fn f() {}\n#[test]\nfn t() {}\nfn g() {}\n");
    assert_eq!(
        change
            .hunks
            .iter()
            .map(|hunk| hunk.lines.new.clone())
            .collect::<Vec<_>>(),
        [0..1, 3..4]
    );
    assert_eq!(test_modules(&change), ["src/lib.rs"]);
}

#[test]
fn changed_support_brings_in_the_modules_that_use_it() {
    let files = |helper: &'static str| {
        let user = ("tests/test_a.py", "import helper\ndef test_a(): ...\n");
        [
            ("tests/helper.py", helper),
            user,
            ("tests/test_b.py", "def test_b(): ...\n"),
        ]
    };
    assert_eq!(
        test_modules(&Sample::new().change(&files("x = 1\n"), &files("x = 2\n"))),
        ["tests/test_a.py"]
    );
}

#[test]
fn the_graft_keeps_in_line_tests_on_the_old_production_code() {
    let sample = Sample::new();
    let old = sample.project(&[MANIFEST, ("src/lib.rs", "fn f() -> u8 { 1 }\n")]);
    let new = sample.project(&[
        MANIFEST,
        ("src/lib.rs", "fn f() -> u8 { 2 }\n#[test]\nfn t() {}\n"),
    ]);
    let expected = (
        RepoPath::new("src/lib.rs"),
        Some(b"fn f() -> u8 { 1 }\n#[test]\nfn t() {}\n".to_vec()),
    );
    assert_eq!(graft(&old, &new, None).unwrap(), [expected].into());
}

#[test]
fn hunks_are_linked_by_a_name_that_one_defines_and_not_by_a_shared_use() {
    let old = "import os\nA = 0\ndef f():\n    return 1\ndef g():\n    return 2\n";
    let new = "import os\nA = 0\nLIMIT = 9\n\
               def f():\n    return len(LIMIT)\ndef g():\n    return len(A)\n";
    let change = Sample::new().python(old, new);
    let groups = HunkLinks::new(&change).groups(&change, 1.into());
    let hunks = Vec::from_iter(change.hunks.keys());
    assert_eq!(
        [groups.by_name, groups.by_value, groups.function],
        [&hunks[..2]; 3]
    );
    assert_eq!(groups.file, hunks);
}

#[test]
fn a_trailer_waives_a_path_or_its_folder_only_with_a_reason() {
    let why =
        |line: &str| Trailers::read([&*format!("Fix\n\n{line}")]).why(&RepoPath::new("src/a b.py"));
    assert_eq!(
        why("Witness-Skip: src/a b.py generated").as_deref(),
        Some("generated")
    );
    assert_eq!(
        why("witness-skip: ./src/ all moved\r").as_deref(),
        Some("all moved")
    );
    assert_eq!(
        [
            why("Witness-Skip: src/a b.py"),
            why("Witness-Skip: src/a other")
        ],
        [None, None]
    );
}

#[test]
fn too_many_hunks_are_refused_with_the_setting_named() {
    let mut sample = Sample::new();
    sample.settings.max_hunks = 1;
    let [old, new] = ["a = 1\nb = 0\nc = 1\n", "a = 2\nb = 0\nc = 2\n"]
        .map(|text| sample.project(&[("a.py", text)]));
    let error = Change::new(old, new, &Trailers::default(), &sample.settings)
        .err()
        .unwrap();
    assert!(
        error.kind == ErrorKind::LimitExceeded && error.message.contains("max_hunks"),
        "{error}"
    );
}
