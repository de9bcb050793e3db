//! Says which files of a Swift package are production code, and which are tests.

use std::collections::BTreeSet;

use super::{ID, MANIFEST, Swift};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{CheckoutNeeds, FileRole, FileUse, Layout, Presence, Project, SupportUsers};
use crate::syntax::{LineRange, Splice};

/// The package manager builds what these folders hold only as tools, if at all.
const TOOL_FOLDERS: [&str; 4] = ["Plugins", "Snippets", "Scripts", "Utils"];

impl Layout for Swift {
    fn is_source(&self, path: &RepoPath) -> bool {
        path.extension() == "swift"
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        let Some(package) = project.folder_with(MANIFEST, path) else {
            return Ok(None);
        };
        let is_in_tests = test_target(path, &package).is_some();
        if !(self.is_source(path) || is_in_tests)
            || project.is_left_to_a_suite(self, MANIFEST, &package)?
        {
            return Ok(None);
        }
        let top = path.parts_below(&package).swap_remove(0);
        Ok(Some(if is_in_tests {
            let holds_tests =
                self.is_source(path) && !project.source(path)?.test_functions().is_empty();
            if holds_tests {
                FileRole::TestModule(ID)
            } else {
                FileRole::TestSupport(ID)
            }
        } else if self.is_for_tools(path)
            || TOOL_FOLDERS.contains(&&*top)
            || (top != "Sources" && project.is_aside(path))
        {
            FileRole::Other
        } else {
            FileRole::Production(ID)
        }))
    }

    fn use_of(&self, project: &Project, path: &RepoPath) -> Result<FileUse> {
        let package = project.folder_with(MANIFEST, path);
        let is_in_sources = package.is_some_and(|package| path.is_within(&package.join("Sources")));
        let is_documentation = path.folders().any(|folder| folder.extension() == "docc");
        Ok(if is_in_sources && !is_documentation {
            FileUse::Shipped
        } else {
            FileUse::Unknown
        })
    }

    fn is_project_root(&self, project: &Project, folder: &RepoPath) -> bool {
        project.tree.has(&folder.join(MANIFEST))
    }

    fn is_for_tools(&self, path: &RepoPath) -> bool {
        matches!(&*path.name(), MANIFEST | "Package.resolved")
            || path.name().starts_with("Package@swift-")
    }

    fn checkout_needs(&self, _project: &Project, _files: &[RepoPath]) -> Result<CheckoutNeeds> {
        Ok(CheckoutNeeds {
            slot_name: "sw",
            ..CheckoutNeeds::default()
        })
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        let package = project
            .folder_with(MANIFEST, path)
            .filter(|folder| !folder.is_root());
        Ok(package.map(|folder| folder.to_string()))
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        let home = project.folder_with(MANIFEST, support).unwrap_or_default();
        // The files of one target see each other with no import.
        let known = match test_target(support, &home) {
            Some(target) if self.is_source(support) => project.test_modules(ID, &target)?,
            _ => Vec::new(),
        };
        Ok(SupportUsers { home, known })
    }

    fn presence(&self, project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        let source = project.source(path)?;
        let (mut open, mut innermost) = (Vec::new(), BTreeSet::new());
        for line in 0..lines.end.max(lines.start + 1).min(source.lines.count()) {
            let text = source.lines.line(line).trim_ascii();
            let closes = text.starts_with(b"#endif") || text.starts_with(b"#else");
            let opens = text.starts_with(b"#if") || text.starts_with(b"#else");
            // A deletion has no line of its own, and lies just above the one that it names.
            let is_code = lines.is_empty() || !(opens || closes || text.is_empty());
            if line >= lines.start && is_code {
                let Some(&directive) = open.last() else {
                    return Ok(Presence::Certain);
                };
                innermost.insert(source.lines.start(directive + 1));
            }
            if closes {
                open.pop();
            }
            if opens {
                open.push(line);
            }
        }
        if innermost.is_empty() {
            return Ok(Presence::Certain);
        }
        let error = |at: usize| Splice::new(at..at, "#error(\"built\")\n");
        Ok(Presence::IfBuildBreaks(
            innermost.into_iter().map(error).collect(),
        ))
    }
}

/// Returns the folder of the test target that holds this file, as its name shows.
fn test_target(path: &RepoPath, package: &RepoPath) -> Option<RepoPath> {
    let mut folders = path.folders().take_while(|folder| folder != package);
    folders.find(|folder| {
        folder.name().ends_with("Tests")
            || folder.name().eq_ignore_ascii_case("test")
            || folder.name() == "tests"
    })
}
