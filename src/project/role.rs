//! Says whether a file is production code, test code, or neither.

use super::{Language, LanguageId, Layout, Project};
use crate::error::Result;
use crate::path::RepoPath;

/// A file with one of these extensions is source code, though no language here may claim it.
const SOURCE_EXTENSIONS: &str = include_str!("source_extensions.txt");

/// A file with one of these extensions is source code only if it is shipped with the product.
const SCRIPT_EXTENSIONS: &str = include_str!("script_extensions.txt");

/// The code in these folders is not the product, unless the product imports it.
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

const TEST_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "testing",
    "testdata",
    "test_data",
    "__tests__",
    "__snapshots__",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// In some languages such a file holds test code too.
    Production(LanguageId),
    TestModule(LanguageId),
    TestSupport(LanguageId),
    /// The file is source code that no runner here knows.
    Unknown,
    Other,
}

impl FileRole {
    pub fn is_test_code(self) -> bool {
        matches!(self, Self::TestModule(_) | Self::TestSupport(_))
    }

    pub fn language(self) -> Option<LanguageId> {
        match self {
            Self::Production(id) | Self::TestModule(id) | Self::TestSupport(id) => Some(id),
            Self::Unknown | Self::Other => None,
        }
    }
}

/// Whether a folder that is named like a test folder is one.
#[derive(Clone, Copy)]
struct IsTestFolder(bool);

impl Project {
    /// Returns a file's role. Whatever production code imports is production, whatever its name.
    pub fn role(&self, path: &RepoPath) -> Result<FileRole> {
        let role = self.role_by_name(path)?;
        if matches!(role, FileRole::Production(_)) || self.is_excluded(path) {
            return Ok(role);
        }
        if let Some(language) = self.languages.of_source(path)
            && language.is_imported_by_product(self, path)?
        {
            return Ok(FileRole::Production(language.id()));
        }
        Ok(role)
    }

    /// Returns the role that a file has unless production code imports it. This is cheap enough to
    /// ask of every file of a tree.
    pub fn role_by_name(&self, path: &RepoPath) -> Result<FileRole> {
        if self.is_excluded(path) {
            return Ok(FileRole::Other);
        }
        for language in self.languages.iter() {
            if let Some(role) = language.role(self, path)? {
                return Ok(role);
            }
        }
        if let Some(folder) = self.test_folder(path)?
            && let Some(language) = self.adopter_of(&folder)?
        {
            return Ok(FileRole::TestSupport(language));
        }
        if !self.is_aside(path) && self.is_source_of_some_kind(path) {
            Ok(FileRole::Unknown)
        } else {
            Ok(FileRole::Other)
        }
    }

    /// Of the languages that would adopt a test folder, one that has source there comes first.
    fn adopter_of(&self, folder: &RepoPath) -> Result<Option<LanguageId>> {
        #[derive(Clone)]
        struct Adopter(Option<LanguageId>);

        let find = || {
            let willing = self
                .languages
                .iter()
                .filter(|one| one.adopts_test_folder(self, folder));
            let best =
                willing.min_by_key(|one| !self.tree.below(folder).any(|file| one.is_source(file)));
            Ok(Adopter(best.map(Language::id)))
        };
        Ok(self.remember(folder, find)?.0)
    }

    /// Returns the nearest folder above this file that holds a `manifest`.
    pub fn folder_with(&self, manifest: &str, path: &RepoPath) -> Option<RepoPath> {
        path.folders()
            .find(|folder| self.tree.has(&folder.join(manifest)))
    }

    /// Whether a `[[suite]]` claims any of this language's source in the project at `root`. The language
    /// then leaves that whole project alone, as the suite's tests would be out of its sight.
    pub fn is_left_to_a_suite(
        &self,
        language: &dyn Layout,
        manifest: &str,
        root: &RepoPath,
    ) -> Result<bool> {
        #[derive(Clone)]
        struct IsLeftToASuite(bool);

        let is_suite = |one: &&dyn Language| matches!(one.id(), LanguageId::Suite(_));
        let suites: Vec<_> = self.languages.iter().filter(is_suite).collect();
        let is_claimed = |file: &RepoPath| {
            language.is_source(file)
                && suites.iter().any(|suite| suite.is_source(file))
                && self.folder_with(manifest, file).as_ref() == Some(root)
        };
        let find = || Ok(IsLeftToASuite(self.tree.below(root).any(is_claimed)));
        Ok(!suites.is_empty() && self.remember(&root.join(manifest), find)?.0)
    }

    /// Whether some folder above this file has the name of one that is not the product's.
    pub fn is_aside(&self, path: &RepoPath) -> bool {
        path.folders().any(|folder| is_side_folder(&folder.name()))
    }

    /// Whether a change to this file, which the tree need not hold yet, could be a change to
    /// production or test code.
    pub fn counts_as_code(&self, path: &RepoPath) -> Result<bool> {
        let is_hidden = path.folders().any(|folder| folder.name().starts_with('.'));
        let is_litter = self
            .languages
            .iter()
            .any(|language| language.is_litter(path));
        Ok(!is_hidden && !is_litter && self.role(path)?.language().is_some())
    }

    /// Returns the outermost test folder above this path.
    pub fn test_folder(&self, path: &RepoPath) -> Result<Option<RepoPath>> {
        let mut outermost = None;
        for folder in path.folders() {
            if !is_test_folder_name(&folder.name()) {
                continue;
            }
            let IsTestFolder(is_test_folder) =
                self.remember(&folder, || Ok(IsTestFolder(self.is_test_folder(&folder))))?;
            if is_test_folder {
                outermost = Some(folder);
            }
        }
        Ok(outermost)
    }

    /// In a package, a folder such as `testing` may be part of what the package offers its users.
    /// There, a name that could mean either counts only if the folder holds test modules.
    fn is_test_folder(&self, folder: &RepoPath) -> bool {
        if !self.is_package(&folder.parent()) {
            return true;
        }
        let mut modules = self.tree.below(folder).filter(|file| {
            self.languages
                .iter()
                .any(|language| language.is_named_as_test(file))
        });
        match &*folder.name() {
            "test" | "testing" => modules.any(|module| module.parent() == *folder),
            name if name.ends_with("_tests") => modules.next().is_some(),
            _ => true,
        }
    }

    pub(super) fn is_package(&self, folder: &RepoPath) -> bool {
        self.languages
            .iter()
            .any(|language| language.is_package(self, folder))
    }

    fn is_source_of_some_kind(&self, path: &RepoPath) -> bool {
        if is_listed(SCRIPT_EXTENSIONS, path.extension()) {
            return path
                .folders()
                .any(|folder| folder.name() == "src" || self.is_package(&folder));
        }
        is_listed(SOURCE_EXTENSIONS, &path.extension().to_lowercase())
    }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Whether a folder of this name holds code that is not the product, such as examples.
pub fn is_side_folder(name: &str) -> bool {
    SIDE_FOLDERS.contains(&&*name.to_lowercase()) || name.starts_with('.')
}

pub fn is_test_folder_name(name: &str) -> bool {
    let name = name.to_lowercase();
    TEST_FOLDERS.contains(&&*name) || name.ends_with("_tests") || name.starts_with("tests_")
}
