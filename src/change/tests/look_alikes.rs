//! Checks `comment` and `format` skips against Python and rustc, on code that only looks the same.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::change::Change;
use crate::grade::SkipReason;
use crate::syntax::Splice;
use crate::testing::{Sample, seeded};

/// Returns old and new programs, each with one spelling from every slot. Some spellings of a slot
/// mean the same, and some only look so.
fn programs(slots: &'static [&'static [&'static str]], count: usize) -> Vec<(String, String)> {
    let mut picks = Vec::new();
    for &spellings in slots {
        let replacement = prop::option::weighted(0.4, select(spellings));
        picks.push((select(spellings), replacement));
    }
    let mut runner = TestRunner::new(seeded(0));
    let mut programs = Vec::new();
    for _ in 0..count {
        let (mut old, mut new) = (String::new(), String::new());
        for (spelling, replacement) in picks.new_tree(&mut runner).unwrap().current() {
            old += &format!("{spelling}\n");
            new += &format!("{}\n", replacement.unwrap_or(spelling));
        }
        programs.push((old, new));
    }
    programs
}

/// Returns the commit's one file with its comment and format hunks undone, if it has any.
fn without_inert_hunks(change: &Change) -> Option<String> {
    let mut reverts = Vec::new();
    for hunk in &change.hunks {
        if let Some(SkipReason::Comment | SkipReason::Format) = hunk.skip_reason() {
            reverts.push(&hunk.lines.revert);
        }
    }
    if reverts.is_empty() {
        return None;
    }
    let text = change.files.first()?.new.text();
    Some(String::from_utf8(Splice::apply(text, reverts)).unwrap())
}

fn output_of(mut command: Command, input: &str) -> String {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_comment_or_format_skip_never_changes_what_python_parses() {
    const SLOTS: &[&[&str]] = &[
        &[
            "a = (1,)",
            "a = 1,",
            "a = (1)",
            "a = (\n    1,\n)",
            "a = [1,]",
            "a = [1]",
        ],
        &["pass"],
        &[
            "b = 'x'",
            "b = \"x\"",
            "b = b'x'",
            "b = 'x' ''",
            "b = r'\\n'",
            "b = '\\n'",
            "b = '\\\\n'",
            "b = f'{a}'",
            "b = '{a}'",
        ],
        &["def f(c):"],
        &[
            "    if c:\n        g()\n        h()",
            "    if c:\n        g()\n    h()",
            "    if (c):  # why\n        g()\n\n        h()",
        ],
        &["    pass"],
        &[
            "    d = (a + b) * c",
            "    d = a + b * c",
            "    d = a + (b * c)",
            "    d = a + \\\n        b * c",
            "    d = c[a,]",
            "    d = c[a]",
        ],
        &["    e = '''"],
        &["    # one", "    # two", "", "    "],
        &["    '''"],
        &[
            "    assert a, b",
            "    assert (a, b)",
            "    assert (a), b  # why",
            "    # why\r    assert a",
        ],
    ];
    let sample = Sample::new();
    let undone = |(old, new): (String, String)| {
        Some([without_inert_hunks(&sample.python(&old, &new))?, new])
    };
    let pairs: Vec<[String; 2]> = programs(SLOTS, 400)
        .into_iter()
        .filter_map(undone)
        .collect();
    let mut python = Command::new("python3");
    python.arg("-c").arg(
        "import ast, json, sys\n\
         print([pair for pair in json.load(sys.stdin) \
         if len({ast.dump(ast.parse(text)) for text in pair}) > 1])",
    );
    assert!(pairs.len() > 50);
    assert_eq!(
        output_of(python, &serde_json::to_string(&pairs).unwrap()),
        "[]\n"
    );
}

#[test]
fn a_comment_or_format_skip_never_changes_what_rust_computes() {
    const SLOTS: &[&[&str]] = &[
        &["pub fn f() -> String {"],
        &[
            "let a = (1,);",
            "let a = (1);",
            "let a = 1; // why",
            "let a = (\n1,\n);",
            "let a = /* why */ 1;",
        ],
        &["let z = 2;"],
        &[
            "let b = (z + 1) * 3;",
            "let b = z + 1 * 3;",
            "let b = z + (1 * 3);",
            "let b = z + 1_0;",
            "let b = z + 10;",
        ],
        &["let c = \""],
        &["// one", "// two", "x \\", "x  \\", "x"],
        &["\";"],
        &["let d = || 1;", "let d = || { 1 };", "let d = || { 1; };"],
        &["let y = 0;"],
        &[
            "format!(\"{:?}\", (a, b, c, d(), (y,)))",
            "format!(\"{:?}\", (a, b, c, d(), (y)),)",
            "format!(\"{:?}\", (a, b, c, d(), (y,),))",
        ],
        &["}"],
    ];
    let sample = Sample::new();
    let check = |(old, new): (String, String)| {
        let undone = without_inert_hunks(&sample.rust(&old, &new))?;
        Some(format!(
            "{{ mod a {{ {undone} }} mod b {{ {new} }} assert_eq!(a::f(), b::f()); }}\n"
        ))
    };
    let checks: Vec<String> = programs(SLOTS, 200).into_iter().filter_map(check).collect();
    let (program, mut rustc) = (sample.folder.path().join("checks"), Command::new("rustc"));
    rustc.args(["-", "-Awarnings", "-o"]).arg(&program);
    output_of(rustc, &format!("fn main() {{ {} }}", checks.concat()));
    assert!(checks.len() > 30);
    assert!(Command::new(program).status().unwrap().success());
}
