//! What a language implements. The languages themselves, and their registry, are in `lang`.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{FileRole, Project};
use crate::error::Result;
use crate::path::RepoPath;
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::{Dialect, LineRange, Source, Splice, TestFunction};
use crate::test_id::TestName;
use crate::variation::TestVariation;

/// Names the files that one runner builds and tests together. Languages are graded in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LanguageId {
    /// This is a language that witness knows, by its name in lower case.
    BuiltIn(&'static str),
    /// This is the `[[suite]]` at this place in the settings.
    Suite(usize),
}

/// Writes a word that is safe in the name of a log file, whatever a suite is called.
impl fmt::Display for LanguageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => f.write_str(name),
            Self::Suite(index) => write!(f, "suite{index}"),
        }
    }
}

/// How a language's source is read, and how its tests are named and run.
pub trait Language: Layout {
    fn id(&self) -> LanguageId;

    fn about(&self) -> About<'_>;

    fn dialect(&self) -> &'static dyn Dialect;

    /// Parses a source file of this project, whose settings may change what the text means.
    fn parse(&self, _project: &Project, _path: &RepoPath, text: Vec<u8>) -> Result<Source> {
        Ok(Source::parse(self.dialect(), text))
    }

    /// Takes apart the name of a test, as this language's runner spells it.
    fn test_name(&self, spelled: &str) -> TestName;

    /// Does the same for a name that a user has given, which only its module may explain.
    fn test_name_in(&self, _module: &Source, spelled: &str) -> TestName {
        self.test_name(spelled)
    }

    /// Returns the name of the test function that has this path within its file.
    fn name_of_test(&self, path: Vec<String>) -> TestName {
        TestName::function(path)
    }

    /// Returns the part of a test function's path that the name of each of its runs holds.
    fn path_in_runs<'a>(&self, function: &'a TestFunction) -> &'a [String] {
        &function.path
    }

    /// Says how its tests are varied. Without that, a survivor is tried only on existing tests.
    fn variation(&self) -> Option<&'static dyn TestVariation> {
        None
    }

    /// Whether its runner can put a version under this name in a receipt.
    fn uses_tool(&self, name: &str) -> bool;

    /// Finds the tools that run these tests. Fails with `no-runner` if they are not here.
    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>>;
}

/// How a language's projects are laid out. The defaults suit one that has no such notion.
pub trait Layout: Send + Sync {
    /// Whether this file is written in the language, as far as its path tells.
    fn is_source(&self, path: &RepoPath) -> bool;

    /// Returns the role of a file that the language has a say in. The first language to answer
    /// decides.
    fn role(&self, project: &Project, path: &RepoPath) -> Result<Option<FileRole>>;

    /// Whether production code imports this file, to which [`role`](Self::role) gave another role.
    /// This may read all the production code, so it is not asked of every file of a tree.
    fn is_imported_by_product(&self, _project: &Project, _path: &RepoPath) -> Result<bool> {
        Ok(false)
    }

    /// Says what the language's build makes of a file that is not production code.
    fn use_of(&self, _project: &Project, _path: &RepoPath) -> Result<FileUse> {
        Ok(FileUse::Unknown)
    }

    /// Whether this folder holds one of the language's manifests.
    fn is_project_root(&self, _project: &Project, _folder: &RepoPath) -> bool {
        false
    }

    /// Whether only the language's tools read this file, as they do a manifest.
    fn is_for_tools(&self, _path: &RepoPath) -> bool {
        false
    }

    /// Says what a checkout needs, besides the tree, to test these files.
    fn checkout_needs(&self, project: &Project, files: &[RepoPath]) -> Result<CheckoutNeeds>;

    /// Whether the files of this test folder that no language has a role for are test support of
    /// this one.
    fn adopts_test_folder(&self, _project: &Project, _folder: &RepoPath) -> bool {
        false
    }

    /// Whether this folder is shipped to users with all that it holds.
    fn is_package(&self, _project: &Project, _folder: &RepoPath) -> bool {
        false
    }

    /// Whether the name of this file alone says that it is a test module.
    fn is_named_as_test(&self, _path: &RepoPath) -> bool {
        false
    }

    /// Whether the language's own tools leave this file behind when they run.
    fn is_litter(&self, _path: &RepoPath) -> bool {
        false
    }

    /// Whether this production file holds test functions too.
    fn holds_inline_tests(&self, _project: &Project, _path: &RepoPath) -> Result<bool> {
        Ok(false)
    }

    /// Returns the examples in this file that the project's test command runs. The file may be
    /// source code or a document, such as a README.
    fn doctests(&self, _project: &Project, _path: &RepoPath) -> Result<Doctests> {
        Ok(Doctests::default())
    }

    /// Returns the modules that the runner puts before the name of each test in this file.
    fn module_path(&self, _project: &Project, _file: &RepoPath) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Returns the dotted name of a test module, where the language's tools know it by one.
    fn dotted_name(&self, _module: &RepoPath) -> Option<String> {
        None
    }

