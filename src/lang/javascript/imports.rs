//! Follows an import to the file that it names.

use bstr::ByteSlice;

use super::JavaScript;
use super::layout::EXTENSIONS;
use super::syntax::modules;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{Layout, Project};

/// By custom, each of these stands for a package's folder or for its `src`.
const ALIASES: [&str; 3] = ["@/", "~/", "#"];

pub fn imports_file(project: &Project, importer: &RepoPath, file: &RepoPath) -> Result<bool> {
    let known_as = if file.stem() == "index" {
        file.parent().name().into_owned()
    } else {
        file.stem().into_owned()
    };
    if !project.text(importer)?.contains_str(known_as) {
        return Ok(false);
    }
    let names_it = |specifier: &String| match ALIASES
        .iter()
        .find_map(|alias| specifier.strip_prefix(alias))
    {
        Some(rest) => file.folders().any(|folder| {
            resolve(project, &folder.join("index"), &format!("./{rest}")).as_ref() == Some(file)
        }),
        None => resolve(project, importer, specifier).as_ref() == Some(file),
    };
    Ok(modules::specifiers(&*project.source(importer)?)
        .iter()
        .any(names_it))
}

/// Returns the file that a relative specifier names. TypeScript may spell its ending as `.js`.
pub fn resolve(project: &Project, importer: &RepoPath, specifier: &str) -> Option<RepoPath> {
    let written = importer
        .parent()
        .resolve(specifier)
        .filter(|_path| specifier.starts_with('.'))?;
    let bare = if JavaScript.is_source(&written) {
        written.parent().join(&*written.stem())
    } else {
        written.clone()
    };
    let with_endings = [bare, written.join("index")].into_iter().flat_map(|start| {
        EXTENSIONS.map(|ending| RepoPath::new([start.bytes(), ending.as_bytes()].join(&b'.')))
    });
    [written]
        .into_iter()
        .chain(with_endings)
        .find(|path| project.tree.has(path))
}
