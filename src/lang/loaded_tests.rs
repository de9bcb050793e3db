//! Tests of which files the product is found to load or be built from.

use crate::path::RepoPath;
use crate::testing::{MANIFEST, Sample};

const SCRIPT: &str = "#!/bin/sh\n";

/// Makes one project of all these files, and checks that just those of `loaded` are loaded.
fn assert_loaded(loaded: &[(&str, &str)], others: &[(&str, &str)]) {
    let sample = Sample::new();
    let project = sample.project(&[loaded, others].concat());
    let is_loaded = |path| project.loader_of(&RepoPath::new(path)).unwrap().is_some();
    for (path, _) in loaded {
        assert!(is_loaded(path), "{path} is loaded");
    }
    for (path, _) in others {
        assert!(!is_loaded(path), "{path} is not loaded");
    }
}

#[test]
fn a_python_package_loads_its_data_but_not_its_documents() {
    assert_loaded(
        &[
            ("src/app/limits.yaml", ""),
            ("src/app/icons/up.png", ""),
            ("src/app/report.sql", ""),
            ("src/app/history.html", ""),
            ("src/app/templates/docs/news.txt", ""),
            ("src/app/greeting.md", ""),
            ("src/app/history.txt", ""),
            ("src/app/templates/Dockerfile", ""),
            ("src/plugin/words.txt", ""),
        ],
        &[
            (
                "src/app/__init__.py",
                "read('greeting.md'), read('history.txt')",
            ),
            ("src/app/design.md", ""),
            ("src/app/CHANGES.txt", ""),
            ("src/app/Makefile", ""),
            ("src/app/test_input.json", ""),
            ("src/app/cassettes/login.yaml", ""),
            ("src/app/README.txt", ""),
            ("src/app/LICENSE-MIT", ""),
            ("src/app/docs/figure.png", ""),
            ("src/app/locale/de/app.json", ""),
            ("src/app/de.po", ""),
            ("src/app/py.typed", ""),
            ("src/app/api.pyi", ""),
            ("src/app/.gitignore", ""),
            ("src/app/widget.js", ""),
            ("src/app/tests/case.json", ""),
            ("examples/shop/__init__.py", ""),
            ("examples/shop/stock.json", ""),
        ],
    );
}

#[test]
fn outside_a_package_a_file_is_loaded_by_name_or_by_custom() {
    let code = "\
open('data/zones.csv')
open(f'tables/{name}.csv')
open('pyproject.toml'), open('CHANGELOG.md')
route('/assets/')
fetch('plugins/')
# open('old.csv')
";
    assert_loaded(
        &[
            ("data/zones.csv", ""),
            ("tables/any.csv", ""),
            ("templates/page.html", ""),
            ("db/0002_index.sql", ""),
        ],
        &[
            ("app.py", code),
            ("tests/test_app.py", "open('sample.csv')"),
            ("pyproject.toml", ""),
            ("CHANGELOG.md", ""),
            ("archive/zones.csv", ""),
            ("assets/logo.png", ""),
            ("old.csv", ""),
            ("plugins/one.py", ""),
            ("plugins/notes.txt", ""),
            ("release/pack.py", "skip('codecov.yml')"),
            ("codecov.yml", ""),
            ("sample.csv", ""),
            ("docs/templates/page.html", ""),
            ("scripts/fill.sql", ""),
            (".github/templates/bug.yml", ""),
        ],
    );
}

#[test]
fn a_script_is_loaded_unless_it_does_a_chore() {
    assert_loaded(
        &[
            ("bin/serve", SCRIPT),
            ("start.sh", SCRIPT),
            ("scripts/installed", SCRIPT),
        ],
        &[
            ("setup.py", "setup(scripts=['scripts/installed'])"),
            ("bin/notes", "no shebang"),
            ("run-tests.sh", SCRIPT),
            ("scripts/tidy", SCRIPT),
            ("examples/serve", SCRIPT),
        ],
    );
}

#[test]
fn a_cargo_package_is_built_from_its_build_script_and_what_it_includes() {
    let library = r#"#![doc = include_str!("intro.txt")]
const HELP: &str = include_str!("../docs/help.md");
const KEY: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/key.der"));
const PAGE: &str = include_str!("page.js");
const WORDS: &str = include_str!("locale/history.txt");
const ABOUT: [&str; 2] = [include_str!("../Cargo.toml"), include_str!("../CHANGELOG.md")];
const TABLE: [u8; 2] = include!("../generated/table.rs");
// include_str!("../unused.txt")
#[cfg(test)]
const CASE: &str = include_str!("case.txt");
"#;
    assert_loaded(
        &[
            (
                "build.rs",
                "mod codegen;\nconst LIST: &str = \"units.csv\";",
            ),
            ("codegen.rs", ""),
            ("units.csv", ""),
            ("docs/help.md", ""),
            ("key.der", ""),
            ("src/page.js", ""),
            ("src/locale/history.txt", ""),
            ("src/grammar.pest", ""),
            ("generated/table.rs", ""),
        ],
        &[
            MANIFEST,
            ("Cargo.lock", ""),
            ("CHANGELOG.md", ""),
            ("src/lib.rs", library),
            ("src/intro.txt", ""),
            ("src/case.txt", ""),
            ("src/snapshots/a.snap", ""),
            ("unused.txt", ""),
            ("docs/guide.md", ""),
            ("examples/show.rs", "include_str!(\"../shown.txt\");"),
            ("shown.txt", ""),
            ("examples/app/Cargo.toml", "[package]\nname = 'app'"),
            ("examples/app/build.rs", ""),
        ],
    );
}

#[test]
fn the_manifest_may_name_another_build_script() {
    let manifest = "[package]\nname = 'a'\nbuild = 'tools/make.rs'";
    assert_loaded(
        &[("tools/make.rs", "")],
        &[("Cargo.toml", manifest), ("build.rs", "")],
    );
}
