//! A cargo package as its manifest and its `mod` items describe it, read without running cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;
use toml::{Table, Value};

use crate::error::Result;
use crate::lang::rust::syntax::{self, RustDialect};
use crate::path::RepoPath;
use crate::project::Project;
use crate::syntax::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TargetKind {
    Lib,
    Bin,
    Test,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub kind: TargetKind,
    pub name: String,
    pub root: RepoPath,
    pub has_harness: bool,
    pub required_features: Vec<String>,
}

/// Where a file sits in one target.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub target: usize,
    pub module: Vec<String>,
    pub is_test: bool,
    pub is_conditional: bool,
    pub features: Vec<String>,
}

#[derive(Debug)]
pub struct Package {
    pub folder: RepoPath,
    pub name: String,
    pub features: BTreeSet<String>,
    pub dependencies: BTreeSet<String>,
    pub targets: Vec<Target>,
    pub files: BTreeMap<RepoPath, Vec<Placement>>,
}

pub fn read_table(project: &Project, path: &RepoPath) -> Result<Table> {
    // What cargo cannot read either is reported by cargo.
    Ok(encoding_rs::UTF_8
        .decode(&project.text(path)?)
        .0
        .parse()
        .unwrap_or_default())
}

impl Package {
    /// `None` where the folder has no manifest, or one of a workspace only.
    pub(super) fn read(project: &Project, folder: &RepoPath) -> Result<Option<Self>> {
        let manifest = read_table(project, &folder.join("Cargo.toml"))?;
        let Some(name) = manifest
            .get("package")
            .and_then(|package| package.get("name")?.as_str())
        else {
            return Ok(None);
        };
        let keys = |table: &str, wanted: fn(&Value) -> bool| {
            let entries = manifest
                .get(table)
                .and_then(Value::as_table)
                .into_iter()
                .flatten();
            entries
                .filter(move |(_, value)| wanted(value))
                .map(|(key, _)| key.clone())
        };
        let is_optional = |dependency: &Value| dependency.get("optional").is_some();
        // An optional dependency is a feature too, unless some feature names it as `dep:`.
        let written = manifest
            .get("features")
            .map(Value::to_string)
            .unwrap_or_default();
        let implied = keys("dependencies", is_optional)
            .filter(|name| !written.contains(&format!("\"dep:{name}\"")));
        let mut package = Self {
            folder: folder.clone(),
            name: name.to_owned(),
            features: keys("features", |_| true).chain(implied).collect(),
            dependencies: keys("dependencies", |_| true)
                .chain(keys("dev-dependencies", |_| true))
                .collect(),
            targets: targets(project, folder, name, &manifest),
            files: BTreeMap::new(),
        };
        for index in 0..package.targets.len() {
            package.walk_modules(project, index)?;
        }
        Ok(Some(package))
    }

    pub fn placements(&self, path: &RepoPath) -> &[Placement] {
        self.files.get(path).map_or(&[], Vec::as_slice)
    }

    /// The file that holds the test which libtest calls `name` in this target.
    pub fn file_of_test(&self, target: usize, name: &str) -> &RepoPath {
        let parts: Vec<&str> = name
            .split("::")
            .map(|part| part.trim_start_matches("r#"))
            .collect();
        let holds = |place: &&Placement| {
            place.target == target
                && place.module.len() < parts.len()
                && place.module.iter().zip(&parts).all(|(a, b)| a == b)
        };
        let holders = self
            .files
            .iter()
            .filter_map(|(path, places)| Some((places.iter().find(holds)?.module.len(), path)));
        holders
            .max()
            .map_or(&self.targets[target].root, |(_, path)| path)
    }

