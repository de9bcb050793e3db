//! Surroundings in which other code than the mutant could run, or a failure could pass for a kill.

use crate::support::*;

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
fn a_test_that_insists_on_another_copy_shows_nothing() {
    let tests = format!("import os, sys\nsys.path.insert(0, os.environ['OUTSIDE'])\n{WANTS_TWO}");
    let receipt = Repo::python(GIVES_ONE, GIVES_TWO, &tests)
        .write(&[("../a.py", GIVES_TWO)])
        .json("witness");
    assert!(words(&receipt, &["verdict", "detail"]).starts_with("inconclusive"));
    assert!(
        words(&receipt, &["detail"]).contains("wrong-copy"),
        "{receipt}"
    );
}

#[test]
fn a_copy_that_setup_builds_inside_the_checkout_is_a_wrong_one() {
    let repo = Repo::python(
        GIVES_ONE,
        GIVES_TWO,
        &format!("import sys\nsys.path.insert(0, 'build')\n{WANTS_TWO}"),
    );
    let receipt = repo
        .write(&[(
            "witness.toml",
            "setup = ['sh', '-c', 'mkdir build; cp a.py build']",
        )])
        .json("witness");
    assert!(
        words(&receipt, &["detail"]).contains("wrong-copy"),
        "{receipt}"
    );
}

#[test]
fn a_generated_file_is_carried_or_made_by_setup() {
    let uses = format!("import made, pkg._version\n{WANTS_TWO}");
    let repo = Repo::new()
        .commit(&[
            ("a.py", GIVES_ONE),
            ("pkg/__init__.py", ""),
            (".gitignore", "_version.py\n"),
        ])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", &uses)])
        .write(&[
            ("pkg/_version.py", ""),
            ("witness.toml", "setup = [\"touch\", \"made.py\"]\n"),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn a_projects_options_do_not_cut_a_run_short() {
    let tests = format!("from a import f\ndef test_crash():\n    1 / (f() - 1)\n{WANTS_TWO}");
    let repo = Repo::new()
        .commit(&[
            ("a.py", GIVES_ONE),
            ("pytest.ini", "[pytest]\naddopts = -x --stepwise\n"),
        ])
        .commit(&[("a.py", GIVES_TWO), ("test_a.py", &tests)]);
    assert_eq!(repo.graded("witness --classic"), DRIVEN);
}

#[test]
fn what_a_test_writes_does_not_reach_the_next_run() {
    let tests = "import os, tempfile\ndef test_litter():\n    for path in 'litter', tempfile.gettempdir() + '/litter':\n        \
        assert not os.path.exists(path)\n        open(path, 'w').close()\n    assert 'UPDATE_EXPECT' not in os.environ\n";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    assert_eq!(
        repo.graded("UPDATE_EXPECT=1 witness"),
        "undriven: 2 hunk survived not-reached"
    );
}

#[test]
fn a_test_that_fails_once_is_flaky() {
    let tests = "import os, a\ndef test_f():\n    mark = os.environ['OUTSIDE'] + '/failed'\n    \
        if a.f() == 1 and not os.path.exists(mark):\n        open(mark, 'w').close()\n        assert False\n";
    let graded = Repo::python(GIVES_ONE, GIVES_TWO, tests).graded("witness --classic");
    assert_eq!(graded, "inconclusive: 2 hunk inconclusive flaky");
}

#[test]
fn under_a_hooks_variables_tests_cannot_reach_the_users_repository() {
    let tests = format!(
        "import os\nos.system('git update-ref refs/heads/harm HEAD; git rm -q --cached a.py')\n{WANTS_TWO}"
    );
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests);
    let state = || {
        repo.ok("git for-each-ref; git ls-files --stage; git status --short --ignored; git worktree list")
    };
    let before = state();
    assert_eq!(
        repo.graded("GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index witness"),
        DRIVEN
    );
    assert_eq!(state(), before);
}

#[test]
fn a_secret_that_a_test_prints_is_stored_nowhere() {
    let tests =
        "import os, a\ndef test_f():\n    assert a.f() == 2, 'sent ' + os.environ['A_TOKEN']\n";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, tests);
    let all = repo.ok(
        "A_TOKEN=made-up-4f9a witness --json; cat .git/witness/logs/*/* .git/witness/receipts/*",
    );
    assert!(all.contains("sent [masked]") && !all.contains("made-up-4f9a"));
}