    /// Returns the name of the package or project that holds this file, if it has one.
    fn package_name(&self, _project: &Project, _path: &RepoPath) -> Result<Option<String>> {
        Ok(None)
    }

    /// Finds the test modules that are known to use this piece of test support.
    fn users_of(&self, _project: &Project, _support: &RepoPath) -> Result<SupportUsers> {
        Ok(SupportUsers::default())
    }

    /// Returns a production file from each top-level package, by which `witness doctor` sees what
    /// copy of the code the tests load.
    fn sample_files(&self, _project: &Project) -> Vec<RepoPath> {
        Vec::new()
    }

    /// Whether other files show that an edit of this one matters, though the file alone makes it look
    /// harmless. An import may be there for its effect, say. `parent` is the file before the change.
    fn matters_elsewhere(
        &self,
        _project: &Project,
        _path: &RepoPath,
        _edited: &Source,
        _parent: &Source,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Says how to learn whether these lines are part of the program on this machine.
    fn presence(
        &self,
        _project: &Project,
        _path: &RepoPath,
        _lines: &LineRange,
    ) -> Result<Presence> {
        Ok(Presence::Certain)
    }
}

/// The fixed facts of a language.
#[derive(Clone, Copy, Debug, Default)]
pub struct About<'a> {
    /// Messages call the language this.
    pub name: &'a str,
    /// This opens a comment that runs to the end of its line.
    pub line_comment: Option<&'static str>,
    /// Hints show this as an example of `<file>::<name>`.
    pub example_test_id: Option<&'static str>,
    /// This says, for `witness doctor`, what `--engine auto` does for the language.
    pub fast_engine: Option<&'static str>,
    /// The runner keeps this folder in the cache for all repositories.
    pub shared_cache_folder: Option<&'static str>,
    /// Whether a production file may hold tests.
    pub allows_inline_tests: bool,
    /// Whether a test that is switched off is missing from a run, and not reported as skipped.
    pub omits_skipped_tests: bool,
}

/// What a language's build makes of a file that is not production code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    /// The build names it, so it is part of the product wherever it lies.
    BuiltFrom,
    /// It lies among the product's own files.
    Shipped,
    /// It is known to serve only tests or documentation.
    OnlyBesideProduct,
    Unknown,
}

/// What a checkout needs besides the files of the tree.
#[derive(Clone, Debug, Default)]
pub struct CheckoutNeeds {
    /// This goes in the name of the checkout's folder. It is short, since the path of a Unix
    /// socket that a test makes below that folder has a low limit.
    pub slot_name: &'static str,
    /// These git-ignored files are copied from the user's working tree.
    pub carried: Vec<RepoPath>,
    /// The receipt's reader should know this about the carried files.
    pub caveat: Option<String>,
    /// The manifests reach this many folders above the repository's root.
    pub levels_outside: usize,
}

/// The examples in one file that are run as tests.
#[derive(Clone, Debug, Default)]
pub struct Doctests {
    /// This is the text of each, with its lines trimmed.
    pub texts: BTreeSet<Vec<u8>>,
    /// The runner is asked for these test modules to run them.
    pub modules: Vec<RepoPath>,
}

/// The test modules that use a piece of test support.
#[derive(Clone, Debug, Default)]
pub struct SupportUsers {
    /// This is the top of the package or project, beyond which no user is looked for.
    pub home: RepoPath,
    /// This is empty where the language cannot tell.
    pub known: Vec<RepoPath>,
}

/// How to learn whether some lines are part of the program on this machine.
pub enum Presence {
    Certain,
    /// The lines are part of it exactly if these edits break the build.
    IfBuildBreaks(Vec<Splice>),
    /// The lines are part of it exactly if a test runs one of these lines.
    IfReached(Vec<usize>),
}

/// The languages of one run of witness, in the order in which they are asked to claim a file.
pub struct Languages(Vec<Arc<dyn Language>>);

impl Languages {
    pub fn new(languages: Vec<Arc<dyn Language>>) -> Self {
        Self(languages)
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Language> {
        self.0.iter().map(Arc::as_ref)
    }

    /// Returns all the languages in the order in which they are graded and shown.
    pub fn sorted(&self) -> Vec<&dyn Language> {
        let mut languages: Vec<_> = self.iter().collect();
        languages.sort_by_key(|language| language.id());
        languages
    }

    pub fn get(&self, id: LanguageId) -> &Arc<dyn Language> {
        let found = self.0.iter().find(|language| language.id() == id);
        found.expect("every id comes from one of these languages")
    }

    /// Returns the language that this file is written in, as far as its path tells.
    pub fn of_source(&self, path: &RepoPath) -> Option<&dyn Language> {
        self.iter().find(|language| language.is_source(path))
    }
}
