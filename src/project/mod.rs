//! What a tree holds: each file's role, and which tests go with which files.

mod manifest;
mod named_test;
pub mod python;
pub mod rust;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bstr::ByteSlice;
use parking_lot::Mutex;

pub use manifest::{Package, Target, TargetKind};
pub use named_test::NamedTest;

use crate::error::{Error, ErrorKind, Result};
use crate::git::{Id, Repo, Tree};
use crate::path::RepoPath;
use crate::settings::FileScope;
use crate::syntax::{Language, LineRange, Source, Splice};

const LARGEST_SOURCE: u64 = 16 << 20;

/// Source that no runner is built in for.
const OTHER_SOURCE: &[&str] = &[
    "c", "cc", "cjs", "clj", "cpp", "cs", "cu", "cxx", "dart", "erl", "ex", "f90", "fs", "go", "h",
    "hpp", "hs", "java", "jl", "js", "jsx", "kt", "lua", "m", "mjs", "ml", "mm", "mts", "nim",
    "php", "pl", "pxd", "pyx", "r", "rb", "rs", "scala", "svelte", "swift", "ts", "tsx", "vue",
    "zig",
];

/// Folders whose code is never the product.
const SIDE_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "demo",
    "demos",
    "doc",
    "docs",
    "example",
    "examples",
    "fuzz",
];

/// The files that one runner builds and tests together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LanguageId {
    Python,
    Rust,
    /// The `[[suite]]` at this place in the settings.
    Suite(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// It may hold test code too, as Rust files do.
    Production(LanguageId),
    TestModule(LanguageId),
    TestSupport(LanguageId),
    /// Source that no runner here knows.
    Unknown,
    Other,
}

impl FileRole {
    pub fn is_test_code(self) -> bool {
        matches!(self, Self::TestModule(_) | Self::TestSupport(_))
    }

    pub fn family(self) -> Option<LanguageId> {
        match self {
            Self::Production(family) | Self::TestModule(family) | Self::TestSupport(family) => {
                Some(family)
            }
            Self::Unknown | Self::Other => None,
        }
    }
}

/// How to learn whether some lines are part of the program on this machine.
pub enum Presence {
    Certain,
    /// They are, exactly if these edits break the build.
    IfBuildBreaks(Vec<Splice>),
    /// They are, exactly if a test runs one of these lines.
    IfReached(Vec<usize>),
}

pub struct Project {
    pub repo: Arc<Repo>,
    pub tree: Tree,
    pub scope: Arc<FileScope>,
    sources: Memo<Arc<Source>>,
    packages: Memo<Option<Arc<Package>>>,
    python_settings: Memo<Arc<python::RootSettings>>,
    test_folders: Memo<bool>,
}

struct Memo<T>(Mutex<HashMap<RepoPath, T>>);

impl<T: Clone> Memo<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, path: &RepoPath, make: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(known) = self.0.lock().get(path) {
            return Ok(known.clone());
        }
        let made = make()?;
        Ok(self.0.lock().entry(path.clone()).or_insert(made).clone())
    }
}

