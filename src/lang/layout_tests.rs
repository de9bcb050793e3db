//! Tests of the role that each language gives to a file.

use super::{python, rust};
use crate::path::RepoPath;
use crate::project::FileRole;
use crate::testing::{MANIFEST, Sample};

/// Makes one project of these paths and texts, and checks the role of each file.
fn assert_roles(files: &[(&str, &str, FileRole)]) {
    let contents: Vec<_> = files.iter().map(|(path, text, _)| (*path, *text)).collect();
    let sample = Sample::new();
    let project = sample.project(&contents);
    for (path, _, role) in files {
        assert_eq!(project.role(&RepoPath::new(path)).unwrap(), *role, "{path}");
    }
}

#[test]
fn python_files_get_their_roles() {
    let production = FileRole::Production(python::ID);
    let module = FileRole::TestModule(python::ID);
    let support = FileRole::TestSupport(python::ID);
    assert_roles(&[
        (
            "pyproject.toml",
            "[tool.pytest.ini_options]\npython_files = [\"check_*.py\"]\n",
            FileRole::Other,
        ),
        ("src/a/__init__.py", "", production),
        ("src/a/testing/tools.py", "", production),
        ("src/a/test_utils.py", "def helper(): ...", production),
        ("src/a/check_b.py", "def test_b(): ...", module),
        ("tests/test_a.py", "def test_a(): ...", module),
        ("tests/data/case.json", "", support),
        ("conftest.py", "", support),
        ("setup.py", "", FileRole::Other),
        ("docs/conf.py", "", FileRole::Other),
        ("scripts/release.py", "", FileRole::Other),
        ("web/app.js", "", FileRole::Unknown),
        ("src/a/query.sql", "", FileRole::Unknown),
        ("scripts/release.sh", "", FileRole::Other),
        ("src/a/lab_tests/price.py", "", production),
        ("src/a/ab_test.py", "class ABTest: ...", production),
        ("benchmarks/__init__.py", "", FileRole::Other),
    ]);
}

#[test]
fn a_python_package_may_have_the_name_of_a_side_folder() {
    assert_roles(&[
        ("demo/__init__.py", "", FileRole::Production(python::ID)),
        ("examples/show.py", "", FileRole::Other),
    ]);
}

#[test]
fn rust_files_get_their_roles_from_the_module_tree() {
    let production = FileRole::Production(rust::ID);
    let module = FileRole::TestModule(rust::ID);
    let support = FileRole::TestSupport(rust::ID);
    assert_roles(&[
        (MANIFEST.0, MANIFEST.1, FileRole::Other),
        (
            "src/lib.rs",
            "mod tests;\n#[cfg(test)]\n#[path = \"odd.rs\"]\nmod checks;",
            production,
        ),
        ("src/tests.rs", "", production),
        ("src/odd.rs", "#[test] fn t() {}", module),
        (
            "tests/api.rs",
            "mod common;\nmod old { automod::dir!(\"tests/old\"); }",
            module,
        ),
        ("tests/old/case.rs", "#[test] fn t() {}", module),
        ("tests/common/mod.rs", "", support),
        ("src/snapshots/a.snap", "", support),
        ("build.rs", "", FileRole::Other),
        ("examples/show.rs", "", FileRole::Other),
    ]);
}

#[test]
fn a_line_sits_behind_the_features_of_its_module_and_its_item() {
    let sample = Sample::new();
    let project = sample.project(&[
        (
            "Cargo.toml",
            "[package]\nname = \"a\"\n[features]\nouter = []\ninner = []\noff = []\n",
        ),
        ("src/lib.rs", "#[cfg(feature = \"outer\")]\nmod b;"),
        (
            "src/b.rs",
            "#[cfg(all(feature = \"inner\", not(feature = \"off\")))]\nfn f() {\n    g();\n}\n",
        ),
    ]);
    let features = rust::layout::features_for(&project, &RepoPath::new("src/b.rs"), &(2..3));
    assert_eq!(features.unwrap(), ["outer", "inner"]);
}

#[test]
fn a_cargo_package_is_read_though_its_edition_is_unknown() {
    let manifest = "[package]\nname = \"a\"\nedition = \"2099\"\n";
    assert_roles(&[
        ("Cargo.toml", manifest, FileRole::Other),
        ("src/lib.rs", "", FileRole::Production(rust::ID)),
    ]);
}

#[test]
fn a_listed_test_is_found_by_its_name_when_cargo_discovers_none() {
    let manifest = "[package]\nname = \"a\"\nautotests = false\n[[test]]\nname = \"all\"\n";
    assert_roles(&[
        ("Cargo.toml", manifest, FileRole::Other),
        ("tests/all.rs", "", FileRole::TestModule(rust::ID)),
        ("tests/unlisted.rs", "", FileRole::TestSupport(rust::ID)),
    ]);
}
