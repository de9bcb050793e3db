use crate::support::*;

#[test]
fn the_exit_status_follows_the_verdict() {
    let status = |tests: &str, flags: &str| {
        Repo::python(GIVES_ONE, GIVES_TWO, tests)
            .run(&format!("witness {flags}"))
            .status
    };
    let (weak, red) = (
        WANTS_TWO.replace("== 2", "> 0"),
        WANTS_TWO.replace('2', "3"),
    );
    assert_eq!(
        [
            status(WANTS_TWO, ""),
            status(&weak, ""),
            status(&red, ""),
            status(&red, "--strict")
        ],
        [0, 1, 0, 1]
    );
}

#[test]
fn a_survivor_says_whether_a_test_ran_it() {
    let code = |n: u8| {
        format!("def f():\n    return {n}\ndef g():\n    return {n}\ndef h():\n    return {n}\n")
    };
    let repo = Repo::python(
        &code(1),
        &code(2),
        "from a import *\ndef test_f():\n    g()\n    assert f() == 2\n",
    );
    assert_eq!(
        repo.graded("witness"),
        "undriven: 2 hunk killed assertion, 4 hunk survived reached, 6 hunk survived not-reached"
    );
    assert_eq!(repo.graded("witness --only a.py:2"), DRIVEN);
}

#[test]
fn a_crash_kills_where_it_is_the_parents_bug_under_either_runner() {
    let tests = "import unittest, a\nclass T(unittest.TestCase):\n    def test_empty(self):\n        a.first([])\n";
    let repo = Repo::python(
        "def first(a):\n    return a[0]\n",
        "def first(a):\n    return a[:1]\n",
        tests,
    );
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
    let mean = "def mean(a, b):\n    return (a + b) / 2\n";
    let repo = Repo::python(
        "",
        mean,
        "from a import mean\ndef test_mean():\n    assert mean(4, 4) == 4\n",
    );
    assert_eq!(
        repo.graded("witness"),
        "undriven: 1 placebo survived reached, 2 statement killed assertion"
    );
}

#[test]
fn a_failed_lookup_of_a_new_function_reproduces_no_bug() {
    let old = "def run(name, *values):\n    return globals()['op_' + name](*values)\n";
    let new = format!("{old}def op_mean(a, b):\n    return (a + b) / 2\n");
    let repo = Repo::python(
        old,
        &new,
        "import a\ndef test_mean():\n    assert a.run('mean', 4, 4) == 4\n",
    );
    assert_eq!(
        repo.graded("witness"),
        "undriven: 3 placebo survived reached, 4 statement killed assertion"
    );
}

#[test]
fn a_failing_case_that_only_the_mutant_has_prevents_an_accusation() {
    let tests = "import a, pytest\n@pytest.mark.parametrize('n', a.SIZES)\ndef test_size(n):\n    assert n > 0\n";
    let repo = Repo::python("SIZES = [1, 0]\n", "SIZES = [1]\n", tests);
    assert_eq!(
        repo.graded("witness"),
        "inconclusive: 1 hunk inconclusive did-not-run"
    );
}

#[test]
fn kills_do_not_make_a_commit_driven_whose_tests_pass_on_its_parent() {
    let code =
        |up: u8, down: u8| format!("def f():\n    a = {up}\n    pass\n    return a - {down}\n");
    let graded = Repo::python(&code(3, 1), &code(4, 2), WANTS_TWO).graded("witness");
    assert_eq!(
        graded,
        "undriven: 2 hunk killed assertion, 2 group survived reached, 4 hunk killed assertion"
    );
}

#[test]
fn a_new_test_that_was_skipped_prevents_an_accusation() {
    let tests = "import pytest\ndef test_other(): pass\n@pytest.mark.skip(reason='too new')\ndef test_f(): pass\n";
    let rows = each(
        &Repo::python(GIVES_ONE, GIVES_TWO, tests).json("witness")["rows"],
        &["cause", "message"],
    );
    assert_eq!(
        rows,
        ["did-not-run test_a.py::test_f (too new), which the commit added or edited, was skipped"]
    );
}

#[test]
fn a_django_project_gets_its_settings_and_a_test_database() {
    let settings = "INSTALLED_APPS = ['app']\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}\n";
    let model = |value: u8| {
        format!("from django.db import models\nclass A(models.Model): n = lambda self: {value}\n")
    };
    let tests = "from django.test import TestCase\nfrom app.models import A\nclass T(TestCase):\n    \
        def test_n(self):\n        self.assertEqual(A.objects.create().n(), 2)\n";
    let repo = Repo::new()
        .write(&[
            (
                "manage.py",
                "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'conf')\n",
            ),
            ("conf.py", settings),
        ])
        .commit(&[("app/__init__.py", ""), ("app/models.py", &model(1))])
        .commit(&[("app/models.py", &*model(2)), ("app/tests.py", tests)]);
    for runner in ["pytest", "unittest"] {
        assert_eq!(repo.graded(&format!("witness --runner {runner}")), DRIVEN);
    }
}

#[test]
fn what_compiles_alike_needs_no_test() {
    let commit = |value: &str| {
        Repo::new()
            .commit(&[("a.py", GIVES_TWO)])
            .commit(&[("a.py", GIVES_TWO.replace('2', value))])
    };
    assert_eq!(
        commit("1 + 1").graded("witness"),
        "no-production-hunks: 2 equivalent"
    );
    assert_eq!(commit("1 + 2").graded("witness"), "no-tests: ");
}

#[test]
fn other_tests_count_only_when_asked_for() {
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, "def test_nothing(): pass\n")
        .commit(&[("test_b.py", WANTS_TWO)]);
    assert_eq!(
        repo.graded("witness --commit HEAD~1"),
        "undriven: 2 hunk survived not-reached"
    );
    assert_eq!(
        repo.graded("witness --commit HEAD~1 --tests-from HEAD"),
        DRIVEN
    );
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE), ("test_old.py", WANTS_TWO)])
        .commit(&[
            ("a.py", GIVES_TWO),
            ("test_a.py", "def test_nothing(): pass\n"),
        ]);
    assert_eq!(repo.graded("witness --tests all"), DRIVEN);
}

#[test]
fn only_an_old_failure_can_be_set_aside() {
    let failing = "def test_old():\n    assert False\n";
    let repo = Repo::new()
        .commit(&[("a.py", GIVES_ONE), ("test_a.py", failing)])
        .commit(&[
            ("a.py", GIVES_TWO),
            ("test_a.py", &format!("{failing}{WANTS_TWO}")),
        ]);
    assert_eq!(
        [repo.graded("witness"), repo.graded("witness --allow-red")],
        ["inconclusive: ", DRIVEN]
    );
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &format!("{failing}{WANTS_TWO}"));
    assert_eq!(repo.graded("witness --allow-red"), "inconclusive: ");
}

#[test]
fn doctor_tries_the_tests_and_says_what_is_missing() {
    assert_eq!(Repo::example().json("witness doctor")["ok"], true);
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, "import absent\ndef test_f(): pass\n")
        .commit(&[("uv.lock", "")]);
    let answer = repo.run("witness doctor");
    assert!(
        answer.status == 1
            && answer.stdout.contains("'absent'")
            && answer.stdout.contains("uv sync"),
        "{answer:?}"
    );
}
