//! Checks that no result of a Python test is lost, or filed under the wrong test.

use crate::support::*;

#[test]
fn a_test_kills_whatever_its_id_holds() {
    for parameter in [r#"r"C:\udata""#, r#""\ud800""#] {
        let tests = format!(
            "import a, pytest
def test_old(): pass
@pytest.mark.parametrize('text', [{parameter}])
def test_f(text):
    assert a.f() == 2, text
"
        );
        let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests);
        assert_eq!(repo.graded("witness"), DRIVEN, "{parameter}");
    }
}

#[test]
fn a_test_has_run_unless_all_its_subtests_were_skipped() {
    let tests = "\
import unittest, a
class T(unittest.TestCase):
    def test_other(self):
        pass
    def test_f(self):
        for is_skipped in SKIPS:
            with self.subTest(is_skipped):
                if is_skipped:
                    self.skipTest('not here')
                self.assertEqual(a.f(), 2)
";
    for (skips, expected) in [
        ("False, True", DRIVEN),
        (
            "True, True",
            "inconclusive: 2 hunk inconclusive did-not-run",
        ),
    ] {
        let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests.replace("SKIPS", skips));
        for runner in ["pytest", "unittest"] {
            let graded = repo.graded(&format!("witness --runner {runner}"));
            assert_eq!(graded, expected, "{runner}: {skips}");
        }
    }
}

#[test]
fn a_case_whose_id_changes_in_each_run_is_one_test() {
    let tests = "\
import a, pytest, time, uuid
@pytest.mark.parametrize('text', ['fixed', str(uuid.uuid4()), str(time.time_ns())])
def test_f(text):
    assert a.f() in WANTED or '-' not in text
";
    for (wanted, expected) in [
        ("[2]", DRIVEN),
        ("[1, 2]", "undriven: 2 hunk survived reached"),
    ] {
        let repo = Repo::python(GIVES_ONE, GIVES_TWO, &tests.replace("WANTED", wanted));
        assert_eq!(repo.graded("witness"), expected);
    }
}
