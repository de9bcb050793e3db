//! Tests of the role that each language gives to a file.

use super::{python, rust};
use crate::path::RepoPath;
use crate::project::FileRole;
use crate::testing::{MANIFEST, Sample};

fn assert_roles(files: &[(&str, &str, FileRole)]) {
    let sample = Sample::new();
    let project = sample.project(
        &files
            .iter()
            .map(|(path, text, _)| (*path, *text))
            .collect::<Vec<_>>(),
    );
    for (path, _, role) in files {
        assert_eq!(project.role(&RepoPath::new(path)).unwrap(), *role, "{path}");
    }
}

#[test]
fn python_files_get_their_roles() {
    let [production, module, support] = [
        FileRole::Production,
        FileRole::TestModule,
        FileRole::TestSupport,
    ]
    .map(|role| role(python::ID));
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
    assert_roles(&[
        ("demo/__init__.py", "", production),
        ("examples/show.py", "", FileRole::Other),
    ]);
}

#[test]
fn rust_files_get_their_roles_from_the_module_tree() {
    let [production, module, support] = [
        FileRole::Production,
        FileRole::TestModule,
        FileRole::TestSupport,
    ]
    .map(|role| role(rust::ID));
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
    assert_eq!(
        rust::layout::features_for(&project, &RepoPath::new("src/b.rs"), &(2..3)).unwrap(),
        ["outer", "inner"]
    );
}
