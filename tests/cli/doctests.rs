//! Checks that examples in documentation are tests exactly where the project's command runs them.

use crate::support::*;

#[test]
fn an_example_in_a_readme_that_a_crate_includes_is_a_test() {
    for edition in ["2021", "2024"] {
        let library = |code: &str| format!("#![doc = include_str!(\"../README.md\")] {code}");
        let repo = Repo::new()
            .commit(&[
                ("Cargo.toml", MANIFEST.1.replace("2021", edition)),
                ("README.md", "Counts.\n".to_owned()),
                ("src/lib.rs", library(RUST_GIVES_ONE)),
            ])
            .commit(&[
                ("README.md", "```\nassert_eq!(a::f(), 2);\n```\n".to_owned()),
                ("src/lib.rs", library(RUST_GIVES_TWO)),
            ]);
        assert_eq!(repo.graded("witness"), DRIVEN, "{edition}");
    }
}

#[test]
fn an_example_is_no_test_where_cargo_runs_none() {
    let documented = format!("/// ```\n/// not code\n/// ```\n{RUST_GIVES_TWO}");
    let repo = Repo::new()
        .commit(&[
            ("Cargo.toml", &*manifest_with("[lib]\ndoctest = false\n")),
            ("src/lib.rs", RUST_GIVES_ONE),
        ])
        .commit(&[("src/lib.rs", documented)]);
    assert_eq!(repo.json("witness")["verdict"], "no-tests");
}

#[test]
fn examples_are_compiled_again_only_for_a_mutant_that_fails_one() {
    let code = "pub fn f() -> u8 {\n    N\n}\npub fn g() -> u8 {\n    N\n}\npub fn h() -> u8 {\n    N\n}\n";
    let examples = "//! ```\n//! assert!(a::g() > 0);\n//! ```\n//! ```no_run\n//! a::g();\n//! ```\n\
                    //! ```should_panic\n//! assert_eq!(a::h(), 1);\n//! ```\n";
    let repo = Repo::new()
        .commit(&[MANIFEST, ("src/lib.rs", &code.replace('N', "1"))])
        .commit(&[(
            "src/lib.rs",
            format!("{examples}{}", code.replace('N', "2")),
        )]);
    let grades = repo.graded(ON_ONE_WORKER);
    assert!(
        grades.contains("14 hunk survived reached, 17 hunk killed"),
        "{grades}"
    );
    let compiled =
        repo.ok("cd $(dirname $(find . -name timeline.log)); grep -l -- ' --doc ' rust-*.log");
    assert_eq!(compiled, "rust-3.log\n");
    assert_eq!(grades, repo.graded("witness --engine plain"));
}

const RUNS_DOCSTRINGS: (&str, &str) = ("pytest.ini", "[pytest]\naddopts = --doctest-modules\n");

/// Returns a function whose example says that it gives two.
fn with_example(name: &str, body: &str) -> String {
    format!("def {name}():\n    '''\n    >>> {name}()\n    2\n    '''\n    {body}\n")
}

#[test]
fn a_docstrings_example_is_a_test_only_where_pytest_is_told_to_run_it() {
    let graded = |settings| {
        let helper = "def test_line(line):\n    pass\n";
        Repo::new()
            .commit(&[settings, ("a.py", &*format!("{GIVES_ONE}{helper}"))])
            .commit(&[("a.py", with_example("f", "return 2") + helper)])
            .graded("witness")
    };
    assert_eq!(graded(RUNS_DOCSTRINGS), "driven: 6 hunk killed assertion");
    assert_eq!(graded(("pytest.ini", "[pytest]\n")), "no-tests: ");
    let elsewhere = "[pytest]\naddopts = --doctest-modules\ntestpaths = tests\n";
    assert_eq!(graded(("pytest.ini", elsewhere)), "no-tests: ");
}

#[test]
fn a_new_function_is_driven_by_its_own_example() {
    let old = with_example("f", "return 2");
    let repo = Repo::new()
        .commit(&[RUNS_DOCSTRINGS, ("a.py", &old)])
        .commit(&[("a.py", old.clone() + &with_example("g", "return 1 + 1"))]);
    let receipt = repo.json("witness");
    assert_eq!(receipt["verdict"], "driven");
    assert_eq!(receipt["rows"][0]["killed_by"][0], "a.py::a.g");
}

#[test]
fn an_example_in_a_document_that_pytest_collects_is_a_test() {
    let settings = ("pytest.ini", "[pytest]\naddopts = --doctest-glob='*.rst'\n");
    let repo = Repo::new()
        .commit(&[settings, ("a.py", GIVES_ONE)])
        .commit(&[
            ("a.py", GIVES_TWO),
            ("docs/use.rst", ">>> from a import f\n>>> f()\n2\n"),
        ]);
    assert_eq!(repo.graded("witness"), DRIVEN);
}

#[test]
fn an_example_that_raises_has_not_failed_an_assertion() {
    let loader = "\
import doctest
def load_tests(loader, tests, pattern):
    return doctest.DocTestSuite('a')
";
    for (files, runner) in [
        (RUNS_DOCSTRINGS, "pytest"),
        (("test_a.py", loader), "unittest"),
    ] {
        let repo = Repo::new()
            .commit(&[files, ("a.py", "def f():\n    return 2 // 0\n")])
            .commit(&[("a.py", with_example("f", "return 2"))]);
        assert_eq!(
            repo.graded(&format!("witness --runner {runner}")),
            "driven: 6 hunk killed reproduced"
        );
    }
}

#[test]
fn an_example_that_expects_an_error_is_not_failed_by_a_missing_method() {
    let old = "\
class Box:
    '''
    >>> Box() is None
    False
EXAMPLE    '''
";
    let example = "    >>> Box().take()\n    Traceback (most recent call last):\n    ValueError\n";
    let method = "    def take(self):\n        raise ValueError\n";
    let repo = Repo::new()
        .commit(&[RUNS_DOCSTRINGS, ("a.py", &old.replace("EXAMPLE", ""))])
        .commit(&[("a.py", old.replace("EXAMPLE", example) + method)]);
    assert_eq!(
        each(
            &repo.json("witness --classic")["rows"],
            &["unit", "outcome"]
        ),
        ["statement killed"]
    );
}
