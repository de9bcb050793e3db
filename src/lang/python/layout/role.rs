//! Tells a project's tests from its production code, and both from its chores and examples.

use std::sync::LazyLock;

use bstr::ByteSlice;
use globset::GlobSet;
use regex::bytes::Regex;

use super::lists::FILE_NAMES;
use super::packages::{is_package, is_source, root_of, top_packages};
use super::pytest_settings::pytest_settings;
use crate::error::Result;
use crate::lang::python::ID;
use crate::path::RepoPath;
use crate::project::{FileRole, Project, is_side_folder};

/// This matches a module that may define tests, or get them from elsewhere.
static DEFINES_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    let ways = [
        r"def\s+(test|load_tests)",
        r"^class\s+\w*(Test|\(.*Test)",
        r"^[Tt]est\w*\s*=",
        r"import \*",
        // This is how pytest-bdd makes tests.
        r"^scenarios\(",
    ];
    Regex::new(&format!("(?m-u){}", ways.join("|"))).expect("the pattern is fixed")
});

/// This captures the name of each function.
static FUNCTION_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\bdef\s+(\w+)").expect("the pattern is fixed"));

/// This matches a module with a class whose base is named as a test case is.
static DERIVES_TEST_CASE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^class\s+\w+\([^)]*Test").expect("the pattern is fixed"));

pub fn role_of(project: &Project, path: &RepoPath) -> Result<FileRole> {
    let file = PlacedFile {
        project,
        path,
        root: root_of(project, path),
        is_in_test_folder: project.test_folder(path)?.is_some(),
    };
    if !file.is_in_test_folder && (file.is_in_side_project() || file.is_in_side_folder()) {
        Ok(FileRole::Other)
    } else if file.is_test_module()? {
        Ok(FileRole::TestModule(ID))
    } else if file.is_in_test_folder || path.name() == "conftest.py" {
        Ok(FileRole::TestSupport(ID))
    } else if file.is_chore()? {
        Ok(FileRole::Other)
    } else {
        Ok(FileRole::Production(ID))
    }
}

/// Whether a Python file is a test module or test support, unless the product imports it.
pub fn is_test_code_by_name(project: &Project, path: &RepoPath) -> Result<bool> {
    Ok(project.test_folder(path)?.is_some() || role_of(project, path)?.is_test_code())
}

pub fn is_named_as_test(path: &RepoPath) -> bool {
    let stem = path.stem();
    let has_test_stem =
        stem.starts_with("test_") || stem.ends_with("_test") || stem == "tests" || stem == "test";
    is_source(path) && has_test_stem
}

/// Returns the names that pytest's settings give to test functions, if they are for this file.
pub fn test_names(project: &Project, path: &RepoPath) -> Result<GlobSet> {
    let settings = pytest_settings(project, path)?;
    if is_named_as_test(path) || settings.names_as_test(path) {
        Ok(settings.test_functions())
    } else {
        Ok(GlobSet::empty())
    }
}

/// A Python file, and where it lies.
struct PlacedFile<'a> {
    project: &'a Project,
    path: &'a RepoPath,
    /// This is the root of the file's project.
    root: RepoPath,
    is_in_test_folder: bool,
}

impl PlacedFile<'_> {
    /// Whether the file's whole project is an example or a fixture.
    fn is_in_side_project(&self) -> bool {
        self.root
            .upwards()
            .any(|folder| is_side_folder(&folder.name()) || folder.name() == "fixtures")
    }

    /// Whether the file is in a folder such as `docs` at the top of its project.
    fn is_in_side_folder(&self) -> bool {
        let parts = self.path.parts_below(&self.root);
        let [top, _, ..] = &parts[..] else {
            return false;
        };
        // A project's only package is the product, whatever it is called.
        is_side_folder(top) && top_packages(self.project, self.path) != [self.root.join(top)]
    }

    fn is_test_module(&self) -> Result<bool> {
        if self.is_in_sample_project()? {
            return Ok(false);
        }
        if !self.has_test_module_name()? {
            return self.is_found_only_by_unittest();
        }
        self.project.check_size(self.path)?;
        let text = self.project.text(self.path)?;
        let test_names = test_names(self.project, self.path)?;
        let mut functions = FUNCTION_NAME.captures_iter(&text);
        if functions.any(|found| test_names.is_match(&*found[1].to_str_lossy())) {
            return Ok(true);
        }
        // Beside production code, `ab_test.py` with its `class ABTest` may be a feature.
        let may_be_feature = !self.is_in_test_folder
            && self.path.stem().ends_with("_test")
            && !text.contains_str("def test");
        Ok(DEFINES_TESTS.is_match(&text) && !may_be_feature)
    }

    /// unittest looks in every `test*.py`. Such a file is as often a helper, so it must hold a test.
    fn is_found_only_by_unittest(&self) -> Result<bool> {
        if !self.path.stem().starts_with("test") {
            return Ok(false);
        }
        let text = self.project.text(self.path)?;
        Ok(DERIVES_TEST_CASE.is_match(&text) && text.contains_str("def test"))
    }

    /// Whether the file's project is data for other tests, so that its own tests are not to be run.
    fn is_in_sample_project(&self) -> Result<bool> {
        let inside_root = self.root.join("");
        Ok(self.is_in_side_project() && self.project.test_folder(&inside_root)?.is_some())
    }

    fn has_test_module_name(&self) -> Result<bool> {
        Ok(is_named_as_test(self.path)
            || pytest_settings(self.project, self.path)?.names_as_test(self.path))
    }

    fn is_chore(&self) -> Result<bool> {
        Ok(match &self.path.parts_below(&self.root)[..] {
            // This is as likely to be an application's background tasks.
            [name] if name == "tasks.py" => self.project.text(self.path)?.contains_str("invoke"),
            [name] => FILE_NAMES.chore_scripts.contains(name),
            [top, ..] => {
                FILE_NAMES.chore_folders.contains(top)
                    && !is_package(self.project, &self.root.join(top))
            }
            [] => false,
        })
    }
}
