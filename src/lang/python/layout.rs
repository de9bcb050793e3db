//! How Python projects are laid out.

use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::{ID, Python, syntax};
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{
    CheckoutNeeds, FileRole, Layout, Presence, Project, SupportUsers, is_side_folder,
    is_test_folder_name,
};
use crate::syntax::LineRange;

const MANIFESTS: &[&str] = &[
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "pytest.ini",
    "tox.ini",
    "manage.py",
];
const TASK_SCRIPTS: &[&str] = &[
    "bench.py",
    "benchmark.py",
    "runtests.py",
    "setup.py",
    "noxfile.py",
    "fabfile.py",
    "dodo.py",
    "manage.py",
    "hatch_build.py",
    "pdm_build.py",
    "versioneer.py",
];
/// At the top of a project these hold chores, unless they are packages.
const TASK_FOLDERS: &[&str] = &["ci", "scripts", "tasks", "tools"];
const SOURCE_FOLDERS: &[&str] = &["src", "lib", "python", "source"];

/// What a project's own configuration says.
struct RootSettings {
    /// pytest's `python_files`.
    test_files: Vec<globset::GlobMatcher>,
    defers_annotations: bool,
    /// Folders that the manifest names as holding the packages.
    package_folders: Vec<RepoPath>,
}

impl Layout for Python {
    fn is_source(&self, path: &RepoPath) -> bool {
        path.extension() == "py"
    }

    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        if !self.is_source(path) {
            return Ok(None);
        }
        role(project, path).map(Some)
    }

    /// A package may need files that its build makes, such as `_version.py` or an extension module.
    fn checkout_needs(&self, project: &Project, files: &[RepoPath]) -> Result<CheckoutNeeds> {
        let mut packages: Vec<RepoPath> = files
            .iter()
            .flat_map(|file| packages_near(project, file))
            .collect();
        packages.sort();
        packages.dedup();
        let mut carried = project.repo.ignored_files(&packages)?;
        carried.retain(|path| path.extension() != "pyc" && path.parent().name() != "__pycache__");
        let caveat = carried
            .iter()
            .find(|path| path.extension() == "so")
            .map(|path| {
                format!(
                    "{path} was taken as it is from the working tree; if another commit built it, \
                 build it with `setup`"
                )
            });
        Ok(CheckoutNeeds {
            slot_name: "py",
            carried,
            caveat,
            levels_outside: 0,
        })
    }

    /// A Python test folder has no mark of its own, so any that no other language has may be one.
    fn adopts_test_folder(&self, _project: &Project, _folder: &RepoPath) -> bool {
        true
    }

    fn is_package(&self, project: &Project, folder: &RepoPath) -> bool {
        is_package(project, folder)
    }

    fn is_named_as_test(&self, path: &RepoPath) -> bool {
        is_named_as_test(path)
    }

    fn is_litter(&self, path: &RepoPath) -> bool {
        path.folders().any(|folder| folder.name() == "__pycache__")
    }

    fn dotted_name(&self, module: &RepoPath) -> Option<String> {
        Some(module.to_string().strip_suffix(".py")?.replace('/', "."))
    }

    fn package_name(&self, project: &Project, path: &RepoPath) -> Result<Option<String>> {
        let root = root_of(project, path);
        Ok(if root.is_root() {
            None
        } else {
            Some(format!("{root}/"))
        })
    }

    fn users_of(&self, project: &Project, support: &RepoPath) -> Result<SupportUsers> {
        Ok(SupportUsers {
            home: root_of(project, support),
            known: users_of(project, support)?,
        })
    }

    fn sample_files(&self, project: &Project) -> Vec<RepoPath> {
        let packages = packages_near(project, &RepoPath::default());
        let mut files: Vec<RepoPath> = packages
            .iter()
            .map(|package| package.join("__init__.py"))
            .collect();
        files.retain(|file| {
            project
                .role(file)
                .is_ok_and(|role| role == FileRole::Production(ID))
        });
        files
    }

    fn presence(&self, project: &Project, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        let bound = syntax::platform_bound(&*project.source(path)?, lines);
        Ok(bound.map_or(Presence::Certain, Presence::IfReached))
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// The folder that tests are run from: the nearest with a manifest.
pub fn root_of(project: &Project, path: &RepoPath) -> RepoPath {
    let has_manifest = |folder: &RepoPath| {
        MANIFESTS
            .iter()
            .any(|name| project.tree.has(&folder.join(name)))
    };
    path.folders()
        .find(|folder| has_manifest(folder) && !is_package(project, folder))
        .unwrap_or_default()
}

fn is_package(project: &Project, folder: &RepoPath) -> bool {
    !folder.is_root() && project.tree.has(&folder.join("__init__.py"))
}

fn settings(project: &Project, path: &RepoPath) -> Result<Arc<RootSettings>> {
    static FILES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^python_files\s*=[ \t]*(\[[^\]]*\]|.*(\n[ \t]+\S.*)*)"));
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^requires-python\s*=\s*["'][>~=]=\s*3\.(1[4-9]|[2-9]\d)"#));
    static FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)(?:\b(?:where|from|python-source|module-root)\s*=|["']{2}\s*[:=]|^\s+=)[ \t\["']*([\w/-]+)"#,
        )
    });
    let root = root_of(project, path);
    project.remember(&root, || {
        let text = MANIFESTS
            .iter()
            .map(|name| project.text(&root.join(name)))
            .collect::<Result<Vec<_>>>()?
            .join(&b'\n');
        let written = FILES
            .captures(&text)
            .map(|found| found[1].to_str_lossy().into_owned())
            .unwrap_or_default();
        let globs = written
            .split(|letter: char| letter.is_whitespace() || "[],\"'".contains(letter))
            .filter(|glob| glob.ends_with(".py"));
        let compile = |glob| {
            globset::GlobBuilder::new(&format!("**/{glob}"))
                .literal_separator(true)
                .build()
                .ok()
        };
        Ok(Arc::new(RootSettings {
            test_files: globs
                .filter_map(compile)
                .map(|glob| glob.compile_matcher())
                .collect(),
            defers_annotations: VERSION.is_match(&text),
            package_folders: FOLDER
                .captures_iter(&text)
                .filter_map(|found| root.resolve(&found[1]))
                .collect(),
        }))
    })
}

