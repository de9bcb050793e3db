//! Puts the packages of a workspace in the order in which they must be built.

use std::collections::BTreeSet;

use super::package::{MANIFEST, PackageManifest};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;

/// Returns those of these packages, and of all that they depend on, which have a `build` script.
/// Each comes after those that it depends on.
pub fn build_order(
    project: &Project,
    packages: impl Iterator<Item = RepoPath>,
) -> Result<Vec<RepoPath>> {
    let manifests = project
        .tree
        .iter()
        .filter(|(path, _)| path.name() == MANIFEST);
    let mut walk = DependencyWalk {
        project,
        all: manifests.map(|(path, _)| path.parent()).collect(),
        seen: BTreeSet::new(),
        order: Vec::new(),
    };
    for package in packages {
        walk.visit(package)?;
    }
    Ok(walk.order)
}

struct DependencyWalk<'a> {
    project: &'a Project,
    all: Vec<RepoPath>,
    seen: BTreeSet<RepoPath>,
    order: Vec<RepoPath>,
}

impl DependencyWalk<'_> {
    fn visit(&mut self, package: RepoPath) -> Result<()> {
        if !self.seen.insert(package.clone()) {
            return Ok(());
        }
        let manifest = PackageManifest::of(self.project, &package)?;
        for other in self.all.clone() {
            if PackageManifest::of(self.project, &other)?
                .name
                .as_ref()
                .is_some_and(|name| manifest.depends_on(name))
            {
                self.visit(other)?;
            }
        }
        if manifest.scripts.contains_key("build") {
            self.order.push(package);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    #[test]
    fn a_package_is_built_after_the_one_that_it_needs() {
        let project = Sample::new().project(&[
            (
                "app/package.json",
                r#"{"scripts": {"build": ""}, "dependencies": {"core": "*"}}"#,
            ),
            (
                "core/package.json",
                r#"{"scripts": {"build": ""}, "name": "core"}"#,
            ),
            (
                "other/package.json",
                r#"{"scripts": {"build": ""}, "name": "other"}"#,
            ),
        ]);
        let order = build_order(&project, [RepoPath::new("app")].into_iter()).unwrap();
        assert_eq!(order, ["core", "app"].map(RepoPath::new));
    }
}
