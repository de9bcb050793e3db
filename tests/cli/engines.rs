//! The fast engine must give the plain one's outcomes, on code that has ways to tell them apart.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

/// Ways to write `f_ID`, which gives N.
const PYTHON: &[&str] = &[
    "def f_ID():\n    return N\n",
    "AT_IMPORT_ID = N\ndef f_ID():\n    return AT_IMPORT_ID\n",
    "def f_ID(seen=[]):\n    seen.append(N)\n    return seen[0]\n",
    "def f_ID():\n    import json\n    return json.__dict__.setdefault('kept_ID', N)\n",
    "def f_ID():\n    return [0, 1][2 - N] + 2\n",
    "def f_ID():\n    return 4 // (N - 1) - 2\n",
];
const RUST: &[&str] = &[
    "pub fn f_ID() -> u8 {\n    N\n}\n",
    "pub const fn f_ID() -> u8 {\n    N\n}\n",
    "const C_ID: u8 = N;\npub fn f_ID() -> u8 { C_ID }\n",
    "pub fn f_ID() -> u8 {\n    4 / (std::hint::black_box(N) - 1) - 2\n}\n",
    "pub fn f_ID() -> u8 {\n    let a: [u8; N] = [2; N];\n    let b = 0;\n    let [_, c] = a; c + b\n}\n",
];
/// Ways to test it: well, weakly, and not at all.
const CHECKS: &[&str] = &["== 2", "== 2", "> 0", "< 9"];

/// Both versions of a program that has every form at least once, and which check each function gets.
fn program(forms: &[&str], seed: u64) -> ([String; 2], Vec<&'static str>) {
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        ..Config::default()
    });
    let order = Just(Vec::from_iter(0..=forms.len())).prop_shuffle();
    let (order, checks) = (
        order,
        prop::collection::vec(prop::sample::select(CHECKS), forms.len() + 1),
    )
        .new_tree(&mut runner)
        .unwrap()
        .current();
    let version = |value: &str| {
        let function = |(id, form): (usize, &usize)| {
            forms[form % forms.len()]
                .replace("ID", &id.to_string())
                .replace('N', value)
        };
        order
            .iter()
            .enumerate()
            .map(function)
            .collect::<Vec<_>>()
            .join("\n")
    };
    (["1", "2"].map(version), checks)
}

fn assert_engines_agree(repo: &Repo) {
    let fast = repo.graded("witness");
    assert!(
        fast.contains("killed") && fast.contains("survived"),
        "{fast}"
    );
    assert_eq!(fast, repo.graded("witness --engine plain --jobs 1"));
}

#[test]
fn python_engines_agree() {
    for seed in [1, 2] {
        let ([old, new], checks) = program(PYTHON, seed);
        let test = |(id, check)| match id {
            0 => format!(
                "def test_child():\n    assert run([sys.executable, '-c', 'import a; assert a.f_0() {check}']).returncode == 0\n"
            ),
            _ => format!("def test_{id}():\n    assert a.f_{id}() {check}\n"),
        };
        let tests: String = checks.into_iter().enumerate().map(test).collect();
        assert_engines_agree(&Repo::python(
            &old,
            &new,
            &format!("import a, sys\nfrom subprocess import run\n{tests}"),
        ));
    }
}

#[test]
fn a_library_that_is_loaded_ahead_changes_no_outcome() {
    let code = |value: u8| {
        let unseen = format!("def g():\n    return {value}\ndef h():\n    return {value}\n");
        format!(
            "import os\ndef prepare():\n    os.environ['MODE'] = '{value}'\n{unseen}prepare()\nimport django.db.models, library\n"
        )
    };
    let tests = "import a\ndef test_mode():\n    assert a.library.MODE == '2'\n";
    let repo = Repo::new()
        .write(&[(
            "../site-packages/library.py",
            "import os\nMODE = os.environ.get('MODE', '2')\n",
        )])
        .commit(&[("a.py", &*code(1)), ("test_a.py", "def test_old(): pass\n")])
        .commit(&[
            ("a.py", code(2)),
            ("test_a.py", format!("def test_old(): pass\n{tests}")),
        ]);
    assert_eq!(
        repo.graded("PYTHONPATH=$OUTSIDE/site-packages witness --jobs 1"),
        "undriven: 3 hunk killed assertion, 5 hunk survived not-reached, 7 hunk survived not-reached"
    );
}

#[test]
fn rust_engines_agree() {
    let ([old, new], checks) = program(RUST, 1);
    let test = |(id, check)| format!("#[test]\nfn t_{id}() {{ assert!(a::f_{id}() {check}); }}\n");
    assert_engines_agree(&Repo::rust(
        &old,
        &new,
        &checks.into_iter().enumerate().map(test).collect::<String>(),
    ));
}

#[test]
fn a_child_process_with_no_environment_runs_the_mutant() {
    let main = |value: u8| format!("fn main() {{\n    print!(\"{value}\");\n}}\n");
    let test = "#[test]\nfn prints() {\n    let output = std::process::Command::new(env!(\"CARGO_BIN_EXE_a\")).env_clear().output();\n    \
        assert_eq!(output.unwrap().stdout, b\"2\");\n}\n";
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/main.rs", &main(1))])
        .commit(&[("src/main.rs", &*main(2)), ("tests/t.rs", test)]);
    let receipt = repo.json("witness");
    assert_eq!(
        (
            words(&receipt, &["verdict"]),
            words(&receipt["timing"], &["builds"])
        ),
        ("driven".into(), "1".into())
    );
}
