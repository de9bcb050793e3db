use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::change::Change;
use crate::grade::SkipReason;
use crate::mutant::{Catalogue, Mutant};
use crate::syntax::Splice;
use crate::testing::{Sample, git, seeded};

/// Few distinct lines, so that blocks can slide; with every way to end one.
fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let lines: &[&[u8]] = &[
        b"def f(a):",
        b"    if a:",
        b"        return 1",
        b"    x = 2",
        b"",
        b"# c",
        b"s = '\xe9'",
        b"\xef\xbb\xbf",
    ];
    let endings: &[&[u8]] = &[b"\n", b"\n", b"\n", b"\r\n", b"\r", b""];
    let line = (select(lines), select(endings)).prop_map(|(line, ending)| [line, ending].concat());
    prop::collection::vec(line, 1..14).prop_map(|lines| lines.concat())
}

#[test]
fn reverting_every_hunk_gives_the_parents_bytes() {
    let sample = Sample::new();
    proptest!(seeded(600), |(old in any_file(), new in any_file())| {
        let change = sample.change(&[("a.py", &old)], &[("a.py", &new)]);
        prop_assert_eq!(Splice::apply(&new, change.hunks.iter().map(|hunk| &hunk.lines.revert)), old);
    });
}

#[test]
fn git_applies_each_mutants_diff_and_gets_the_mutant() {
    let (sample, name) = (Sample::new(), "sp ace \"é\".py");
    let (file, patch) = (
        sample.folder.path().join(name),
        sample.folder.path().join("patch"),
    );
    // JSON cannot hold other bytes than UTF-8, so a diff of those is only for reading.
    let text = || any_file().prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    proptest!(seeded(60), |(old in text(), new in text())| {
        let change = sample.change(&[(name, &old)], &[(name, &new)]);
        let (catalogue, all) = (Catalogue::new(&change, crate::grade::Rules::STANDARD), Vec::from_iter(change.hunks.keys()));
        let inner = all.iter().flat_map(|&hunk| catalogue.mutants_inside(hunk)).map(|action| catalogue.mutant(&action));
        let reverts = all.chunks(1).chain(all.chunks(all.len().max(1))).map(|hunks| Mutant::revert(&change, hunks));
        for mutant in reverts.chain(inner) {
            std::fs::write(&file, &new).unwrap();
            std::fs::write(&patch, mutant.diff()).unwrap();
            prop_assert!(git(sample.folder.path(), &["apply", "--whitespace=nowarn", "patch"]), "{}", mutant.diff());
            prop_assert_eq!(std::fs::read(&file).ok(), mutant.overlay().into_values().next().unwrap());
        }
    });
}

/// Pairs of programs with one of each slot's spellings. Some spellings mean the same, and some only look so.
fn programs(slots: &'static [&'static [&'static str]], count: usize) -> Vec<(String, String)> {
    let slot = |spellings: &'static [&'static str]| {
        (
            select(spellings),
            prop::option::weighted(0.4, select(spellings)),
        )
    };
    let pair = slots
        .iter()
        .copied()
        .map(slot)
        .collect::<Vec<_>>()
        .prop_map(|picks| {
            picks
                .into_iter()
                .map(|(old, new)| (format!("{old}\n"), format!("{}\n", new.unwrap_or(old))))
                .unzip()
        });
    let mut runner = TestRunner::new(seeded(0));
    (0..count)
        .map(|_| pair.new_tree(&mut runner).unwrap().current())
        .collect()
}

/// The commit's text with its comment and format hunks undone, if it has any.
fn without_inert_hunks(change: &Change) -> Option<String> {
    let is_inert = |reason| matches!(reason, SkipReason::Comment | SkipReason::Format);
    let inert = change
        .hunks
        .iter()
        .filter(|hunk| hunk.skip.as_ref().is_some_and(|skip| is_inert(skip.reason)));
    let reverts: Vec<&Splice> = inert.map(|hunk| &hunk.lines.revert).collect();
    (!reverts.is_empty())
        .then(|| String::from_utf8(Splice::apply(change.files.raw[0].new.text(), reverts)).unwrap())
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
         print([pair for pair in json.load(sys.stdin) if len({ast.dump(ast.parse(text)) for text in pair}) > 1])",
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
