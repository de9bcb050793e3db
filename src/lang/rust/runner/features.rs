//! Chooses the cargo features to build with.

use std::sync::Arc;

use crate::error::Result;
use crate::lang::rust::layout::{self, CargoPackage};
use crate::lang::rust::lists::NAMES;
use crate::path::RepoPath;
use crate::project::Project;
use crate::runner::TestPlan;
use crate::syntax::LineRange;

/// The features that are switched on besides the default ones.
#[derive(Clone)]
pub struct Features {
    /// The user named these.
    asked: Vec<String>,
    /// Those of them that some package of the project has are for no other package.
    of_some_package: Vec<String>,
    /// witness chose these. At first they are those that the change and its tests sit behind.
    chosen: Vec<PackageFeature>,
}

#[derive(Clone)]
struct PackageFeature {
    package: Arc<CargoPackage>,
    name: String,
}

impl Features {
    pub fn for_plan(project: &Project, plan: &TestPlan, asked: &[String]) -> Result<Self> {
        let packages = layout::product_packages(project)?;
        let mut of_some_package = asked.to_vec();
        of_some_package.retain(|name| {
            packages
                .iter()
                .any(|package| package.features.contains(name))
        });
        let mut features = Self {
            asked: asked.to_vec(),
            of_some_package,
            chosen: Vec::new(),
        };
        for module in &plan.modules {
            features.choose_for_lines(project, module, &(0..0))?;
        }
        for (path, lines) in &plan.places {
            features.choose_for_lines(project, path, lines)?;
        }
        Ok(features)
    }

    fn choose_for_lines(
        &mut self,
        project: &Project,
        path: &RepoPath,
        lines: &LineRange,
    ) -> Result<()> {
        if let Some(package) = layout::package_of(project, path)? {
            for name in layout::features_for(project, path, lines)? {
                self.choose(&package, &name);
            }
        }
        Ok(())
    }

    /// Returns whether the feature had not been chosen before.
    fn choose(&mut self, package: &Arc<CargoPackage>, name: &str) -> bool {
        let is_same =
            |known: &PackageFeature| known.package.folder == package.folder && known.name == name;
        if self.chosen.iter().any(is_same) {
            return false;
        }
        self.chosen.push(PackageFeature {
            package: package.clone(),
            name: name.to_owned(),
        });
        true
    }

    /// Chooses every feature of these packages that is likely to build, unless the user has named
    /// features. Returns the names that are new.
    pub fn add_all_ordinary(&mut self, packages: &[Arc<CargoPackage>]) -> Vec<String> {
        let mut added = Vec::new();
        if !self.asked.is_empty() {
            return added;
        }
        for package in packages {
            for name in &package.features {
                if name != "default" && !is_exotic(name) && self.choose(package, name) {
                    added.push(name.clone());
                }
            }
        }
        added
    }

    /// Drops the chosen feature that is likeliest to have broken a build: an exotic one, or else
    /// the last. Returns `None` if none was chosen.
    pub fn without_likeliest_culprit(&self) -> Option<Self> {
        let last = self.chosen.len().checked_sub(1)?;
        let exotic = self.chosen.iter().position(|known| is_exotic(&known.name));
        let mut fewer = self.clone();
        fewer.chosen.remove(exotic.unwrap_or(last));
        Some(fewer)
    }

    /// Returns the name of every feature that is on, for a person to read.
    pub fn names(&self) -> Vec<&str> {
        let mut names = vec!["default"];
        names.extend(self.asked.iter().map(String::as_str));
        names.extend(self.chosen.iter().map(|known| known.name.as_str()));
        names
    }

    /// Returns the features to name when this package itself is built.
    pub fn to_build(&self, package: &CargoPackage) -> Vec<String> {
        let mut names = self.asked_of(package);
        for feature in &self.chosen {
            if feature.package.folder == package.folder {
                names.push(feature.name.clone());
            }
        }
        names
    }

    /// Returns the features to name when this package's tests are built. Those of the packages
    /// that it depends on directly are among them.
    pub fn to_test(&self, package: &CargoPackage) -> Vec<String> {
        let mut names = self.asked_of(package);
        for feature in &self.chosen {
            if feature.package.folder == package.folder {
                names.push(feature.name.clone());
            } else if package.dependencies.contains(&feature.package.name) {
                names.push(format!("{}/{}", feature.package.name, feature.name));
            }
        }
        names
    }

    /// Returns the features that the user named, without those known to be another package's.
    fn asked_of(&self, package: &CargoPackage) -> Vec<String> {
        let mut names = self.asked.clone();
        names
            .retain(|name| package.features.contains(name) || !self.of_some_package.contains(name));
        names
    }
}

/// Whether the name suggests that the feature needs a nightly compiler or another platform.
fn is_exotic(feature: &str) -> bool {
    let mut words = NAMES.exotic_feature_words.iter();
    NAMES.exotic_features.contains(feature) || words.any(|word| feature.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    #[test]
    fn a_named_feature_goes_only_to_a_package_that_has_it_unless_none_does() {
        let project = Sample::new().project(&[
            (
                "a/Cargo.toml",
                "[package]\nname = 'a'\n[features]\njson = []",
            ),
            ("b/Cargo.toml", "[package]\nname = 'b'"),
        ]);
        let asked = ["json", "typo"].map(str::to_owned);
        let features = Features::for_plan(&project, &TestPlan::default(), &asked).unwrap();
        let packages = layout::product_packages(&project).unwrap();
        assert_eq!(features.to_build(&packages[0]), ["json", "typo"]);
        assert_eq!(features.to_build(&packages[1]), ["typo"]);
    }
}
