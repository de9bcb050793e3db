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
