//! Reads the few settings that witness needs from a Python project's manifests.
//!
//! `pyproject.toml` is parsed. The others are searched with patterns, since `setup.py` is a program,
//! and the INI files are in Python's own dialect, which INI libraries misread.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;

use super::lists::FILE_NAMES;
use super::packages::root_of;
use super::pyproject::Pyproject;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;

/// This captures the value of `python_files` in an INI file, with the indented lines that go on it.
static PYTHON_FILES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^python_files\s*=[ \t]*(.*(\n[ \t]+\S.*)*)"));

/// This captures the folder that setuptools is told to find the packages in.
static PACKAGE_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx)
        (?: \bwhere\s*=       # find_packages(where="src"), or `where = src`
          | ["']{2}\s*[:=]    # package_dir={"": "src"}
          | ^\s+=             # `= src`, on the line after `package_dir =`
        )
        [\x20\t\["']* ([\w/-]+)"#,
    )
});

/// This matches a `requires-python` that allows nothing before 3.14.
static FROM_3_14: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[>~=]=\s*3\.(1[4-9]|[2-9]\d)"));

/// What the manifests of one project say.
pub struct ManifestSettings {
    /// These are pytest's `python_files`.
    test_files: Vec<GlobMatcher>,
    defers_annotations: bool,
    /// These folders are said to hold the packages.
    pub package_folders: Vec<RepoPath>,
}

impl ManifestSettings {
    /// Whether pytest is told to look for tests in this file.
    pub fn names_as_test(&self, path: &RepoPath) -> bool {
        self.test_files
            .iter()
            .any(|glob| glob.is_match(path.as_path()))
    }
}

/// Returns the settings of this file's project.
pub fn settings_of(project: &Project, path: &RepoPath) -> Result<Arc<ManifestSettings>> {
    let root = root_of(project, path);
    project.remember(&root, || read(project, &root).map(Arc::new))
}

/// Whether this file's project needs Python 3.14 or later, which evaluates annotations lazily.
pub fn defers_annotations(project: &Project, path: &RepoPath) -> Result<bool> {
    Ok(settings_of(project, path)?.defers_annotations)
}

fn read(project: &Project, root: &RepoPath) -> Result<ManifestSettings> {
    let pyproject = Pyproject::parse(&project.text(&root.join(Pyproject::FILE))?.to_str_lossy());
    let mut python_files = pyproject.python_files();
    let mut folders = pyproject.package_folders();

    let manifests = FILE_NAMES.manifests.iter();
    for name in manifests.filter(|name| *name != Pyproject::FILE) {
        let bytes = project.text(&root.join(name))?;
        let text = bytes.to_str_lossy();
        if python_files.is_none() {
            python_files = PYTHON_FILES
                .captures(&text)
                .map(|found| found[1].to_owned());
        }
        folders.extend(
            PACKAGE_FOLDER
                .captures_iter(&text)
                .map(|found| found[1].to_owned()),
        );
    }

    Ok(ManifestSettings {
        test_files: test_file_globs(&python_files.unwrap_or_default()),
        defers_annotations: FROM_3_14.is_match(pyproject.requires_python().unwrap_or_default()),
        package_folders: folders
            .iter()
            .filter_map(|name| root.resolve(name))
            .collect(),
    })
}

/// Compiles the value of `python_files`, whose globs match in any folder.
fn test_file_globs(python_files: &str) -> Vec<GlobMatcher> {
    let is_separator = |letter: char| letter.is_whitespace() || "[],\"'".contains(letter);
    let mut globs = Vec::new();
    for word in python_files.split(is_separator) {
        if word.ends_with(".py")
            && let Ok(glob) = GlobBuilder::new(&format!("**/{word}"))
                .literal_separator(true)
                .build()
        {
            globs.push(glob.compile_matcher());
        }
    }
    globs
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sample;

    fn settings(manifest: &str, text: &str) -> ManifestSettings {
        let project = Sample::new().project(&[(manifest, text)]);
        read(&project, &RepoPath::default()).unwrap()
    }

    #[test]
    fn python_files_is_read_from_each_manifest_that_pytest_reads() {
        let manifests = [
            (
                "pyproject.toml",
                "[tool.pytest.ini_options]\npython_files = 'a.py check_*.py'",
            ),
            (
                "pyproject.toml",
                "[tool.pytest]\npython_files = [\n  'a.py',\n  'check_*.py',\n]",
            ),
            (
                "setup.cfg",
                "[tool:pytest]\npython_files =\n    a.py\n    check_*.py\n",
            ),
            (
                "pytest.ini",
                "[pytest]\r\npython_files = a.py check_*.py\r\n",
            ),
            ("pytest.ini", "[pytest] # ours\npython_files = check_*.py\n"),
            (
                "tox.ini",
                "[testenv]\ndeps =\n  a\n# b\n  c\n[pytest]\npython_files = check_*.py",
            ),
        ];
        for (manifest, text) in manifests {
            let settings = settings(manifest, text);
            assert!(
                settings.names_as_test(&RepoPath::new("x/check_b.py")),
                "{text}"
            );
            assert!(
                !settings.names_as_test(&RepoPath::new("check_x/b.py")),
                "{text}"
            );
        }
    }

    #[test]
    fn the_folder_of_the_packages_is_read_as_each_build_tool_spells_it() {
        let manifests = [
            (
                "pyproject.toml",
                "[tool.setuptools.packages.find]\nwhere = ['code']",
            ),
            (
                "pyproject.toml",
                "[tool.setuptools]\npackage-dir = { '' = 'code' }",
            ),
            (
                "pyproject.toml",
                "[tool.poetry]\npackages = [{ include = 'a', from = 'code' }]",
            ),
            ("pyproject.toml", "[tool.maturin]\npython-source = 'code'"),
            (
                "pyproject.toml",
                "[tool.uv.build-backend]\nmodule-root = 'code'",
            ),
            ("setup.cfg", "[options]\npackage_dir =\n    = code\n"),
            ("setup.cfg", "[options.packages.find]\nwhere = code\n"),
            ("setup.py", "setup(package_dir={'': 'code'})"),
            ("setup.py", "setup(packages=find_packages(where=\"code\"))"),
        ];
        for (manifest, text) in manifests {
            let folders = settings(manifest, text).package_folders;
            assert_eq!(folders, [RepoPath::new("code")], "{text}");
        }
    }

    #[test]
    fn annotations_are_deferred_only_if_every_allowed_version_defers_them() {
        for (versions, defers) in [
            (">=3.14", true),
            ("~= 3.20", true),
            (">=3.9", false),
            ("<3.15", false),
        ] {
            let text = format!("[project]\nrequires-python = '{versions}'");
            assert_eq!(
                settings("pyproject.toml", &text).defers_annotations,
                defers,
                "{versions}"
            );
        }
    }
}
