//! How cargo packages are laid out.

mod built_from;
mod checkout;
mod conditions;
mod dependents;
mod doctests;
mod manifest;
mod module_tree;
mod package;
mod role;
mod support;
mod target;

use bstr::ByteSlice;

pub use built_from::documents_of;
pub use conditions::features_for;
pub use package::{CargoPackage, package_of, product_packages};
pub use target::{CargoTarget, TargetId, TargetKind};

use super::{Rust, syntax};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{
    CheckoutNeeds, Doctests, FileRole, FileUse, Layout, Presence, Project, SupportUsers,
};
use crate::syntax::LineRange;

impl Layout for Rust {
    fn is_source(&self, path: &RepoPath) -> bool {
        role::is_source(path)
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        role::role(project, path)
    }

    fn use_of(&self, project: &Project, path: &RepoPath) -> Result<FileUse> {
        built_from::use_of(project, path)
    }

    fn is_project_root(&self, project: &Project, folder: &RepoPath) -> bool {
        project.tree.has(&folder.join("Cargo.toml"))
    }

    fn is_for_tools(&self, path: &RepoPath) -> bool {
        built_from::is_for_tools(path)
    }

    fn checkout_needs(&self, project: &Project, files: &[RepoPath]) -> Result<CheckoutNeeds> {
        checkout::needs(project, files)
    }

    fn holds_inline_tests(&self, project: &Project, path: &RepoPath) -> Result<bool> {
        // The search of the text spares most files from being parsed.
        if !project.text(path)?.contains_str("test") {
            return Ok(false);
        }
        Ok(syntax::may_define_tests(&project.source(path)?.test_text()))
    }

    fn doctests(&self, project: &Project, path: &RepoPath) -> Result<Doctests> {
        doctests::in_file(project, path)
    }

    fn module_path(&self, project: &Project, file: &RepoPath) -> Result<Vec<String>> {
        if let Some(package) = package_of(project, file)?
            && let Some(placement) = package.placements(file).first()
        {
            return Ok(placement.module.clone());
        }
        Ok(Vec::new())
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        Ok(package_of(project, path)?.map(|package| package.name.clone()))
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        support::users_of(project, support)
    }

    fn presence(&self, project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        if !conditions::is_conditional(project, path, lines)? {
            return Ok(Presence::Certain);
        }
        let source = project.source(path)?;
        Ok(Presence::IfBuildBreaks(syntax::build_probes(
            &source, lines,
        )))
    }
}
