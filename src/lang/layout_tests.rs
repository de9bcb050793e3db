//! Tests of the role that each language gives to a file.

use super::{go, javascript, python, rust, swift};
use crate::path::RepoPath;
use crate::project::FileRole;
use crate::settings::{Options, Settings, SettingsFile};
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
fn what_python_production_code_imports_is_production_whatever_its_name() {
    let production = FileRole::Production(python::ID);
    let imports = "\
import os, scripts.nightly as nightly
from docs import (
    pages,  # one, two
    render as draw,
)
from testing.clock import now
def ping():
    from .test_link import test_link
    return import_module('examples.plugin')
";
    assert_roles(&[
        (
            "pyproject.toml",
            "[project.scripts]\nrun = 'tools.cli:main'",
            FileRole::Other,
        ),
        ("app/__init__.py", imports, production),
        ("app/test_link.py", "def test_link(): ...", production),
        ("app/docs/__init__.py", "", production),
        ("app/docs/views.py", "", production),
        ("scripts/nightly.py", "import sibling", production),
        ("scripts/sibling.py", "", production),
        ("scripts/release.py", "", FileRole::Other),
        ("docs/__init__.py", "", production),
        ("docs/pages.py", "from . import theme", production),
        ("docs/theme.py", "from .pages import *", production),
        ("docs/render.py", "", production),
        ("docs/two.py", "", FileRole::Other),
        ("examples/plugin.py", "", production),
        ("testing/clock.py", "", production),
        ("tools/cli.py", "", production),
    ]);
}

