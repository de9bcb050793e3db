//! Finds and reads pytest's settings, in the order that pytest looks for them.
//!
//! They say which files are tests, and that is needed before there is a checkout to ask pytest in.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use toml::{Table, Value};

use super::packages::is_source;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;

/// The words of each setting, by its key.
type PytestValues = BTreeMap<String, Vec<String>>;

/// The settings that pytest uses for some test file.
#[derive(Default)]
pub struct PytestSettings {
    /// This holds the file that they are in, if there is one.
    pub folder: Option<RepoPath>,
    test_files: GlobSet,
    values: PytestValues,
}

/// Returns the settings in the nearest folder above this file that has any.
pub fn pytest_settings(project: &Project, path: &RepoPath) -> Result<Arc<PytestSettings>> {
    for folder in path.folders() {
        let settings = project.remember(&folder, || read(project, &folder))?;
        if let Some(settings) = settings {
            return Ok(settings);
        }
    }
    Ok(Arc::default())
}

impl PytestSettings {
    /// Whether `python_files` names this file.
    pub fn names_as_test(&self, path: &RepoPath) -> bool {
        self.test_files.is_match(path.as_path())
    }

    /// Returns what matches the names in `python_functions`, each of which is a prefix or a glob.
    pub fn test_functions(&self) -> GlobSet {
        let mut patterns = self.words("python_functions").to_vec();
        for pattern in &mut patterns {
            if !pattern.contains(['*', '?', '[']) {
                pattern.push('*');
            }
        }
        in_any_folder(&patterns)
    }

    /// Whether pytest, given no path, runs the examples in this module or document.
    pub fn runs_doctests_of(&self, path: &RepoPath) -> bool {
        let Some(folder) = &self.folder else {
            return false;
        };
        let options = self.words("addopts");
        let is_collected = if is_source(path) {
            options.iter().any(|option| option == "--doctest-modules")
        } else {
            let mut patterns = values_of_option(options, "--doctest-glob");
            if patterns.is_empty() {
                patterns.push("test*.txt".to_owned());
            }
            in_any_folder(&patterns).is_match(path.as_path())
        };
        let starts = self.words("testpaths");
        let is_below = |start: &String| {
            folder
                .resolve(start)
                .is_some_and(|start| path.is_within(&start))
        };
        is_collected && (starts.is_empty() || starts.iter().any(is_below))
    }

    fn words(&self, key: &str) -> &[String] {
        self.values.get(key).map_or(&[], Vec::as_slice)
    }
}

/// Returns what follows each use of this option, after `=` or as the next word.
fn values_of_option(words: &[String], option: &str) -> Vec<String> {
    let parts: Vec<&str> = words.iter().flat_map(|word| word.splitn(2, '=')).collect();
    let pairs = parts.windows(2).filter(|pair| pair[0] == option);
    pairs.map(|pair| pair[1].to_owned()).collect()
}

fn read(project: &Project, folder: &RepoPath) -> Result<Option<Arc<PytestSettings>>> {
    for name in [
        "pytest.toml",
        ".pytest.toml",
        "pytest.ini",
        ".pytest.ini",
        "pyproject.toml",
        "tox.ini",
        "setup.cfg",
    ] {
        let file = folder.join(name);
        if !project.tree.has(&file) {
            continue;
        }
        let bytes = project.text(&file)?;
        // Decoding drops a byte order mark.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if let Some(values) = values_in(name, &text) {
            let patterns = values.get("python_files").map_or(&[][..], Vec::as_slice);
            return Ok(Some(Arc::new(PytestSettings {
                folder: Some(folder.clone()),
                test_files: in_any_folder(patterns),
                values,
            })));
        }
    }
    Ok(None)
}

/// A file that is named for pytest holds its settings even if it is empty. Any other needs a section.
fn values_in(name: &str, text: &str) -> Option<PytestValues> {
    let toml = || text.parse::<Table>().unwrap_or_default();
    match name {
        "pytest.toml" | ".pytest.toml" => {
            Some(toml().get("pytest").map(toml_values).unwrap_or_default())
        }
        "pytest.ini" | ".pytest.ini" => Some(ini_values(text, "pytest").unwrap_or_default()),
        "pyproject.toml" => {
            let document = toml();
            let pytest = document.get("tool")?.get("pytest")?;
            Some(toml_values(pytest.get("ini_options").unwrap_or(pytest)))
        }
        "tox.ini" => ini_values(text, "pytest"),
        _ => ini_values(text, "tool:pytest"),
    }
}

