//! Finds the production files, changed or not, that may know a name.

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{FileRole, LanguageId, Project};

/// Returns the production files in which any of these names stands as a word.
pub fn production_files_spelling(
    project: &Project,
    id: LanguageId,
    names: &[&str],
) -> Result<Vec<RepoPath>> {
    let language = project.language(id);
    let paths = project.tree.iter().map(|(path, _)| path);
    let sources: Vec<_> = paths
        .filter(|path| language.is_source(path))
        .cloned()
        .collect();
    let names: Vec<_> = names.iter().map(|name| regex::escape(name)).collect();

    let mut found = Vec::new();
    for path in project.mentioning(&sources, &format!(r"\b({})\b", names.join("|")))? {
        if project.role(&path)? == FileRole::Production(id) {
            found.push(path);
        }
    }
    Ok(found)
}