#[test]
fn a_python_file_keeps_its_role_if_the_product_only_seems_to_import_it() {
    let production = FileRole::Production(python::ID);
    let module = FileRole::TestModule(python::ID);
    let support = FileRole::TestSupport(python::ID);
    let look_alikes = "\
'''
from examples.quoted import show
'''
# import_module('examples.commented')
import report
def self_test():
    from tests.runner import run
    from . import test_app
";
    assert_roles(&[
        ("app/__init__.py", look_alikes, production),
        (
            "app/test_app.py",
            "import pytest\ndef test_a(): ...",
            module,
        ),
        ("run_tests.py", "import tests.helper", production),
        ("check.py", "import tests.test_a", production),
        ("examples/quoted.py", "import tools.report", FileRole::Other),
        ("examples/commented.py", "", FileRole::Other),
        ("tools/report.py", "", FileRole::Other),
        (
            "tests/test_a.py",
            "import tools.report\ndef test_a(): ...",
            module,
        ),
        ("tests/runner.py", "", support),
        ("tests/helper.py", "", support),
    ]);
}

#[test]
fn a_cargo_package_that_the_product_depends_on_is_production_whatever_its_name() {
    let production = FileRole::Production(rust::ID);
    let top = "\
[package]
name = 'a'
[dependencies]
docs = { path = 'docs' }
[dev-dependencies]
bench = { path = 'bench' }
[workspace.dependencies]
demo = { path = 'demo' }
bench = { path = 'bench' }
";
    let docs = "[package]\nname = 'docs'\n[target.'cfg(unix)'.dependencies]\ndemo.workspace = true";
    assert_roles(&[
        ("Cargo.toml", top, FileRole::Other),
        ("docs/Cargo.toml", docs, FileRole::Other),
        ("docs/src/lib.rs", "", production),
        (
            "demo/Cargo.toml",
            "[package]\nname = 'demo'",
            FileRole::Other,
        ),
        ("demo/src/lib.rs", "", production),
        (
            "bench/Cargo.toml",
            "[package]\nname = 'bench'",
            FileRole::Other,
        ),
        ("bench/src/lib.rs", "", FileRole::Other),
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

#[test]
fn go_files_get_their_roles() {
    let (production, support) = (FileRole::Production(go::ID), FileRole::TestSupport(go::ID));
    assert_roles(&[
        ("m/go.mod", "module x/m", FileRole::Other),
        ("m/a.go", "package m\nimport \"x/m/docs\"", production),
        ("m/docs/a.go", "package docs", production),
        ("m/examples/a.go", "package main", FileRole::Other),
        (
            "m/a_test.go",
            "package m\nfunc TestA(t *T) {}",
            FileRole::TestModule(go::ID),
        ),
        ("m/export_test.go", "package m", support),
        ("m/testdata/b/go.mod", "", support),
        ("m/testdata/b/b.go", "", support),
        ("m/vendor/b/b.go", "", FileRole::Other),
        (
            "m/gen.go",
            "//go:build ignore\npackage main",
            FileRole::Other,
        ),
        ("outside.go", "", FileRole::Unknown),
    ]);
}

#[test]
fn swift_files_get_their_roles() {
    assert_roles(&[
        ("Package.swift", "", FileRole::Other),
        ("Sources/Demo/a.swift", "", FileRole::Production(swift::ID)),
        (
            "Tests/ATests/a.swift",
            "@Test func a() {}",
            FileRole::TestModule(swift::ID),
        ),
        (
            "Tests/ATests/help.swift",
            "func a() {}",
            FileRole::TestSupport(swift::ID),
        ),
        (
            "Tests/ATests/case.json",
            "",
            FileRole::TestSupport(swift::ID),
        ),
        ("Plugins/a.swift", "", FileRole::Other),
    ]);
}

#[test]
fn scripts_get_their_roles_only_under_a_known_runner() {
    let id = javascript::ID;
    assert_roles(&[
        (
            "a/package.json",
            r#"{"scripts": {"test": "node --test"}}"#,
            FileRole::Other,
        ),
        (
            "a/index.js",
            "import { b } from './tools/b.js'",
            FileRole::Production(id),
        ),
        (
            "a/tools/b.js",
            "export * from '../docs/d'",
            FileRole::Production(id),
        ),
        (
            "a/docs/d.js",
            "import('@/examples/three-d')",
            FileRole::Production(id),
        ),
        ("a/src/examples/three-d.ts", "", FileRole::Production(id)),
        ("a/tools/c.js", "", FileRole::Other),
        ("a/src/test-runner.ts", "", FileRole::Production(id)),
        ("a/src/a.spec.tsx", "", FileRole::TestModule(id)),
        (
            "a/test/plain.js",
            "test('a', () => {})",
            FileRole::TestModule(id),
        ),
        ("a/test/help.js", "", FileRole::TestSupport(id)),
        ("a/test/case.json", "", FileRole::TestSupport(id)),
        ("a/index.d.ts", "", FileRole::Other),
        ("a/vitest.config.ts", "", FileRole::Other),
        (
            "b/package.json",
            r#"{"scripts": {"test": "mocha"}}"#,
            FileRole::Other,
        ),
        ("b/index.js", "", FileRole::Unknown),
    ]);
}

#[test]
fn a_project_that_a_suite_has_a_say_in_is_left_to_it() {
    let text = "[[suite]]\nname = 's'\nproduction = ['a/lib/*.go']\ntests = ['a/**/*_test.go']\nrun = ['x', '{junit}']";
    let file = SettingsFile {
        name: String::new(),
        text: text.to_owned(),
        folder: Default::default(),
    };
    let sample = Sample {
        settings: Settings::load(Options::default(), Some(file)).unwrap(),
        ..Sample::new()
    };
    let project = sample.project(
        &[
            "a/go.mod",
            "a/lib/a.go",
            "a/main.go",
            "b/go.mod",
            "b/main.go",
        ]
        .map(|path| (path, "")),
    );
    let role = |path: &str| project.role(&RepoPath::new(path)).unwrap();
    assert_eq!(
        [role("a/main.go"), role("b/main.go")],
        [FileRole::Unknown, FileRole::Production(go::ID)]
    );
}

#[test]
fn swift_under_a_condition_may_not_be_built() {
    let project = Sample::new().project(&[("a.swift", "f()\n#if A\ng()\n#else\nh()\n#endif\n")]);
    let errors = |lines| match project.presence(&RepoPath::new("a.swift"), &lines).unwrap() {
        crate::project::Presence::IfBuildBreaks(errors) => errors.len(),
        _ => 0,
    };
    assert_eq!([0..3, 2..3, 1..6, 1..2].map(errors), [0, 1, 2, 0]);
}