pub fn defers_annotations(project: &Project, path: &RepoPath) -> Result<bool> {
    Ok(settings(project, path)?.defers_annotations)
}

fn is_named_as_test(path: &RepoPath) -> bool {
    let stem = path.stem();
    path.extension() == "py"
        && (stem.starts_with("test_")
            || stem.ends_with("_test")
            || matches!(&*stem, "tests" | "test"))
}

/// Whether a Python file is a test module or test support.
pub fn is_test_code(project: &Project, path: &RepoPath) -> Result<bool> {
    Ok(project.test_folder(path)?.is_some() || role(project, path)?.is_test_code())
}

fn role(project: &Project, path: &RepoPath) -> Result<FileRole> {
    static DEFINES_TESTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)(?-u)def\s+(test|load_tests)|^class\s+\w*(Test|\(.*Test)|^[Tt]est\w*\s*=|import \*|^scenarios\(",
        )
    });
    let root = root_of(project, path);
    let in_test_folder = project.test_folder(path)?.is_some();
    let is_in_side_project = root
        .upwards()
        .any(|folder| is_side_folder(&folder.name()) || folder.name() == "fixtures");
    let parts = path.parts_below(&root);
    // A project's only package is the product, whatever it is called.
    let is_aside =
        |top: &String| is_side_folder(top) && packages_near(project, path) != [root.join(top)];
    if !in_test_folder && (is_in_side_project || parts.len() > 1 && is_aside(&parts[0])) {
        return Ok(FileRole::Other);
    }
    let is_configured = || {
        Ok(settings(project, path)?
            .test_files
            .iter()
            .any(|glob| glob.is_match(path.as_path())))
    };
    let is_data = is_in_side_project && project.test_folder(&root.join(""))?.is_some();
    if !is_data && (is_named_as_test(path) || is_configured()?) {
        project.check_size(path)?;
        let text = project.text(path)?;
        // Beside production code, `ab_test.py` with its `class ABTest` may be a feature.
        let is_doubtful =
            !in_test_folder && path.stem().ends_with("_test") && !text.contains_str("def test");
        if DEFINES_TESTS.is_match(&text) && !is_doubtful {
            return Ok(FileRole::TestModule(ID));
        }
    }
    let is_chore = match &parts[..] {
        [name] => {
            TASK_SCRIPTS.contains(&&**name)
                || name == "tasks.py" && project.text(path)?.contains_str("invoke")
        }
        [top, ..] => TASK_FOLDERS.contains(&&**top) && !is_package(project, &root.join(top)),
        [] => false,
    };
    Ok(match () {
        () if in_test_folder || path.name() == "conftest.py" => FileRole::TestSupport(ID),
        () if is_chore => FileRole::Other,
        () => FileRole::Production(ID),
    })
}

