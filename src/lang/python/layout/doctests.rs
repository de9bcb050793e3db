//! Says which examples the project runs: by pytest's options, or by a suite for unittest.

use std::sync::Arc;

use bstr::ByteSlice;

use super::imports::module_name;
use super::packages::{is_source, root_of};
use super::pytest_settings::pytest_settings;
use super::role::is_named_as_test;
use crate::error::Result;
use crate::lang::python::{ID, syntax};
use crate::path::RepoPath;
use crate::project::{Doctests, FileRole, Project};

const DOCUMENT_EXTENSIONS: [&str; 4] = ["txt", "rst", "md", "doctest"];

/// The test modules of a project that hand examples to unittest.
#[derive(Clone)]
struct DoctestLoaders(Arc<Vec<RepoPath>>);

pub fn in_file(project: &Project, path: &RepoPath) -> Result<Doctests> {
    let modules = modules_running(project, path)?;
    if modules.is_empty() {
        return Ok(Doctests::default());
    }
    let texts = syntax::examples(&project.text(path)?);
    Ok(Doctests { texts, modules })
}

/// Returns the test modules that run whatever examples this file has.
pub fn modules_running(project: &Project, path: &RepoPath) -> Result<Vec<RepoPath>> {
    // The examples in a test module are run with its other tests.
    let may_have_examples = if is_source(path) {
        project.role_by_name(path)? == FileRole::Production(ID)
    } else {
        DOCUMENT_EXTENSIONS.contains(&path.extension())
    };
    if !may_have_examples {
        return Ok(Vec::new());
    }
    if pytest_settings(project, path)?.runs_doctests_of(path) {
        return Ok(vec![path.clone()]);
    }

    let root = root_of(project, path);
    let DoctestLoaders(loaders) = project.remember(&root, || find_loaders(project, &root))?;
    if loaders.is_empty() {
        return Ok(Vec::new());
    }
    let call = if is_source(path) {
        let name = module_name(project, path)?;
        let last = regex::escape(name.rsplit('.').next().unwrap_or_default());
        format!(r"DocTestSuite\([^)]*\b{last}[^\w.]")
    } else {
        format!(r"(?s)DocFileSuite\(.*\b{}\b", regex::escape(&path.name()))
    };
    project.mentioning(&loaders, &call)
}

fn find_loaders(project: &Project, root: &RepoPath) -> Result<DoctestLoaders> {
    let mut loaders = Vec::new();
    for file in project.tree.below(root) {
        if is_named_as_test(file) && project.text(file)?.contains_str("def load_tests(") {
            loaders.push(file.clone());
        }
    }
    Ok(DoctestLoaders(Arc::new(loaders)))
}