fn toml_values(table: &Value) -> PytestValues {
    let mut values = PytestValues::new();
    for (key, value) in table.as_table().into_iter().flatten() {
        let items = match value {
            Value::Array(items) => items,
            one => std::slice::from_ref(one),
        };
        let texts = items.iter().filter_map(Value::as_str);
        values.insert(key.clone(), texts.flat_map(words).collect());
    }
    values
}

/// An indented line goes on with the value above it, which INI libraries do not know.
fn ini_values(text: &str, section: &str) -> Option<PytestValues> {
    let heading = format!("[{section}]");
    let mut lines = text.lines();
    lines.find(|line| line.starts_with(&heading))?;

    let mut values = PytestValues::new();
    let mut key = "";
    for line in lines.take_while(|line| !line.starts_with('[')) {
        if line.trim_start().starts_with(['#', ';']) {
            continue;
        }
        let mut value = line;
        if !line.starts_with(char::is_whitespace)
            && let Some((name, rest)) = line.split_once(['=', ':'])
        {
            (key, value) = (name.trim(), rest);
        }
        values
            .entry(key.to_owned())
            .or_default()
            .extend(words(value));
    }
    Some(values)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split_whitespace();
    words.map(|word| word.replace(['"', '\''], ""))
}

/// Compiles patterns that match the end of a path, as pytest's do.
fn in_any_folder(patterns: &[String]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let glob = GlobBuilder::new(&format!("**/{pattern}"))
            .literal_separator(!pattern.contains('/'))
            .build();
        if let Ok(glob) = glob {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    fn names_as_test(files: &[(&str, &str)], path: &str) -> bool {
        let path = RepoPath::new(path);
        let settings = pytest_settings(&Sample::new().project(files), &path).unwrap();
        settings.names_as_test(&path)
    }

    #[test]
    fn python_files_is_read_from_each_file_that_pytest_reads() {
        for file in [
            ("pytest.toml", "[pytest]\npython_files = ['check_*.py']"),
            (
                ".pytest.toml",
                "\u{feff}[pytest]\npython_files = ['check_*']",
            ),
            (
                "pyproject.toml",
                "[tool.pytest.ini_options]\npython_files = 'a.py check_*.py'",
            ),
            (
                "pyproject.toml",
                "[tool.pytest]\npython_files = [\n  'a.py',\n  'check_*.py',\n]",
            ),
            (
                "setup.cfg",
                "[tool:pytest]\npython_files =\n    a.py\n# b.py\n    check_*.py\n",
            ),
            (
                "pytest.ini",
                "[pytest]\r\npython_files = a.py check_*.py\r\n",
            ),
            (
                ".pytest.ini",
                "[pytest] # ours\npython_files = check_*.py\n",
            ),
            (
                "tox.ini",
                "[testenv]\ndeps =\n  a\n# b\n  c\n[pytest]\npython_files = check_*.py",
            ),
        ] {
            assert!(names_as_test(&[file], "x/check_b.py"), "{file:?}");
            assert!(!names_as_test(&[file], "check_x/b.py"), "{file:?}");
        }
    }

    #[test]
    fn the_nearest_file_with_settings_counts_and_of_those_the_first() {
        let checks = "[tool.pytest.ini_options]\npython_files = 'check_*.py'";
        let at_top = ("pyproject.toml", checks);
        assert!(names_as_test(
            &[at_top, ("x/pyproject.toml", "[project]")],
            "x/check_b.py"
        ));
        assert!(!names_as_test(
            &[at_top, ("x/pytest.ini", "")],
            "x/check_b.py"
        ));
        assert!(!names_as_test(
            &[at_top, ("pytest.ini", "")],
            "x/check_b.py"
        ));
    }
}
