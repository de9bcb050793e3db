//! Checks that the fast engine gives the plain engine's outcomes, on code that could tell the two
//! apart, and that the fast engine really took its shortcuts.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

/// Each form defines `f_ID`, which gives 2 where `N` is 2.
const PYTHON_FORMS: &[&str] = &[
    "def f_ID():\n    return N\n",
    "AT_IMPORT_ID = N\ndef f_ID():\n    return AT_IMPORT_ID\n",
    "def f_ID(seen=[]):\n    seen.append(N)\n    return seen[0]\n",
    "def f_ID():\n    import json\n    return json.__dict__.setdefault('kept_ID', N)\n",
    "def f_ID():\n    return [0, 1][2 - N] + 2\n",
    "def f_ID():\n    return 4 // (N - 1) - 2\n",
];

/// Each form defines `f_ID`, which gives 2 where `N` is 2.
const RUST_FORMS: &[&str] = &[
    "pub fn f_ID() -> u8 {\n    N\n}\n",
    "pub const fn f_ID() -> u8 {\n    N\n}\n",
    "const C_ID: u8 = N;\npub fn f_ID() -> u8 { C_ID }\n",
    "pub fn f_ID() -> u8 {\n    4 / (std::hint::black_box(N) - 1) - 2\n}\n",
    "\
pub fn f_ID() -> u8 {
    let a: [u8; N] = [2; N];
    let b = 0;
    let [_, c] = a; c + b
}
",
];

/// Half of these checks tell 1 from 2.
const CHECKS: &[&str] = &["== 2", "== 2", "> 0", "< 9"];

const FAST: &str = "witness";
const PLAIN: &str = "witness --engine plain --jobs 1";

/// Python runs this file as it starts, and not again in a fork.
const SITECUSTOMIZE: &str = "import os\nSTARTED_IN = os.getpid()\n";

/// A test module that opens with these lines notes whether each of its runs is in a fork.
const NOTES_ITS_PROCESS: &str = "\
import os, sitecustomize
with open(os.environ['OUTSIDE'] + '/notes', 'a') as notes:
    print('fresh' if sitecustomize.STARTED_IN == os.getpid() else 'forked', file=notes)
";

/// A program that has every form at least once.
struct Program {
    old: String,
    new: String,
    /// The test of the function `f_ID` makes the check at index `ID`.
    checks: Vec<&'static str>,
}

impl Program {
    fn generate(forms: &[&str], seed: u64) -> Self {
        let mut runner = TestRunner::new(Config {
            rng_seed: RngSeed::Fixed(seed),
            ..Config::default()
        });
        let count = forms.len() + 1;
        let any_order = Just(Vec::from_iter(0..count)).prop_shuffle();
        let any_checks = prop::collection::vec(prop::sample::select(CHECKS), count);
        let chosen = (any_order, any_checks).new_tree(&mut runner).unwrap();
        let (order, checks) = chosen.current();

        let mut functions = Vec::new();
        for (id, form) in order.into_iter().enumerate() {
            functions.push(forms[form % forms.len()].replace("ID", &id.to_string()));
        }
        let source = functions.join("\n");
        Self {
            old: source.replace('N', "1"),
            new: source.replace('N', "2"),
            checks,
        }
    }

    /// The first function is checked in a child process.
    fn python_tests(&self) -> String {
        let mut tests = format!("{NOTES_ITS_PROCESS}import a, subprocess, sys\n");
        for (id, check) in self.checks.iter().enumerate() {
            let assertion = format!("assert a.f_{id}() {check}");
            let body = if id == 0 {
                format!(
                    "assert subprocess.call([sys.executable, '-c', 'import a; {assertion}']) == 0"
                )
            } else {
                assertion
            };
            tests += &format!("def test_{id}():\n    {body}\n");
        }
        tests
    }

    fn rust_tests(&self) -> String {
        let mut tests = String::new();
        for (id, check) in self.checks.iter().enumerate() {
            tests += &format!("#[test]\nfn t_{id}() {{ assert!(a::f_{id}() {check}); }}\n");
        }
        tests
    }
}

/// Returns the different lines that the project's code wrote to `$OUTSIDE/notes`, and removes them.
fn take_notes(repo: &Repo) -> Vec<String> {
    let notes = repo.ok("cat ../notes; rm ../notes");
    let different: BTreeSet<&str> = notes.lines().collect();
    different.into_iter().map(str::to_owned).collect()
}

fn builds_of_the_last_run(repo: &Repo) -> u64 {
    let receipt = repo.json("witness show HEAD");
    receipt["timing"]["builds"].as_u64().unwrap()
}

#[track_caller]
fn assert_same_kills_and_survivors(fast: &str, plain: &str) {
    assert!(fast.contains("killed"), "{fast}");
    assert!(fast.contains("survived"), "{fast}");
    assert_eq!(fast, plain);
}

