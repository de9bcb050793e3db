//! Says which conditions some lines sit behind, in their own file and in the modules above it.

use super::package::package_of;
use crate::error::Result;
use crate::lang::rust::syntax;
use crate::path::RepoPath;
use crate::project::Project;
use crate::syntax::LineRange;

/// Whether a build may leave these lines out.
pub fn is_conditional(project: &Project, path: &RepoPath, lines: &LineRange) -> Result<bool> {
    let Some(package) = package_of(project, path)? else {
        return Ok(true);
    };
    let mut placements = package.placements(path).iter();
    if placements.all(|placement| placement.is_conditional) {
        return Ok(true);
    }
    Ok(syntax::is_gated(&*project.source(path)?, lines))
}

/// Returns the features of its package that these lines sit behind.
pub fn features_for(project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Vec<String>> {
    let Some(package) = package_of(project, path)? else {
        return Ok(Vec::new());
    };
    // It is enough that one target builds the file, so the one that asks for least is taken.
    let placements = package.placements(path).iter();
    let mut features = match placements.min_by_key(|placement| placement.features.len()) {
        Some(placement) => placement.features.clone(),
        None => Vec::new(),
    };
    features.extend(syntax::features_around(&*project.source(path)?, lines));
    features.retain(|feature| package.features.contains(feature));
    Ok(features)
}
