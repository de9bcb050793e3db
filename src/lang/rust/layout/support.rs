//! Finds the test modules that use a helper module or a snapshot.

use super::module_tree::ModulePlacement;
use super::package::{CargoPackage, package_of};
use crate::error::Result;
use crate::lang::rust::ID;
use crate::path::RepoPath;
use crate::project::{Project, SupportUsers};

/// Returns the folder of this file's package, and the test modules that are known to use the file.
pub fn users_of(project: &Project, support: &RepoPath) -> Result<SupportUsers> {
    let Some(package) = package_of(project, support)? else {
        return Ok(SupportUsers::default());
    };
    let mut known = Vec::new();
    for placement in package.placements(support) {
        known.extend(users_of_module(project, &package, placement)?);
    }
    if support.extension() == "snap" {
        known.extend(users_of_snapshot(project, support)?);
    }
    Ok(SupportUsers {
        home: package.folder.clone(),
        known,
    })
}

/// Returns the test modules of the helper's target that name it, or all of them if none does.
fn users_of_module(
    project: &Project,
    package: &CargoPackage,
    helper: &ModulePlacement,
) -> Result<Vec<RepoPath>> {
    let mut modules = project.test_modules(ID, &package.folder)?;
    modules.retain(|module| package.placement_in(helper.target, module).is_some());

    let name = regex::escape(helper.module.last().map_or("crate", String::as_str));
    let naming_it = project.mentioning(&modules, &format!(r"\b{name}::|mod {name};"))?;
    if naming_it.is_empty() {
        Ok(modules)
    } else {
        Ok(naming_it)
    }
}

/// insta keeps a snapshot beside its test, as `snapshots/<crate>__<modules>__<test>.snap`.
fn users_of_snapshot(project: &Project, snapshot: &RepoPath) -> Result<Vec<RepoPath>> {
    let name = snapshot.stem();
    let mut modules = project.test_modules(ID, &snapshot.parent().parent())?;
    modules.retain(|module| name.split("__").any(|part| part == module.stem()));
    Ok(modules)
}