impl Project {
    pub fn open(repo: &Arc<Repo>, tree: Id, scope: &Arc<FileScope>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            repo: repo.clone(),
            tree: repo.tree(tree)?,
            scope: scope.clone(),
            sources: Memo::new(),
            packages: Memo::new(),
            python_settings: Memo::new(),
            test_folders: Memo::new(),
        }))
    }

    /// Empty where the tree has no such file.
    pub fn text(&self, path: &RepoPath) -> Result<Vec<u8>> {
        self.tree
            .get(path)
            .filter(|entry| entry.is_file())
            .map_or(Ok(Vec::new()), |entry| self.repo.blob(entry.id))
    }

    /// Refuses a source file that is too large to parse.
    pub fn check_size(&self, path: &RepoPath) -> Result<()> {
        let size = self
            .tree
            .get(path)
            .filter(|entry| entry.is_file())
            .map(|entry| self.repo.blob_size(entry.id));
        if size.transpose()?.is_some_and(|size| size > LARGEST_SOURCE) {
            let message =
                format!("{path} is larger than 16 MiB, the fixed limit for a changed source file");
            return Err(Error::new(
                ErrorKind::LimitExceeded,
                message,
                "if a tool writes it, list it under `exclude`",
            ));
        }
        Ok(())
    }

    pub fn source(&self, path: &RepoPath) -> Result<Arc<Source>> {
        self.sources.get(path, || {
            self.check_size(path)?;
            let language = match self.scope.suite_of(path) {
                Some(_) => Language::Unknown,
                None => Language::of(path),
            };
            let is_lazy = language == Language::Python && python::defers_annotations(self, path)?;
            Ok(Arc::new(
                Source::parse(language, self.text(path)?).with_lazy_annotations(is_lazy),
            ))
        })
    }

    pub fn role(&self, path: &RepoPath) -> Result<FileRole> {
        if self.scope.excluded.matches(path) {
            return Ok(FileRole::Other);
        }
        if let Some((index, is_test)) = self.scope.suite_of(path) {
            let family = LanguageId::Suite(index);
            return Ok(if is_test {
                FileRole::TestModule(family)
            } else {
                FileRole::Production(family)
            });
        }
        if Language::of(path) == Language::Python {
            return python::role(self, path);
        }
        if let Some(role) = rust::role(self, path)? {
            return Ok(role);
        }
        if let Some(folder) = python::test_folder(self, path)? {
            let holds_tests = |suite: &crate::settings::SuiteFiles| {
                self.tree
                    .below(&folder)
                    .any(|file| suite.tests.matches(file))
            };
            let suite = self
                .scope
                .suites
                .iter()
                .position(holds_tests)
                .map(LanguageId::Suite);
            return Ok(FileRole::TestSupport(suite.unwrap_or(LanguageId::Python)));
        }
        let is_aside = path.folders().any(|folder| is_side_folder(&folder.name()));
        let is_shipped = || {
            path.folders()
                .any(|folder| folder.name() == "src" || python::is_package(self, &folder))
        };
        let is_source = OTHER_SOURCE.contains(&&*path.extension().to_lowercase())
            || matches!(path.extension(), "sh" | "sql") && is_shipped();
        Ok(if is_source && !is_aside {
            FileRole::Unknown
        } else {
            FileRole::Other
        })
    }

    /// Every file of this family, below `folder`, that holds tests.
    pub fn test_modules(&self, family: LanguageId, folder: &RepoPath) -> Result<Vec<RepoPath>> {
        let mut found = Vec::new();
        for path in self.tree.below(folder) {
            let holds_tests = match (family, Language::of(path)) {
                (LanguageId::Rust, Language::Rust) => rust::holds_tests(self, path)?,
                (LanguageId::Python, Language::Python) | (LanguageId::Suite(_), _) => {
                    self.role(path)? == FileRole::TestModule(family)
                }
                _ => false,
            };
            found.extend(holds_tests.then(|| path.clone()));
        }
        Ok(found)
    }

    /// What the package or project that holds this file is called.
    pub fn package_name(&self, family: LanguageId, path: &RepoPath) -> Result<String> {
        let package = if family == LanguageId::Rust {
            rust::package_of(self, path)?
        } else {
            None
        };
        let folder = Some(python::root_of(self, path))
            .filter(|root| family == LanguageId::Python && !root.is_root());
        Ok(package
            .map(|package| package.name.clone())
            .or(folder.map(|root| format!("{root}/")))
            .unwrap_or_else(|| "the repository's root".to_owned()))
    }

    /// A production file from each of a family's top-level packages, by which to see what copy the tests import.
    pub fn samples(&self, family: LanguageId) -> Result<Vec<RepoPath>> {
        let mut files: Vec<RepoPath> = python::packages_near(self, &RepoPath::default())
            .iter()
            .map(|package| package.join("__init__.py"))
            .collect();
        files.retain(|file| {
            self.role(file)
                .is_ok_and(|role| role == FileRole::Production(family))
        });
        Ok(files)
    }

    /// The production files of this family whose documentation holds tests.
    pub fn documented_files(&self, family: LanguageId) -> Result<BTreeSet<RepoPath>> {
        let mut found = BTreeSet::new();
        for (path, _) in self
            .tree
            .iter()
            .filter(|(path, _)| family == LanguageId::Rust && Language::of(path) == Language::Rust)
        {
            if self.role(path)? == FileRole::Production(family)
                && self.text(path)?.contains_str("```")
                && !self.source(path)?.doctest_texts().is_empty()
            {
                found.insert(path.clone());
            }
        }
        Ok(found)
    }

    /// The test modules that use this piece of test support or, failing that, those of its test folder.
    pub fn users_of(&self, family: LanguageId, support: &RepoPath) -> Result<Vec<RepoPath>> {
        let (home, known) = match family {
            LanguageId::Python => (
                python::root_of(self, support),
                python::users_of(self, support)?,
            ),
            LanguageId::Rust => rust::users_of(self, support)?,
            LanguageId::Suite(_) => (RepoPath::default(), Vec::new()),
        };
        if !known.is_empty() {
            return Ok(known);
        }
        let modules = self.test_modules(family, &home)?;
        let folder = support.parent();
        let folder_name =
            Some(folder.name()).filter(|name| folder != home && !python::is_test_folder_name(name));
        for word in [Some(support.name()), Some(support.stem()), folder_name]
            .into_iter()
            .flatten()
        {
            let users =
                self.mentioning(&modules, &format!(r#"["'/]{}["'/.]"#, regex::escape(&word)))?;
            if !users.is_empty() {
                return Ok(users);
            }
        }
        let within = |folder: RepoPath| {
            modules
                .iter()
                .filter(|module| module.is_within(&folder))
                .cloned()
                .collect::<Vec<_>>()
        };
        Ok(support
            .folders()
            .take_while(|folder| *folder != home)
            .map(within)
            .find(|found| !found.is_empty())
            .unwrap_or_default())
    }

    fn mentioning(&self, files: &[RepoPath], pattern: &str) -> Result<Vec<RepoPath>> {
        let pattern = regex::bytes::Regex::new(pattern).map_err(Error::internal)?;
        let mut found = Vec::new();
        for file in files {
            found.extend(pattern.is_match(&self.text(file)?).then(|| file.clone()));
        }
        Ok(found)
    }

    pub fn presence(&self, path: &RepoPath, lines: &LineRange) -> Result<Presence> {
        let source = self.source(path)?;
        Ok(match source.language {
            Language::Python => crate::syntax::python::platform_bound(&source, lines)
                .map_or(Presence::Certain, Presence::IfReached),
            Language::Rust if rust::is_conditional(self, path, lines)? => {
                Presence::IfBuildBreaks(crate::syntax::rust::build_probes(&source, lines))
            }
            _ => Presence::Certain,
        })
    }

    /// The git-ignored files of the user's working tree that a checkout needs to test these files.
    pub fn carried_files(&self, family: LanguageId, files: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let mut places: Vec<RepoPath> = match family {
            LanguageId::Python => files
                .iter()
                .flat_map(|file| python::packages_near(self, file))
                .collect(),
            LanguageId::Rust => files
                .iter()
                .flat_map(RepoPath::folders)
                .map(|folder| folder.join("Cargo.lock"))
                .collect(),
            LanguageId::Suite(_) => Vec::new(),
        };
        places.sort();
        places.dedup();
        let is_bytecode =
            |path: &RepoPath| path.extension() == "pyc" || path.parent().name() == "__pycache__";
        Ok(self
            .repo
            .ignored_files(&places)?
            .into_iter()
            .filter(|path| !is_bytecode(path))
            .collect())
    }
}

fn is_side_folder(name: &str) -> bool {
    SIDE_FOLDERS.contains(&&*name.to_lowercase()) || name.starts_with('.')
}
