//! Finds the library, binaries and integration tests of a package, as cargo does.

use typed_index_collections::TiVec;

use super::manifest::{CargoManifest, ListedTarget};
use crate::git::Tree;
use crate::path::RepoPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    Lib,
    Bin,
    Test,
}

#[derive(Clone, Debug)]
pub struct CargoTarget {
    pub kind: TargetKind,
    pub name: String,
    /// This is the file that the compiler is given.
    pub root: RepoPath,
    pub has_harness: bool,
    pub required_features: Vec<String>,
}

/// A target's place among those of its package. The library comes first, then the binaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TargetId(usize);

impl From<usize> for TargetId {
    fn from(index: usize) -> Self {
        Self(index)
    }
}

impl From<TargetId> for usize {
    fn from(id: TargetId) -> Self {
        id.0
    }
}

impl TargetKind {
    /// Returns the manifest's key for the tables that list targets of this kind.
    fn table_key(self) -> &'static str {
        match self {
            Self::Lib => "lib",
            Self::Bin => "bin",
            Self::Test => "test",
        }
    }

    /// Returns the key that says whether cargo finds targets of this kind by their place.
    fn discovery_key(self) -> &'static str {
        match self {
            Self::Lib => "autolib",
            Self::Bin => "autobins",
            Self::Test => "autotests",
        }
    }
}

impl CargoTarget {
    /// Whether cargo takes this for the target of that kind and name. A package has only one
    /// library, whatever it is called.
    fn answers_to(&self, kind: TargetKind, name: &str) -> bool {
        self.kind == kind && (kind == TargetKind::Lib || self.name == name)
    }
}

/// The package whose targets are looked for.
pub struct TargetFinder<'a> {
    pub tree: &'a Tree,
    pub folder: &'a RepoPath,
    pub package_name: &'a str,
    pub manifest: &'a CargoManifest,
}

impl TargetFinder<'_> {
    /// Returns for each kind the targets that the manifest lists, then those found by their place.
    pub fn find_all(&self) -> TiVec<TargetId, CargoTarget> {
        let mut targets: TiVec<TargetId, CargoTarget> = TiVec::new();
        for kind in [TargetKind::Lib, TargetKind::Bin, TargetKind::Test] {
            let by_place = self.found_by_place(kind);
            for listed in self.manifest.listed_targets(kind.table_key()) {
                targets.extend(self.complete(kind, listed, &by_place));
            }
            if self.manifest.is_switched_off(kind.discovery_key()) {
                continue;
            }
            for found in by_place {
                let is_same = |known: &CargoTarget| {
                    known.root == found.root || known.answers_to(kind, &found.name)
                };
                if !targets.iter().any(is_same) {
                    targets.push(found);
                }
            }
        }
        targets.retain(|target| self.tree.has(&target.root));
        targets
    }

    /// Fills in what the manifest leaves out. Returns `None` if no root file can be named.
    fn complete(
        &self,
        kind: TargetKind,
        listed: ListedTarget,
        by_place: &[CargoTarget],
    ) -> Option<CargoTarget> {
        let name = listed.name.unwrap_or(self.package_name);
        let root = match listed.path {
            Some(path) => self.folder.resolve(path)?,
            None => {
                let found = by_place.iter().find(|found| found.answers_to(kind, name))?;
                found.root.clone()
            }
        };
        Some(CargoTarget {
            kind,
            name: name.to_owned(),
            root,
            has_harness: listed.has_harness,
            required_features: listed.required_features,
        })
    }

    /// Returns the targets at cargo's usual places. `src/lib.rs` and `src/main.rs` may not exist.
    fn found_by_place(&self, kind: TargetKind) -> Vec<CargoTarget> {
        let named_as_package =
            |file: &str| unlisted(kind, self.package_name.to_owned(), self.folder.join(file));
        match kind {
            TargetKind::Lib => vec![named_as_package("src/lib.rs")],
            TargetKind::Bin => {
                let mut targets = vec![named_as_package("src/main.rs")];
                targets.extend(self.found_in(kind, "src/bin"));
                targets
            }
            TargetKind::Test => self.found_in(kind, "tests"),
        }
    }

    /// Returns a target for each `<name>.rs` and each `<name>/main.rs` in a folder of the package.
    fn found_in(&self, kind: TargetKind, folder: &str) -> Vec<CargoTarget> {
        let folder = self.folder.join(folder);
        let mut targets = Vec::new();
        for file in self.tree.below(&folder) {
            let name = match file.parts_below(&folder).as_slice() {
                [_] if file.extension() == "rs" => file.stem().into_owned(),
                [name, main] if main == "main.rs" => name.clone(),
                _ => continue,
            };
            targets.push(unlisted(kind, name, file.clone()));
        }
        targets
    }
}

fn unlisted(kind: TargetKind, name: String, root: RepoPath) -> CargoTarget {
    CargoTarget {
        kind,
        name,
        root,
        has_harness: true,
        required_features: Vec::new(),
    }
}
