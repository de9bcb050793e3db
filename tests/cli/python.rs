//! Checks how Python commits are graded: what kills, what survives, and which tests count.

use crate::support::*;

const TESTS_NOTHING: &str = "def test_nothing(): pass\n";

#[test]
fn the_exit_status_follows_the_verdict() {
    let status = |tests: &str, script: &str| {
        let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
        repo.run(script).status
    };
    let wants_any_number = WANTS_TWO.replace("== 2", "> 0");
    let wants_three = WANTS_TWO.replace("== 2", "== 3");
    assert_eq!(status(WANTS_TWO, "witness"), 0);
    assert_eq!(status(&wants_any_number, "witness"), 1);
    assert_eq!(status(&wants_three, "witness"), 0);
    assert_eq!(status(&wants_three, "witness --strict"), 1);
}

#[test]
fn a_survivor_says_whether_a_test_ran_it() {
    let old = "\
def f():
    return 1
def g():
    return 1
def h():
    return 1
";
    let tests = "\
from a import *
def test_f():
    g()
    assert f() == 2
";
    let repo = Repo::python(old, &old.replace('1', "2"), tests);
    assert_eq!(
        repo.graded("witness"),
        "undriven: 2 hunk killed assertion, 4 hunk survived reached, 6 hunk survived not-reached"
    );
    assert_eq!(repo.graded("witness --only a.py:2"), DRIVEN);
}

#[test]
fn a_crash_kills_where_it_is_the_parents_bug_under_either_runner() {
    let old = "def first(a):\n    return a[0]\n";
    let tests = "\
import unittest, a
class T(unittest.TestCase):
    def test_empty(self):
        a.first([])
";
    let repo = Repo::python(old, &old.replace("a[0]", "a[:1]"), tests);
    for runner in ["pytest", "unittest"] {
        assert_eq!(
            repo.graded(&format!("witness --runner {runner}")),
            "driven: 2 hunk killed reproduced"
        );
    }
    assert_eq!(
        repo.graded("witness --classic"),
        "undriven: 2 statement survived"
    );
}

#[test]
fn a_test_that_only_asks_for_a_new_name_kills_nothing() {
    let new = "def mean(a, b):\n    return (a + b) / 2\n";
    let tests = "\
from a import mean
def test_mean():
    assert mean(4, 4) == 4
";
    assert_eq!(
        Repo::python("", new, tests).graded("witness"),
        "undriven: 1 placebo survived reached, 2 statement killed assertion"
    );
}

#[test]
fn a_failed_lookup_of_a_new_function_reproduces_no_bug() {
    let old = "\
def run(name, *values):
    return globals()['op_' + name](*values)
";
    let added = "\
def op_mean(a, b):
    return (a + b) / 2
";
    let tests = "\
import a
def test_mean():
    assert a.run('mean', 4, 4) == 4
";
    assert_eq!(
        Repo::python(old, &format!("{old}{added}"), tests).graded("witness"),
        "undriven: 3 placebo survived reached, 4 statement killed assertion"
    );
}

#[test]
fn a_failing_case_that_only_the_mutant_has_prevents_an_accusation() {
    let tests = "\
import a, pytest
@pytest.mark.parametrize('n', a.SIZES)
def test_size(n):
    assert n > 0
";
    let repo = Repo::python("SIZES = [1, 0]\n", "SIZES = [1]\n", tests);
    assert_eq!(
        repo.graded("witness"),
        "inconclusive: 1 hunk inconclusive did-not-run"
    );
}

#[test]
fn kills_do_not_make_a_commit_driven_whose_tests_pass_on_its_parent() {
    let old = "\
def f():
    a = 3
    pass
    return a - 1
";
    let new = "\
def f():
    a = 4
    pass
    return a - 2
";
    assert_eq!(
        Repo::python(old, new, WANTS_TWO).graded("witness"),
        "undriven: 2 hunk killed assertion, 2 group survived reached, 4 hunk killed assertion"
    );
}

