//! Checks that nothing survives where the tests load another copy of its file.

use crate::support::*;

const WRONG_COPY: &str = "inconclusive: 2 hunk inconclusive wrong-copy";

/// Returns a test that asks a child process, which has only this on its import path.
fn asks_a_child(import: &str, folder: &str) -> String {
    format!(
        "\
import os, subprocess, sys
import a
def test_f():
    path = os.path.join(os.environ['OUTSIDE'], '{folder}')
    program = [sys.executable, '-B', '-c', '{import}; print(f())']
    assert subprocess.check_output(program, cwd='/', env={{'PYTHONPATH': path}}) == b'2\\n'
"
    )
}

#[test]
fn a_child_that_loads_the_users_own_file_lets_nothing_survive() {
    let repo = Repo::python(
        GIVES_ONE,
        GIVES_TWO,
        &asks_a_child("from a import f", "repo"),
    );
    assert_eq!(repo.graded("witness"), WRONG_COPY);

    // With bytecode at hand, the child never opens the source.
    repo.ok("echo __pycache__ > .git/info/exclude; python -m compileall -q a.py");
    assert_eq!(repo.graded("witness --engine plain"), WRONG_COPY);
    let red = repo.json("witness --test test_a.py::test_f");
    assert_eq!(red["failure_class"], "not-applicable");

    let proof = "[[proof]]\nid = 'p'\ntest = 'test_a.py::test_f'\nnote = 'n'\n\
                 inject = [{ path = 'a.py', anchor = '2', replace = '3' }]";
    let proved = repo
        .commit(&[("witness-proofs.toml", proof)])
        .json("witness prove");
    assert_eq!(each(&proved["proofs"], &["result"]), ["unprovable"]);
}

#[test]
fn a_copy_that_is_installed_under_another_name_lets_nothing_survive() {
    let tests = asks_a_child("from other.a import f", "site");
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests);
    let repo = repo.write(&[("../site/other/a.py", GIVES_TWO)]);
    assert_eq!(repo.graded("witness"), WRONG_COPY);

    let unrelated = "def f():\n    return len('ab')\n";
    let repo = repo.write(&[("../site/other/a.py", unrelated)]);
    assert_eq!(
        repo.graded("witness"),
        "undriven: 2 hunk survived not-reached"
    );
}

#[test]
fn a_bundle_is_another_copy_unless_each_build_makes_it_anew() {
    let graded = |when_made: &str| {
        let settings = format!(
            "{when_made}\nname = 'js'\nproduction = ['a.js']\ntests = ['t.js']\n\
             run = ['sh', '-c', 'cat all.js; echo \"<testcase name=\\\"t\\\"/>\" > {{junit}}']"
        );
        let source = |rate: u8| format!("const stamps = (grams) =>\n  grams / {rate}\n");
        Repo::new()
            .commit(&[("witness.toml", settings), ("a.js", source(1))])
            .commit(&[("a.js", source(2)), ("t.js", "it('t')".to_owned())])
            .graded("witness")
    };
    let bundles = "['cp', 'a.js', 'all.js']";
    assert_eq!(graded(&format!("setup = {bundles}\n[[suite]]")), WRONG_COPY);
    assert_eq!(
        graded(&format!("[[suite]]\nbuild = {bundles}")),
        "undriven: 2 hunk survived"
    );
}

#[test]
fn an_installed_program_of_the_projects_name_lets_nothing_survive() {
    let program = |number: u8| format!("fn main() {{\n    print!(\"{number}\");\n}}\n");
    let tests = "#[test]
fn two() { assert_eq!(std::process::Command::new(\"a\").output().unwrap().stdout, b\"2\"); }
";
    let repo = Repo::new()
        .write(&[("../bin/a", "#!/bin/sh\nprintf 2\n")])
        .commit(&[MANIFEST, ("src/main.rs", &program(1))])
        .commit(&[("src/main.rs", &*program(2)), ("tests/t.rs", tests)]);
    let script = "chmod +x ../bin/a; PATH=$OUTSIDE/bin:$PATH witness";
    assert_eq!(repo.graded(script), WRONG_COPY);
}

#[test]
fn nothing_survives_where_the_watched_run_is_cut_short() {
    // Only the watched run has one seccomp filter more than this process.
    let hangs_if_watched = "\
import time, a
def test_f():
    if open('/proc/self/status').read().count('Seccomp_filters:\\tFILTERS\\n') == 0:
        time.sleep(60)
    a.f()
";
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, filters) = status.split_once("Seccomp_filters:\t").unwrap();
    let tests = hangs_if_watched.replace("FILTERS", filters.lines().next().unwrap());
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests);
    assert_eq!(repo.graded("witness --classic --timeout 6"), WRONG_COPY);
}

#[test]
fn an_installed_copy_that_was_compiled_lets_nothing_survive() {
    let settings = "[[suite]]\nname = 'ts'\nproduction = ['a.ts']\ntests = ['t.ts']\n\
        run = ['sh', '-c', 'cat $OUTSIDE/node_modules/*/*; echo \"<testcase name=\\\"t\\\"/>\" > {junit}']";
    let source = |rate: u8| format!("const stamps = (grams: number) =>\n  grams / {rate}\n");
    let repo = Repo::new()
        .write(&[("../node_modules/p/a.js", "const stamps=grams=>grams/2")])
        .commit(&[("witness.toml", settings), ("a.ts", &source(1))])
        .commit(&[("a.ts", &*source(2)), ("t.ts", "it('t')")]);
    assert_eq!(repo.graded("witness"), WRONG_COPY);
}
