//! Knows where in `pyproject.toml` each tool keeps the settings that witness needs.

use toml::{Table, Value};

/// Under each of these keys, a build tool is told which folder holds the packages.
const PACKAGE_FOLDER_KEYS: &[&[&str]] = &[
    &["tool", "setuptools", "package-dir", ""],
    &["tool", "setuptools", "packages", "find", "where"],
    &["tool", "maturin", "python-source"],
    &["tool", "uv", "build-backend", "module-root"],
];

pub struct Pyproject(Value);

impl Pyproject {
    pub const FILE: &str = "pyproject.toml";

    /// Takes a file that is not TOML for an empty one. The project's own tools will complain of it.
    pub fn parse(text: &str) -> Self {
        Self(Value::Table(text.parse::<Table>().unwrap_or_default()))
    }

    pub fn requires_python(&self) -> Option<&str> {
        self.get(&["project", "requires-python"])?.as_str()
    }

    /// Returns the folders that are said to hold the packages. Of a list, only the first is taken.
    pub fn package_folders(&self) -> Vec<String> {
        let mut values: Vec<&Value> = PACKAGE_FOLDER_KEYS
            .iter()
            .filter_map(|keys| self.get(keys))
            .collect();
        if let Some(Value::Array(packages)) = self.get(&["tool", "poetry", "packages"]) {
            values.extend(packages.iter().filter_map(|package| package.get("from")));
        }

        let mut folders = Vec::new();
        for value in values {
            // As in the other manifests, a path such as `.` or `./src` is not followed.
            if let Some(&folder) = strings(value).first()
                && !folder.is_empty()
                && !folder.starts_with('.')
            {
                folders.push(folder.to_owned());
            }
        }
        folders
    }

    /// Returns the module behind each command that the project installs.
    pub fn command_modules(&self) -> Vec<String> {
        let mut modules = Vec::new();
        for key in ["scripts", "gui-scripts"] {
            let Some(Value::Table(commands)) = self.get(&["project", key]) else {
                continue;
            };
            for target in commands.values().filter_map(Value::as_str) {
                modules.extend(target.split(':').next().map(str::to_owned));
            }
        }
        modules
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(&self.0, |table, key| table.get(key))
    }
}

/// Reads a setting that may be one string or a list of them.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    }
}
