//! Says which files of a Go module are production code, and which are tests.

use bstr::ByteSlice;

use super::constraints::{is_constrained, is_never_built};
use super::{Go, ID};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{
    CheckoutNeeds, FileRole, FileUse, Layout, Presence, Project, SupportUsers, is_test_folder_name,
};
use crate::syntax::{LineRange, Splice};

const MANIFEST: &str = "go.mod";
const TEST_DATA: &str = "testdata";

impl Layout for Go {
    fn is_source(&self, path: &RepoPath) -> bool {
        path.extension() == "go"
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        let is_test_data = path.folders().any(|folder| folder.name() == TEST_DATA);
        if !self.is_source(path) && !is_test_data {
            return Ok(None);
        }
        // A module that lies in test data is data too.
        let outermost = path.upwards().filter(|one| one.name() == TEST_DATA).last();
        let Some(module) = project.folder_with(MANIFEST, outermost.as_ref().unwrap_or(path)) else {
            return Ok(None);
        };
        if project.is_left_to_a_suite(self, MANIFEST, &module)? {
            return Ok(None);
        }
        let is_unseen = |part: &String| part == "vendor" || part.starts_with(['_', '.']);
        Ok(Some(if is_test_data {
            FileRole::TestSupport(ID)
        } else if path.parts_below(&module).iter().any(is_unseen) {
            FileRole::Other
        } else if self.is_named_as_test(path) {
            let holds_tests = !project.source(path)?.test_functions().is_empty();
            if holds_tests {
                FileRole::TestModule(ID)
            } else {
                FileRole::TestSupport(ID)
            }
        } else if path
            .parent()
            .parts_below(&module)
            .iter()
            .any(|part| is_for_tests(part))
        {
            FileRole::TestSupport(ID)
        } else if project.is_aside(path) || is_never_built(&project.text(path)?) {
            FileRole::Other
        } else {
            FileRole::Production(ID)
        }))
    }

    fn is_imported_by_product(&self, project: &Project, path: &RepoPath) -> Result<bool> {
        let Some(module) = project.folder_with(MANIFEST, path) else {
            return Ok(false);
        };
        if self.is_named_as_test(path)
            || project.role_by_name(path)?.language().is_none() && !project.is_aside(path)
        {
            return Ok(false);
        }
        let Some(name) = self.package_name(project, path)? else {
            return Ok(false);
        };
        let imports = |importer: &RepoPath, file: &RepoPath| {
            let package = [vec![name.clone()], file.parent().parts_below(&module)]
                .concat()
                .join("/");
            Ok(project
                .text(importer)?
                .contains_str(format!("\"{package}\"")))
        };
        Ok(!is_never_built(&project.text(path)?)
            && project.is_led_to_from_product(self, &module, path, imports)?)
    }

    fn use_of(&self, project: &Project, path: &RepoPath) -> Result<FileUse> {
        if self.is_source(path) || project.folder_with(MANIFEST, path).is_none() {
            return Ok(FileUse::Unknown);
        }
        for folder in path.folders() {
            for file in project
                .tree
                .below(&folder)
                .filter(|file| file.parent() == folder)
            {
                if self.is_source(file)
                    && !self.is_named_as_test(file)
                    && embeds(&project.text(file)?, &folder, path)
                {
                    return Ok(FileUse::BuiltFrom);
                }
            }
        }
        Ok(FileUse::Unknown)
    }

    fn is_project_root(&self, project: &Project, folder: &RepoPath) -> bool {
        project.tree.has(&folder.join(MANIFEST))
    }

    fn is_for_tools(&self, path: &RepoPath) -> bool {
        matches!(
            &*path.name(),
            MANIFEST | "go.sum" | "go.work" | "go.work.sum"
        )
    }

    fn checkout_needs(&self, _project: &Project, _files: &[RepoPath]) -> Result<CheckoutNeeds> {
        Ok(CheckoutNeeds {
            slot_name: "go",
            ..CheckoutNeeds::default()
        })
    }

    fn is_named_as_test(&self, path: &RepoPath) -> bool {
        path.name().ends_with("_test.go")
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        let Some(module) = project.folder_with(MANIFEST, path) else {
            return Ok(None);
        };
        let manifest = project.text(&module.join(MANIFEST))?;
        let name = manifest
            .lines()
            .find_map(|line| line.strip_prefix(b"module ")?.fields().next());
        Ok(name.map(|name| name.to_str_lossy().trim_matches('"').to_owned()))
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        let data = support
            .folders()
            .filter(|folder| folder.name() == TEST_DATA)
            .last();
        let Some(package) = data
            .map(|data| data.parent())
            .or(self.is_named_as_test(support).then(|| support.parent()))
        else {
            let home = project.folder_with(MANIFEST, support).unwrap_or_default();
            return Ok(SupportUsers {
                home,
                known: Vec::new(),
            });
        };
        let mut known = project.test_modules(ID, &package)?;
        known.retain(|module| module.parent() == package);
        Ok(SupportUsers {
            home: package,
            known,
        })
    }

    fn presence(&self, project: &Project, path: &RepoPath, _lines: &LineRange) -> Result<Presence> {
        let text = project.text(path)?;
        if !is_constrained(path, &text) {
            return Ok(Presence::Certain);
        }
        let error = Splice::new(text.len()..text.len(), "\nvar _ = witnessUndefined\n");
        Ok(Presence::IfBuildBreaks(vec![error]))
    }
}

fn is_for_tests(folder: &str) -> bool {
    is_test_folder_name(folder)
        || matches!(
            folder,
            "testutil" | "testutils" | "testhelper" | "testhelpers"
        )
}

/// Whether source in this folder has a directive that embeds the file.
fn embeds(source: &[u8], folder: &RepoPath, file: &RepoPath) -> bool {
    let directives = source
        .lines()
        .filter_map(|line| line.trim_ascii().strip_prefix(b"//go:embed "));
    let mut patterns = directives
        .flat_map(ByteSlice::fields)
        .filter_map(|written| {
            let written = written.to_str_lossy();
            globset::Glob::new(written.trim_matches(['"', '`']).trim_start_matches("all:")).ok()
        });
    let parts = file.parts_below(folder);
    patterns.any(|pattern| {
        let matcher = pattern.compile_matcher();
        (1..=parts.len()).any(|length| matcher.is_match(parts[..length].join("/")))
    })
}
