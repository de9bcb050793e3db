//! Says which files, other than its modules, a cargo package is built from.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::dependents::is_side_package;
use super::package::package_of;
use super::role::is_source;
use crate::error::Result;
use crate::lang::rust::ID;
use crate::lang::rust::lists::NAMES;
use crate::path::RepoPath;
use crate::project::{FileRole, FileUse, Project};

/// This matches `include!`, `include_str!` and `include_bytes!`, where the path is written out.
/// The crate `doc-comment` includes a document with `doctest!`.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)
        (?<doc> \bdoc \s*=\s* [\w:]*? | \bdoc_comment!\(\s* )?
        \b(?: include(?:_str|_bytes)? | (?<doctest>doctest) )! \s*[(\[{]\s*
        (?<in_package> concat!\(\s* env!\(\s*"CARGO_MANIFEST_DIR"\s*\) \s*,\s* )?
        (?:r\#*)? "(?<path>[^"]+)""#;
    Regex::new(pattern).expect("a fixed pattern")
});

/// A call of one of those macros.
struct Inclusion {
    includer: RepoPath,
    offset: usize,
    is_documentation: bool,
}

/// All such calls of a tree, by the file that they include.
#[derive(Clone)]
struct Inclusions(Arc<HashMap<RepoPath, Vec<Inclusion>>>);

pub fn use_of(project: &Project, path: &RepoPath) -> Result<FileUse> {
    if is_in_build_script(project, path)? {
        return Ok(FileUse::BuiltFrom);
    }
    let all = project.remember(&RepoPath::default(), || inclusions(project))?;
    let Some(calls) = all.0.get(path) else {
        return use_by_place(project, path);
    };
    for call in calls {
        if call.is_in_product(project)? {
            return Ok(FileUse::BuiltFrom);
        }
    }
    // What only a test includes may be loaded at run time too, unless it lies among the modules.
    let is_documentation = calls.iter().any(|call| call.is_documentation);
    if is_documentation || use_by_place(project, path)? == FileUse::Shipped {
        return Ok(FileUse::OnlyBesideProduct);
    }
    Ok(FileUse::Unknown)
}

/// Returns the source files that include this one as documentation.
pub fn documenting(project: &Project, document: &RepoPath) -> Result<Vec<RepoPath>> {
    let all = project.remember(&RepoPath::default(), || inclusions(project))?;
    let calls = all.0.get(document).into_iter().flatten();
    let as_documentation = calls.filter(|call| call.is_documentation);
    Ok(as_documentation.map(|call| call.includer.clone()).collect())
}

/// Returns the files that this source file includes as documentation.
pub fn documents_of(project: &Project, includer: &RepoPath) -> Result<BTreeSet<RepoPath>> {
    let all = project.remember(&RepoPath::default(), || inclusions(project))?;
    let is_own = |call: &Inclusion| call.is_documentation && call.includer == *includer;
    let included = all.0.iter().filter(|(_, calls)| calls.iter().any(is_own));
    Ok(included.map(|(document, _)| document.clone()).collect())
}

pub fn is_for_tools(path: &RepoPath) -> bool {
    NAMES.files_for_tools.contains(&path.name())
}

/// A macro may bring in any file of `src`, by a path that it puts together.
fn use_by_place(project: &Project, path: &RepoPath) -> Result<FileUse> {
    if let Some(package) = package_of(project, path)?
        && path.is_within(&package.folder.join("src"))
        && !is_side_package(project, &package.folder)?
    {
        return Ok(FileUse::Shipped);
    }
    Ok(FileUse::Unknown)
}

fn is_in_build_script(project: &Project, path: &RepoPath) -> Result<bool> {
    if !is_source(path) || project.test_folder(path)?.is_some() {
        return Ok(false);
    }
    let Some(package) = package_of(project, path)? else {
        return Ok(false);
    };
    Ok(package.build_script.contains(path) && !is_side_package(project, &package.folder)?)
}

fn inclusions(project: &Project) -> Result<Inclusions> {
    let mut by_file: HashMap<RepoPath, Vec<Inclusion>> = HashMap::new();
    for (includer, _) in project.tree.iter() {
        if !is_source(includer) {
            continue;
        }
        let text = project.text(includer)?;
        if !text.contains_str("include") && !text.contains_str("doctest!") {
            continue;
        }
        for found in INCLUDE.captures_iter(&text) {
            let included = if found.name("in_package").is_some() {
                let relative = found["path"].trim_start_with(|letter| letter == '/');
                package_of(project, includer)?.and_then(|package| package.folder.resolve(relative))
            } else {
                includer.parent().resolve(&found["path"])
            };
            let Some(included) = included else { continue };
            by_file.entry(included).or_default().push(Inclusion {
                includer: includer.clone(),
                offset: found.get_match().start(),
                is_documentation: found.name("doc").or(found.name("doctest")).is_some(),
            });
        }
    }
    Ok(Inclusions(Arc::new(by_file)))
}

impl Inclusion {
    fn is_in_product(&self, project: &Project) -> Result<bool> {
        if self.is_documentation {
            return Ok(false);
        }
        let is_built = project.role(&self.includer)? == FileRole::Production(ID)
            || is_in_build_script(project, &self.includer)?;
        Ok(is_built && project.is_production_code_at(&self.includer, self.offset)?)
    }
}
