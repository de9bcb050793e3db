//! Says which examples `cargo test` runs: those in a library's comments, and in what it includes.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::built_from::{documenting, documents_of};
use super::package::package_of;
use super::role::is_source;
use crate::error::Result;
use crate::lang::rust::{ID, syntax};
use crate::path::RepoPath;
use crate::project::{Doctests, FileRole, Project};

pub fn in_file(project: &Project, path: &RepoPath) -> Result<Doctests> {
    if is_source(path) {
        return in_module(project, path);
    }
    let mut doctests = Doctests::default();
    for includer in documenting(project, path)? {
        if runs_doctests_of(project, &includer)? {
            doctests.texts = syntax::examples_in_markdown(&project.text(path)?);
            doctests.modules.push(includer);
        }
    }
    Ok(doctests)
}

fn in_module(project: &Project, path: &RepoPath) -> Result<Doctests> {
    let mut texts = BTreeSet::new();
    if runs_doctests_of(project, path)? {
        // The searches of the text spare most files from being parsed.
        let text = project.text(path)?;
        if text.contains_str("```") || text.contains_str("~~~") {
            texts = project.source(path)?.doctest_texts();
        }
        if text.contains_str("include_str!") || text.contains_str("doctest!") {
            for document in documents_of(project, path)? {
                texts.extend(syntax::examples_in_markdown(&project.text(&document)?));
            }
        }
    }
    let modules = vec![path.clone()];
    Ok(Doctests { texts, modules })
}

fn runs_doctests_of(project: &Project, module: &RepoPath) -> Result<bool> {
    let package = package_of(project, module)?;
    Ok(
        package.is_some_and(|package| package.runs_doctests_of(module))
            && project.role_by_name(module)? == FileRole::Production(ID),
    )
}
