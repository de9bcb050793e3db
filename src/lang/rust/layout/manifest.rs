//! Reads the few keys of a `Cargo.toml` that witness needs.
//!
//! Anything missing or ill-formed is passed over. Cargo reports what it cannot read itself, and it
//! may be a newer cargo that knows keys and values which did not exist when witness was built.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;

pub struct CargoManifest(Table);

/// A `[lib]`, `[[bin]]` or `[[test]]` table.
pub struct ListedTarget<'a> {
    pub name: Option<&'a str>,
    pub path: Option<&'a str>,
    pub has_harness: bool,
    pub required_features: Vec<String>,
}

/// An entry of a table of dependencies.
pub struct ListedDependency<'a> {
    pub name: &'a str,
    pub path: Option<&'a str>,
    /// Whether the workspace says where it comes from.
    pub is_inherited: bool,
}

/// The path of each dependency that a workspace offers its members, by its name.
pub struct WorkspacePaths(pub BTreeMap<String, String>);

impl CargoManifest {
    pub fn read(project: &Project, folder: &RepoPath) -> Result<Self> {
        let bytes = project.text(&folder.join("Cargo.toml"))?;
        // Decoding drops a byte order mark.
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        Ok(Self(text.parse().unwrap_or_default()))
    }

    /// Returns `None` for the manifest of a workspace that is not a package too.
    pub fn package_name(&self) -> Option<&str> {
        self.package_key("name")?.as_str()
    }

    /// Returns where cargo looks for the package's build script, unless it is told not to.
    pub fn build_script(&self) -> Option<&str> {
        if self.is_switched_off("build") {
            return None;
        }
        let named = self.package_key("build").and_then(Value::as_str);
        Some(named.unwrap_or("build.rs"))
    }

    /// Whether `cargo test` runs the examples in the library's documentation.
    pub fn runs_doctests(&self) -> bool {
        let library = self.0.get("lib");
        !is_false(library.and_then(|library| library.get("doctest")))
    }

    /// Whether `[package]` sets this key, such as `autotests`, to `false`.
    pub fn is_switched_off(&self, key: &str) -> bool {
        is_false(self.package_key(key))
    }

    pub fn features(&self) -> BTreeSet<String> {
        let mut features = BTreeSet::new();
        let mut enabled_by_features = BTreeSet::new();
        for (name, enables) in self.entries("features") {
            features.insert(name.clone());
            enabled_by_features.extend(strings(Some(enables)));
        }
        // An optional dependency is a feature too, unless some feature names it as `dep:`.
        for (name, dependency) in self.entries("dependencies") {
            let is_optional = dependency.get("optional") == Some(&Value::Boolean(true));
            if is_optional && !enabled_by_features.contains(&format!("dep:{name}")) {
                features.insert(name.clone());
            }
        }
        features
    }

    /// Returns the names of the packages that the tests can use.
    pub fn dependencies(&self) -> BTreeSet<String> {
        self.entries("dependencies")
            .chain(self.entries("dev-dependencies"))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// Returns what the package needs outside its tests, on any platform.
    pub fn product_dependencies(&self) -> Vec<ListedDependency<'_>> {
        let mut holders = vec![&self.0];
        holders.extend(
            self.entries("target")
                .filter_map(|(_, table)| table.as_table()),
        );

        let mut dependencies = Vec::new();
        for holder in holders {
            for key in ["dependencies", "build-dependencies"] {
                let Some(Value::Table(entries)) = holder.get(key) else {
                    continue;
                };
                for (name, entry) in entries {
                    dependencies.push(ListedDependency {
                        name,
                        path: entry.get("path").and_then(Value::as_str),
                        is_inherited: entry.get("workspace").is_some(),
                    });
                }
            }
        }
        dependencies
    }

    pub fn workspace_paths(&self) -> WorkspacePaths {
        let mut paths = BTreeMap::new();
        if let Some(workspace) = self.0.get("workspace")
            && let Some(Value::Table(entries)) = workspace.get("dependencies")
        {
            for (name, entry) in entries {
                if let Some(path) = entry.get("path").and_then(Value::as_str) {
                    paths.insert(name.clone(), path.to_owned());
                }
            }
        }
        WorkspacePaths(paths)
    }

    /// Returns the targets that are listed under this key: `lib`, `bin` or `test`.
    pub fn listed_targets(&self, key: &str) -> Vec<ListedTarget<'_>> {
        match self.0.get(key) {
            Some(Value::Array(tables)) => tables.iter().map(ListedTarget::read).collect(),
            Some(table) => vec![ListedTarget::read(table)],
            None => Vec::new(),
        }
    }

    fn package_key(&self, key: &str) -> Option<&Value> {
        self.0.get("package")?.get(key)
    }

    fn entries(&self, table: &str) -> impl Iterator<Item = (&String, &Value)> {
        let table = self.0.get(table).and_then(Value::as_table);
        table.into_iter().flatten()
    }
}

impl<'a> ListedTarget<'a> {
    fn read(table: &'a Value) -> Self {
        Self {
            name: table.get("name").and_then(Value::as_str),
            path: table.get("path").and_then(Value::as_str),
            has_harness: !is_false(table.get("harness")),
            required_features: strings(table.get("required-features")),
        }
    }
}

fn is_false(value: Option<&Value>) -> bool {
    matches!(value, Some(Value::Boolean(false)))
}

fn strings(array: Option<&Value>) -> Vec<String> {
    let Some(Value::Array(values)) = array else {
        return Vec::new();
    };
    let strings = values.iter().filter_map(Value::as_str);
    strings.map(str::to_owned).collect()
}
