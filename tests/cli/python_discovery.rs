//! Checks that the tests of a Python project are found and run as its own runner would.

use crate::support::*;

/// Makes a commit that changes `a.py` and adds a test module, in a project with these files.
fn project_with(files: &[(&str, &str)], test_module: (&str, &str)) -> Repo {
    Repo::new()
        .write(files)
        .commit(&[("a.py", GIVES_ONE)])
        .commit(&[("a.py", GIVES_TWO), test_module])
}

#[test]
fn functions_that_the_settings_name_are_tests() {
    let settings =
        "[pytest]\npython_files = ['check_*.py']\npython_functions = ['it_', '*_holds']\n";
    let graded = |tests: &str| {
        project_with(&[("pytest.toml", settings)], ("check_a.py", tests)).graded("witness")
    };
    assert_eq!(graded(&WANTS_TWO.replace("test_f", "two_holds")), DRIVEN);

    let skipped = "\
import pytest
def it_loads(): pass
@pytest.mark.skip
def it_gives_two(): pass
";
    assert_eq!(
        graded(skipped),
        "inconclusive: 2 hunk inconclusive did-not-run"
    );
}

#[test]
fn unittest_needs_no_underscore_in_the_name_of_a_module() {
    let tests = "\
import unittest, a
class T(unittest.TestCase):
    def test_f(self):
        self.assertEqual(a.f(), 2)
";
    let repo = project_with(&[], ("testa.py", tests));
    assert_eq!(repo.graded("witness --runner unittest"), DRIVEN);
}

#[test]
fn tests_run_from_the_folder_of_their_settings_or_else_from_where_they_pass() {
    for (settings, data, note) in [
        ("[tool.pytest.ini_options]", "data", None),
        (
            "[tool.pytest.ini_options]",
            "member/data",
            Some("own project"),
        ),
        ("", "member/data", None),
        ("", "data", Some("top of the repository")),
    ] {
        let repo = Repo::new()
            .commit(&[
                ("pyproject.toml", settings),
                ("member/pyproject.toml", ""),
                ("member/a.py", GIVES_ONE),
                (data, ""),
            ])
            .commit(&[
                ("member/a.py", GIVES_TWO),
                ("member/test_a.py", &format!("open('data')\n{WANTS_TWO}")),
            ]);
        let receipt = repo.json("witness");
        assert_eq!(receipt["verdict"], "driven", "{settings} {data}");
        let notes = receipt["notes"].to_string();
        assert!(notes.contains(note.unwrap_or("[]")), "{notes}");
    }
}

#[test]
fn a_module_that_the_project_ignores_is_left_out_unless_it_is_the_only_one() {
    for settings in [
        ("pytest.ini", "[pytest]\naddopts = --ignore=slow\n"),
        ("conftest.py", "collect_ignore = ['slow']\n"),
    ] {
        let repo = project_with(&[settings], ("slow/test_a.py", WANTS_TWO));
        assert_eq!(repo.graded("witness"), DRIVEN, "{settings:?}");

        let repo = repo.commit(&[
            ("slow/test_a.py", "import a_server\ndef test_it(): pass\n"),
            ("test_b.py", WANTS_TWO),
        ]);
        assert_eq!(repo.graded("witness --base HEAD~2"), DRIVEN, "{settings:?}");
    }
}