#[test]
fn python_engines_agree() {
    for seed in [1, 2] {
        let program = Program::generate(PYTHON_FORMS, seed);
        let repo = Repo::python(&program.old, &program.new, &program.python_tests())
            .write(&[("../site/sitecustomize.py", SITECUSTOMIZE)]);

        let fast = repo.graded(&format!("PYTHONPATH=$OUTSIDE/site {FAST}"));
        // The run that is watched for other copies is always fresh.
        assert_eq!(take_notes(&repo), ["forked", "fresh"]);
        let plain = repo.graded(&format!("PYTHONPATH=$OUTSIDE/site {PLAIN}"));
        assert_eq!(take_notes(&repo), ["fresh"]);
        assert_same_kills_and_survivors(&fast, &plain);
    }
}

#[test]
fn rust_engines_agree() {
    let program = Program::generate(RUST_FORMS, 1);
    let repo = Repo::rust(&program.old, &program.new, &program.rust_tests());

    let fast = repo.graded(FAST);
    let fast_builds = builds_of_the_last_run(&repo);
    let plain = repo.graded(PLAIN);
    let plain_builds = builds_of_the_last_run(&repo);
    assert_same_kills_and_survivors(&fast, &plain);
    assert!(fast_builds < plain_builds, "{fast_builds} builds");
}

/// A library that is loaded ahead misses the mutant's `MODE`, so the test passes in that run.
/// Libraries are loaded ahead only where there are many modules and mutants, which is why the
/// project imports Django and has three hunks.
#[test]
fn a_library_that_is_loaded_ahead_changes_no_outcome() {
    let library = "\
import os, sys
MODE = os.environ.get('MODE', '2')
with open(os.environ['OUTSIDE'] + '/notes', 'a') as notes:
    print('by the project' if 'a' in sys.modules else 'ahead', file=notes)
";
    let code = "\
import os
def prepare():
    os.environ['MODE'] = 'VALUE'
def g():
    return VALUE
def h():
    return VALUE
prepare()
import django.db.models, library
";
    let old_test = "def test_old(): pass\n";
    let new_test = "\
import a
def test_mode():
    assert a.library.MODE == '2'
";
    let repo = Repo::new()
        .write(&[("../site-packages/library.py", library)])
        .commit(&[
            ("a.py", &*code.replace("VALUE", "1")),
            ("test_a.py", old_test),
        ])
        .commit(&[
            ("a.py", code.replace("VALUE", "2")),
            ("test_a.py", format!("{old_test}{new_test}")),
        ]);
    assert_eq!(
        repo.graded("PYTHONPATH=$OUTSIDE/site-packages witness --jobs 1"),
        "undriven: 3 hunk killed assertion, 5 hunk survived not-reached, \
         7 hunk survived not-reached"
    );
    assert_eq!(take_notes(&repo), ["ahead", "by the project"]);
}

#[test]
fn a_child_process_with_no_environment_runs_the_mutant() {
    let old = r#"fn main() {
    print!("1");
}
"#;
    let tests = r#"#[test]
fn prints() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_a")).env_clear().output();
    assert_eq!(output.unwrap().stdout, b"2");
}
"#;
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/main.rs", old)])
        .commit(&[
            ("src/main.rs", &*old.replace('1', "2")),
            ("tests/t.rs", tests),
        ]);
    let receipt = repo.json(ON_ONE_WORKER);
    assert_eq!(receipt["verdict"], "driven");
    assert_eq!(receipt["timing"]["builds"], 1);
}

#[test]
fn a_mutant_that_is_only_slow_is_not_taken_for_one_that_hangs() {
    let code = "import time\ndef f():\n    time.sleep(WAIT)\n    return 1\n";
    let tests = "import a\ndef test_f():\n    assert a.f() == 1\n";
    let repo = Repo::python(
        &code.replace("WAIT", "4"),
        &code.replace("WAIT", "0"),
        tests,
    );
    assert_eq!(
        repo.graded("witness --classic"),
        "undriven: 3 hunk survived"
    );
}

#[test]
fn a_hang_is_not_waited_for_where_a_later_test_kills() {
    // The test notes it if it is left to run for most of the full bound.
    let tests = "import os, time, a
def test_wait():
    if a.f() == 1:
        time.sleep(50)
        open(os.environ['OUTSIDE'] + '/waited', 'w')
        time.sleep(50)
def test_f():
    assert a.f() == 2
";
    let repo = Repo::python(
        "def f():\n    return 1\n",
        "def f():\n    return 2\n",
        tests,
    );
    assert_eq!(repo.graded("witness --timeout 60"), DRIVEN);
    assert!(!repo.outside("waited").exists());
}

#[test]
fn the_build_of_a_mutant_stops_at_its_first_error() {
    let old = "pub struct A;\n\npub fn f() -> u8 {\n    1\n}\n";
    let new = "pub struct A;\nimpl A { fn one(&self) -> u8 { 1 } }\n\npub fn f() -> u8 {\n    A.one() + A.one()\n}\n";
    let repo = Repo::rust(old, new, RUST_WANTS_TWO);
    assert!(repo.graded("witness --classic").starts_with("driven"));
    let log = repo.ok("cat $(find . -name rust-1.log)");
    assert_eq!(log.matches("error[E0599]").count(), 1, "{log}");
}

