//! Checks surroundings in which other code than the mutant could run, a failure could pass for a
//! kill, or a test could leave something behind.

use crate::support::*;

#[track_caller]
fn assert_wrong_copy(repo: &Repo) {
    let receipt = repo.json("witness");
    assert_eq!(receipt["verdict"], "inconclusive");
    assert!(
        words(&receipt, &["detail"]).contains("wrong-copy"),
        "{receipt}"
    );
}

#[test]
fn an_install_of_the_project_does_not_stand_in_for_the_mutant() {
    let repo = Repo::new()
        .commit(&[("pyproject.toml", ""), ("src/a/__init__.py", GIVES_ONE)])
        .commit(&[
            ("src/a/__init__.py", GIVES_TWO),
            ("tests/test_a.py", WANTS_TWO),
        ]);
    assert_eq!(repo.graded("PYTHONPATH=$PWD/src witness"), DRIVEN);
    assert_eq!(
        repo.graded("cp -R src ../site; PYTHONPATH=$OUTSIDE/site witness"),
        DRIVEN
    );
}

#[test]
fn an_editable_finder_leads_to_the_checkout() {
    // As setuptools does, this maps a package to a folder of another name.
    let finder = "\
import importlib.util, os, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == 'a':
            return importlib.util.spec_from_file_location(name, os.environ['OUTSIDE'] + '/repo/code/__init__.py')
sys.meta_path.append(Finder)
";
    let tests = "\
import unittest, a.core
class T(unittest.TestCase):
    def test_f(self):
        self.assertEqual(a.core.f(), 2)
";
    let repo = Repo::new()
        .commit(&[("code/__init__.py", ""), ("code/core.py", GIVES_ONE)])
        .commit(&[("code/core.py", GIVES_TWO), ("test_a.py", tests)])
        .write(&[("../finder.py", finder)]);
    repo.ok("python3 -m venv --without-pip ../env
             cd ../env/lib/*/site-packages
             mv $OUTSIDE/finder.py .
             echo 'import finder' > finder.pth");
    assert_eq!(repo.graded("witness --python ../env/bin/python"), DRIVEN);
}

#[test]
fn a_test_that_insists_on_another_copy_shows_nothing() {
    let tests = format!("import os, sys\nsys.path.insert(0, os.environ['OUTSIDE'])\n{WANTS_TWO}");
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests).write(&[("../a.py", GIVES_TWO)]);
    assert_wrong_copy(&repo);
}

#[test]
fn a_copy_that_setup_builds_inside_the_checkout_is_a_wrong_one() {
    let tests = format!("import sys\nsys.path.insert(0, 'build')\n{WANTS_TWO}");
    let settings = "setup = ['sh', '-c', 'mkdir build; cp a.py build']";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests).write(&[("witness.toml", settings)]);
    assert_wrong_copy(&repo);
}

#[test]
fn a_generated_file_is_carried_or_made_by_setup() {
    let tests = format!("import made, pkg._version\n{WANTS_TWO}");
    let repo = Repo::new()
        .commit(&[
            ("a.py", GIVES_ONE),
            ("pkg/__init__.py", ""),
            (".gitignore", "_version.py\n"),
        ])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", &tests)])
        .write(&[
            ("pkg/_version.py", ""),
            ("witness.toml", "setup = ['touch', 'made.py']\n"),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn what_a_test_writes_does_not_reach_the_next_run() {
    let tests = "\
import os, tempfile
def test_litter():
    for path in 'litter', tempfile.gettempdir() + '/litter':
        assert not os.path.exists(path)
        open(path, 'w').close()
    assert 'UPDATE_EXPECT' not in os.environ
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    assert_eq!(
        repo.graded("UPDATE_EXPECT=1 witness"),
        "undriven: 2 hunk survived not-reached"
    );
}

#[test]
fn a_unix_socket_fits_in_the_temporary_folder_wherever_the_cache_is() {
    let tests = "\
import socket, a
def test_with_a_name_that_fills_the_limit(tmp_path):
    socket.socket(socket.AF_UNIX).bind(str(tmp_path / 'server.sock'))
    assert a.f() == 2
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    assert_eq!(repo.graded("TMPDIR=/tmp witness"), DRIVEN);
}

#[test]
fn a_test_that_fails_once_is_flaky() {
    let tests = "\
import os, a
def test_f():
    mark = os.environ['OUTSIDE'] + '/failed'
    if a.f() == 1 and not os.path.exists(mark):
        open(mark, 'w').close()
        assert False
";
    let graded = Repo::python(GIVES_ONE, GIVES_TWO, tests).graded("witness --classic");
    assert_eq!(graded, "inconclusive: 2 hunk inconclusive flaky");
}

#[test]
fn under_a_hooks_variables_tests_cannot_reach_the_users_repository() {
    let writes_with_git = "\
import os
os.system('git update-ref refs/heads/harm HEAD; git rm -q --cached a.py')
";
    let shows_the_repository = "\
git for-each-ref
git ls-files --stage
git status --short --ignored
git worktree list
";
    let repo = Repo::python(
        GIVES_ONE,
        GIVES_TWO,
        &format!("{writes_with_git}{WANTS_TWO}"),
    );
    let before = repo.ok(shows_the_repository);
    assert_eq!(
        repo.graded("GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index witness"),
        DRIVEN
    );
    assert_eq!(repo.ok(shows_the_repository), before);
}

#[test]
fn a_secret_that_a_test_prints_is_stored_nowhere() {
    let tests = "\
import os, a
def test_f():
    assert a.f() == 2, 'sent ' + os.environ['A_TOKEN']
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    let printed = repo.ok("A_TOKEN=made-up-4f9a witness --json");
    let stored = repo.ok("cat .git/witness/logs/*/* .git/witness/receipts/*");
    for text in [printed, stored] {
        assert!(text.contains("sent [masked]"), "{text}");
        assert!(!text.contains("made-up-4f9a"), "{text}");
    }
}
