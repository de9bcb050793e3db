//! Reads the few settings that witness needs from a Python project's manifests.
//!
//! `pyproject.toml` is parsed. The others are searched with patterns, since `setup.py` is a program,
//! and the INI files are in Python's own dialect, which INI libraries misread.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::Regex;

use super::lists::FILE_NAMES;
use super::packages::root_of;
use super::pyproject::Pyproject;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;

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
    defers_annotations: bool,
    /// These folders are said to hold the packages.
    pub package_folders: Vec<RepoPath>,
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
    let mut folders = pyproject.package_folders();

    let manifests = FILE_NAMES.manifests.iter();
    for name in manifests.filter(|name| *name != Pyproject::FILE) {
        let bytes = project.text(&root.join(name))?;
        let text = bytes.to_str_lossy();
        folders.extend(
            PACKAGE_FOLDER
                .captures_iter(&text)
                .map(|found| found[1].to_owned()),
        );
    }

    Ok(ManifestSettings {
        defers_annotations: FROM_3_14.is_match(pyproject.requires_python().unwrap_or_default()),
        package_folders: folders
            .iter()
            .filter_map(|name| root.resolve(name))
            .collect(),
    })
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