#[test]
fn a_new_test_that_was_skipped_prevents_an_accusation() {
    let tests = "\
import pytest
def test_other(): pass
@pytest.mark.skip(reason='too new')
def test_f(): pass
";
    let receipt = Repo::python(GIVES_ONE, GIVES_TWO, tests).json("witness");
    assert_eq!(
        each(&receipt["rows"], &["cause", "message"]),
        ["did-not-run test_a.py::test_f (too new), which the commit added or edited, was skipped"]
    );
}

#[test]
fn a_django_project_gets_its_settings_and_a_test_database() {
    let manage = "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'conf')\n";
    let settings = "\
INSTALLED_APPS = ['app']
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}
";
    let old_model = "\
from django.db import models
class A(models.Model): n = lambda self: 1
";
    let tests = "\
from django.test import TestCase
from app.models import A
class T(TestCase):
    def test_n(self):
        self.assertEqual(A.objects.create().n(), 2)
";
    let repo = Repo::new()
        .commit(&[
            ("manage.py", manage),
            ("conf.py", settings),
            ("app/__init__.py", ""),
            ("app/models.py", old_model),
        ])
        .commit(&[
            ("app/models.py", &*old_model.replace('1', "2")),
            ("app/tests.py", tests),
        ]);
    for runner in ["pytest", "unittest"] {
        assert_eq!(repo.graded(&format!("witness --runner {runner}")), DRIVEN);
    }
}

#[test]
fn what_compiles_alike_needs_no_test() {
    let graded = |new_value: &str| {
        Repo::new()
            .commit(&[("a.py", GIVES_TWO)])
            .commit(&[("a.py", GIVES_TWO.replace('2', new_value))])
            .graded("witness")
    };
    assert_eq!(graded("1 + 1"), "no-production-hunks: 2 equivalent");
    assert_eq!(graded("1 + 2"), "no-tests: ");
}

#[test]
fn other_tests_count_only_when_asked_for() {
    let tested_later =
        Repo::python(GIVES_ONE, GIVES_TWO, TESTS_NOTHING).commit(&[("test_b.py", WANTS_TWO)]);
    assert_eq!(
        tested_later.graded("witness --commit HEAD~1"),
        "undriven: 2 hunk survived not-reached"
    );
    assert_eq!(
        tested_later.graded("witness --commit HEAD~1 --tests-from HEAD"),
        DRIVEN
    );

    let tested_earlier = Repo::new()
        .commit(&[("a.py", GIVES_ONE), ("test_old.py", WANTS_TWO)])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", TESTS_NOTHING)]);
    assert_eq!(tested_earlier.graded("witness --tests all"), DRIVEN);
}

#[test]
fn only_an_old_failure_can_be_set_aside() {
    let failing = "def test_old():\n    assert False\n";
    let tests = format!("{failing}{WANTS_TWO}");

    let old_failure = Repo::new()
        .commit(&[("a.py", GIVES_ONE), ("test_a.py", failing)])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", &tests)]);
    assert_eq!(old_failure.graded("witness"), "inconclusive: ");
    assert_eq!(old_failure.graded("witness --allow-red"), DRIVEN);

    let new_failure = Repo::python(GIVES_ONE, GIVES_TWO, &tests);
    assert_eq!(new_failure.graded("witness --allow-red"), "inconclusive: ");
}

#[test]
fn doctor_tries_the_tests_and_says_what_is_missing() {
    assert_eq!(Repo::example().json("witness doctor")["ok"], true);

    let repo = Repo::python(GIVES_ONE, GIVES_TWO, "import absent\ndef test_f(): pass\n")
        .commit(&[("uv.lock", "")]);
    let answer = repo.run("witness doctor");
    assert_eq!(answer.status, 1, "{answer:?}");
    assert!(answer.stdout.contains("'absent'"), "{answer:?}");
    assert!(answer.stdout.contains("uv sync"), "{answer:?}");
}
