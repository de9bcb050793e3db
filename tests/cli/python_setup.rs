//! Checks which interpreter runs a Python project's tests, and which pytest options are set aside.

use crate::support::*;

#[test]
fn the_interpreter_is_the_named_one_then_the_active_one_then_the_projects() {
    let names_its_environment = "\
import os, sys, unittest, a
class T(unittest.TestCase):
    def test_f(self):
        with open(os.environ['OUTSIDE'] + '/environment', 'w') as file:
            file.write(os.path.basename(sys.prefix))
        self.assertEqual(a.f(), 2)
";
    let repo = Repo::python(GIVES_ONE, GIVES_TWO, names_its_environment);
    // These environments lack pytest, so the runs also show that unittest takes its place.
    repo.ok("python3 -m venv --without-pip ../named ../active .venv venv ../on-path");
    let environment_of = |script: &str| {
        let graded = repo.graded(&format!("PATH=$OUTSIDE/on-path/bin:$PATH; {script}"));
        assert_eq!(graded, DRIVEN, "{script}");
        repo.ok("cat ../environment")
    };

    assert_eq!(
        environment_of("VIRTUAL_ENV=$OUTSIDE/active witness --python ../named/bin/python"),
        "named"
    );
    assert_eq!(
        environment_of("VIRTUAL_ENV=$OUTSIDE/active witness"),
        "active"
    );
    assert_eq!(environment_of("witness"), ".venv");
    assert_eq!(environment_of("rm -r .venv; witness"), "venv");
    assert_eq!(environment_of("rm -r venv; witness"), "on-path");
}

#[test]
fn xdist_and_coverage_are_switched_off_and_other_options_hold() {
    let options = "\
[pytest]
addopts = -n 2 --cov=a --cov-fail-under=100
markers = slow
";
    let tests = "\
import os, coverage, a
def test_f(pytestconfig):
    assert 'slow' in pytestconfig.getini('markers')
    assert 'PYTEST_XDIST_WORKER' not in os.environ
    assert coverage.Coverage.current() is None
    assert a.f() == 2
";
    let uncovered = "def g():\n    return 0\n";
    let repo = Repo::new()
        .commit(&[
            ("a.py", &*format!("{GIVES_ONE}{uncovered}")),
            ("pytest.ini", options),
        ])
        .commit(&[
            ("a.py", &*format!("{GIVES_TWO}{uncovered}")),
            ("test_a.py", tests),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

/// The baseline is a single run, so a stop at the old failure would leave no test that passed.
#[test]
fn options_that_stop_at_the_first_failure_do_not_cut_a_run_short() {
    let old_failure = "def test_old():\n    assert False\n";
    for option in ["-x", "--stepwise"] {
        let repo = Repo::new()
            .commit(&[
                ("a.py", GIVES_ONE),
                ("test_a.py", old_failure),
                ("pytest.ini", &format!("[pytest]\naddopts = {option}\n")),
            ])
            .commit(&[
                ("a.py", GIVES_TWO),
                ("test_a.py", &format!("{old_failure}{WANTS_TWO}")),
            ]);
        assert_eq!(repo.graded("witness --allow-red"), DRIVEN, "{option}");
    }
}

#[test]
fn a_source_folder_hides_no_module_that_the_tests_or_their_runner_need() {
    let raises = "raise SystemExit('this hides another module')\n";
    for (import, hiding) in [
        ("from src.a import f", "src/iniconfig.py"),
        ("from a import f", "src/email.py"),
    ] {
        let tests = format!("import email\n{import}\ndef test_f():\n    assert f() == 2\n");
        let repo = Repo::new()
            .commit(&[("src/a.py", GIVES_ONE), (hiding, raises)])
            .commit(&[("src/a.py", GIVES_TWO), ("tests/test_a.py", &tests)]);
        assert_eq!(repo.graded("witness"), DRIVEN, "{hiding}");
    }
}