#[test]
fn a_revert_that_takes_away_a_name_in_use_is_not_built() {
    let old = "// Two.\n\npub fn f() -> u8 {\n    1\n}\n";
    let new = "// Two.\nuse std::cmp::max;\n\npub fn f() -> u8 {\n    max(1, 2)\n}\n";
    let repo = Repo::rust(old, new, RUST_WANTS_TWO);
    let fast = repo.graded(&format!("{ON_ONE_WORKER} --classic"));
    assert_eq!(builds_of_the_last_run(&repo), 1);
    assert_eq!(fast, repo.graded("witness --classic --engine plain"));
}

#[test]
fn the_test_that_killed_last_time_goes_first_and_must_kill_again() {
    let tests = "import a, os
def test_early():
    print(a.f(), file=open(os.environ['OUTSIDE'] + '/notes', 'a'))
def test_f():
    assert a.f() == 2 or os.environ.get('LAX')
";
    let repo = Repo::python(
        "def f():\n    return 1\n",
        "def f():\n    return 2\n",
        tests,
    );
    assert_eq!(repo.graded("witness"), DRIVEN);
    assert_eq!(take_notes(&repo), ["1", "2"]);
    assert_eq!(repo.graded("witness"), DRIVEN);
    assert_eq!(take_notes(&repo), ["2"]);
    assert!(repo.graded("LAX=1 witness").starts_with("undriven"));
}

#[test]
fn a_mutant_is_built_while_the_baseline_runs_and_not_again() {
    let old = "pub struct A;\n\npub fn f() -> u8 {\n    1\n}\n";
    let new = "pub struct A;\nimpl A { fn two(&self) -> u8 { 2 } }\n\npub fn f() -> u8 {\n    A.two()\n}\n";
    let slow = "#[test]\nfn z() { std::thread::sleep(std::time::Duration::from_millis(300)) }\n";
    let repo = Repo::rust(old, new, &format!("{RUST_WANTS_TWO}{slow}"));
    assert!(
        repo.graded("witness --classic --jobs 2")
            .starts_with("driven")
    );
    let timeline = repo.ok("cat $(find . -name timeline.log)");
    assert!(timeline.contains("failed to build ahead"), "{timeline}");
    assert_eq!(timeline.matches("failed to build").count(), 1, "{timeline}");
}

#[test]
fn a_mutant_that_breaks_the_conftest_is_run_once() {
    let conftest = "import os\nprint('ran', file=open(os.environ['OUTSIDE'] + '/notes', 'a'))\n";
    let repo = Repo::new()
        .commit(&[
            ("a.py", "SIZE = 0\n"),
            (
                "conftest.py",
                &format!("import a\nif not a.SIZE:\n    exec({conftest:?})\n    1 / 0\n"),
            ),
            ("test_b.py", "def test_b(): pass\n"),
        ])
        .commit(&[
            ("a.py", "SIZE = 1\n"),
            ("test_a.py", "def test_a(): pass\n"),
            ("test_b.py", "X = 1\ndef test_b(): pass\n"),
        ]);
    let receipt = repo.json("witness --classic");
    assert_eq!(receipt["rows"][0]["cause"], "broken");
    assert_eq!(repo.ok("cat ../notes"), "ran\n");
}

#[test]
fn a_kept_example_that_hangs_is_not_compiled_again() {
    let code =
        "/// ```\n/// a::f();\n/// ```\npub fn f() {\n    while std::hint::black_box(STAY) {}\n}\n";
    let old = code.replace("STAY", "true").replace("///", "//");
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", &old)])
        .commit(&[("src/lib.rs", code.replace("STAY", "false"))]);
    let receipt = repo.json(&format!("{ON_ONE_WORKER} --classic --timeout 3"));
    assert_eq!(receipt["rows"][0]["cause"], "timeout");
    let log = repo.ok("cat $(find . -name rust-1.log)");
    assert!(!log.contains("--doc"), "{log}");
}

#[test]
fn a_unittest_stops_at_its_first_failed_subtest() {
    let tests = "import a, os, unittest
class T(unittest.TestCase):
    def test_f(self):
        for number in (1, 2):
            with self.subTest(number):
                print(number, a.f(), file=open(os.environ['OUTSIDE'] + '/notes', 'a'))
                self.assertEqual(a.f(), 2)
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    assert_eq!(repo.graded("witness --runner unittest"), DRIVEN);
    assert_eq!(take_notes(&repo), ["1 1", "1 2", "2 2"]);
}

#[test]
fn a_mutant_that_is_the_whole_parent_spares_the_run_on_the_parent() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, WANTS_TWO);
    assert_eq!(repo.json("witness")["parent_run"]["status"], "red");
    assert!(
        !repo
            .ok("cat .git/witness/logs/*/timeline.log")
            .contains("on the parent")
    );
}