/// The test modules that load this Python file. Empty where that is not known.
fn users_of(project: &Project, support: &RepoPath) -> Result<Vec<RepoPath>> {
    match &*support.name() {
        "conftest.py" | "__init__.py" => project.test_modules(ID, &support.parent()),
        _ if support.extension() == "py" => {
            let modules = project.test_modules(ID, &root_of(project, support))?;
            project.mentioning(
                &modules,
                &format!(
                    r"(?m)^\s*(from|import)\s.*\b{}\b",
                    regex::escape(&support.stem())
                ),
            )
        }
        _ => Ok(Vec::new()),
    }
}

/// The folders to put on the import path so that this file's project is imported from the checkout.
pub fn import_roots(project: &Project, path: &RepoPath) -> Result<Vec<RepoPath>> {
    let root = root_of(project, path);
    let named = SOURCE_FOLDERS
        .iter()
        .map(|name| root.join(name))
        .chain(settings(project, path)?.package_folders.clone());
    let above = path
        .folders()
        .filter(|folder| SOURCE_FOLDERS.contains(&&*folder.name()) && folder.is_within(&root));
    let holds_packages = |folder: &RepoPath| {
        !folder.upwards().any(|outer| is_package(project, &outer))
            && project
                .tree
                .below(folder)
                .any(|file| file.extension() == "py")
    };
    Ok(above
        .chain(named)
        .filter(holds_packages)
        .chain([root.clone()])
        .collect())
}

/// The name that this file is imported by.
pub fn module_name(project: &Project, path: &RepoPath) -> Result<String> {
    let top = path
        .folders()
        .take_while(|folder| is_package(project, folder))
        .last()
        .map(|package| package.parent());
    let roots = import_roots(project, path)?;
    let root = roots
        .into_iter()
        .find(|root| path.is_within(root) && top.as_ref().is_none_or(|top| top.is_within(root)));
    let dotted = path.parts_below(&root.unwrap_or_default()).join(".");
    Ok(dotted
        .trim_end_matches(".py")
        .trim_end_matches(".__init__")
        .to_owned())
}

/// The top-level packages that this file's project offers.
fn packages_near(project: &Project, path: &RepoPath) -> Vec<RepoPath> {
    let root = root_of(project, path);
    let marked = project
        .tree
        .below(&root)
        .filter(|file| file.bytes().ends_with(b"/__init__.py"))
        .map(RepoPath::parent);
    let is_top = |package: &RepoPath| {
        package.parts_below(&root).len() <= 3 && !is_package(project, &package.parent())
    };
    marked
        .filter(|package| is_top(package) && !is_test_folder_name(&package.name()))
        .collect()
}