    fn walk_modules(&mut self, project: &Project, index: usize) -> Result<()> {
        static DECLARES: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)\bmod\s+[\w#]+\s*;|automod::dir!").expect("a fixed pattern")
        });
        let target = &self.targets[index];
        let top = Placement {
            target: index,
            is_test: target.kind == TargetKind::Test,
            features: target.required_features.clone(),
            ..Placement::default()
        };
        // Each file comes with the folder that holds its own modules.
        let mut pending = vec![(target.root.clone(), target.root.parent(), top)];
        while let Some((path, folder, place)) = pending.pop() {
            let places = self.files.entry(path.clone()).or_default();
            if places.iter().any(|known| known.target == index) {
                continue;
            }
            places.push(place.clone());
            let text = project.text(&path)?;
            if !DECLARES.is_match(&text) {
                continue;
            }
            let source = Source::parse(&RustDialect, text);
            for (inline, written) in syntax::module_folders(&source) {
                let Some(home) = self.folder.resolve(written) else {
                    continue;
                };
                let is_module = |file: &&RepoPath| {
                    file.parent() == home
                        && file.extension() == "rs"
                        && !matches!(&*file.stem(), "mod" | "lib" | "main")
                };
                for file in project.tree.below(&home).filter(is_module) {
                    let module =
                        [&place.module[..], &inline, &[file.stem().replace('-', "_")]].concat();
                    pending.push((
                        file.clone(),
                        home.join(&*file.stem()),
                        Placement {
                            module,
                            ..place.clone()
                        },
                    ));
                }
            }
            for module in syntax::modules(&source) {
                let Some((name, inline)) = module.names.split_last() else {
                    continue;
                };
                let holder = inline
                    .iter()
                    .fold(folder.clone(), |folder, name| folder.join(name));
                let found = match &module.path {
                    Some(written) => (if inline.is_empty() {
                        path.parent()
                    } else {
                        holder
                    })
                    .resolve(written)
                    .map(|file| (file.clone(), file.parent())),
                    None => [
                        holder.join(format!("{name}.rs")),
                        holder.join(name).join("mod.rs"),
                    ]
                    .into_iter()
                    .find(|file| project.tree.has(file))
                    .map(|file| (file, holder.join(name))),
                };
                let inner = Placement {
                    target: index,
                    module: [&place.module[..], &module.names].concat(),
                    is_test: place.is_test || module.is_test,
                    is_conditional: place.is_conditional || module.is_conditional,
                    features: [&place.features[..], &module.features].concat(),
                };
                pending.extend(found.map(|(file, folder)| (file, folder, inner)));
            }
        }
        Ok(())
    }
}

/// The targets that the manifest lists, then those that cargo finds by their place.
fn targets(project: &Project, folder: &RepoPath, package: &str, manifest: &Table) -> Vec<Target> {
    let found_in = |home: &str| -> Vec<(String, RepoPath)> {
        let home = folder.join(home);
        let named = |file: &RepoPath| match &file.parts_below(&home)[..] {
            [_] if file.extension() == "rs" => Some((file.stem().into_owned(), file.clone())),
            [name, main] if main == "main.rs" => Some((name.clone(), file.clone())),
            _ => None,
        };
        project.tree.below(&home).filter_map(named).collect()
    };
    let at = |file: &str| (package.to_owned(), folder.join(file));
    let kinds = [
        (TargetKind::Lib, "lib", "autolib", vec![at("src/lib.rs")]),
        (
            TargetKind::Bin,
            "bin",
            "autobins",
            [vec![at("src/main.rs")], found_in("src/bin")].concat(),
        ),
        (TargetKind::Test, "test", "autotests", found_in("tests")),
    ];
    let mut targets: Vec<Target> = Vec::new();
    for (kind, key, switch, usual) in kinds {
        let listed = manifest.get(key).map_or(&[][..], |value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
        });
        for entry in listed {
            let name = entry.get("name").and_then(Value::as_str).unwrap_or(package);
            let by_name = usual
                .iter()
                .find(|(usual, _)| usual == name || kind == TargetKind::Lib)
                .map(|(_, root)| root.clone());
            let root = entry
                .get("path")
                .and_then(Value::as_str)
                .map_or(by_name, |path| folder.resolve(path));
            let features = entry
                .get("required-features")
                .and_then(Value::as_array)
                .into_iter()
                .flatten();
            let required_features = features
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect();
            let has_harness = entry.get("harness").and_then(Value::as_bool) != Some(false);
            targets.extend(root.map(|root| Target {
                kind,
                name: name.to_owned(),
                root,
                has_harness,
                required_features,
            }));
        }
        let is_automatic = manifest["package"].get(switch).and_then(Value::as_bool) != Some(false);
        for (name, root) in usual.into_iter().filter(|_| is_automatic) {
            let is_listed = |known: &Target| {
                known.root == root
                    || known.kind == kind && (known.name == name || kind == TargetKind::Lib)
            };
            if !targets.iter().any(is_listed) {
                targets.push(Target {
                    kind,
                    name,
                    root,
                    has_harness: true,
                    required_features: Vec::new(),
                });
            }
        }
    }
    targets.retain(|target| project.tree.has(&target.root));
    targets
}
