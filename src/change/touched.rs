//! Finds the commit's tests, which are those that a change adds or edits.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use crate::error::Result;
use crate::git::FileChange;
use crate::observation::{Observation, Status, TestResult};
use crate::path::RepoPath;
use crate::project::{FileRole, Language, LanguageId, Project};
use crate::syntax::{Normalization, Source, TestFunction};
use crate::test_id::{TestId, TestKind};

/// The commit's tests of one language.
#[derive(Clone)]
pub struct TouchedTests {
    language: Arc<dyn Language>,
    pub modules: BTreeSet<RepoPath>,
    /// These are the modules whose documentation examples count too.
    pub with_doctests: BTreeSet<RepoPath>,
    /// These are the test functions that are new or different, each with its module.
    pub edited: Vec<(RepoPath, TestFunction)>,
    /// Whether any test code is new, and not only removed.
    pub adds_code: bool,
    /// This has the new lines of each module that has no grammar, and so no known functions.
    new_lines: BTreeMap<RepoPath, Vec<u8>>,
}

/// Returns the commit's tests, for each language that has any.
pub fn touched_tests(
    old: &Project,
    new: &Project,
    changes: &[FileChange],
) -> Result<BTreeMap<LanguageId, TouchedTests>> {
    let mut by_language = BTreeMap::new();
    for change in changes {
        let Some((path, entry)) = &change.new else {
            continue;
        };
        let (old_path, has_same_content) = match &change.old {
            Some((old_path, old_entry)) => (old_path, old_entry.id == entry.id),
            None => (path, false),
        };
        if has_same_content || new.repo.blob_size(entry.id)? == 0 {
            continue;
        }

        for language in new.languages.iter().map(Language::id) {
            let doctests = new.doctests(language, path)?;
            if !doctests.texts.is_empty()
                && !doctests
                    .texts
                    .is_subset(&old.doctests(language, old_path)?.texts)
            {
                by_language
                    .entry(language)
                    .or_insert_with(|| TouchedTests::new(new.language(language)))
                    .add_doctests(doctests.modules);
            }
        }

        let role = new.role(path)?;
        let Some(language) = role.language() else {
            continue;
        };
        let tests = by_language
            .entry(language)
            .or_insert_with(|| TouchedTests::new(new.language(language)));
        if matches!(role, FileRole::TestSupport(_)) {
            tests.modules.extend(new.users_of(language, path)?);
            tests.adds_code = true;
        } else {
            tests.add_if_touched(path, role, &*old.source(old_path)?, &*new.source(path)?);
        }
    }
    by_language.retain(|_, tests| !tests.modules.is_empty());
    Ok(by_language)
}

impl TouchedTests {
    /// Returns a set that holds no test yet.
    pub fn new(language: &Arc<dyn Language>) -> Self {
        Self {
            language: language.clone(),
            modules: BTreeSet::new(),
            with_doctests: BTreeSet::new(),
            edited: Vec::new(),
            adds_code: false,
            new_lines: BTreeMap::new(),
        }
    }

    /// Returns all of a language's tests, none of them as edited.
    pub(super) fn whole_suite(project: &Project, language: LanguageId) -> Result<Self> {
        let mut tests = Self::new(project.language(language));
        tests.with_doctests = project.documented_files(language)?;
        tests.modules = tests.with_doctests.clone();
        tests.modules.extend(project.all_test_modules(language)?);
        Ok(tests)
    }

    /// Adds the modules that run a new example.
    fn add_doctests(&mut self, modules: Vec<RepoPath>) {
        self.modules.extend(modules.clone());
        self.with_doctests.extend(modules);
        self.adds_code = true;
    }

    /// Adds this file as a module if its test code changed.
    fn add_if_touched(&mut self, path: &RepoPath, role: FileRole, old: &Source, new: &Source) {
        let (old_code, new_code) = if role.is_test_code() {
            (old.text().to_vec(), new.text().to_vec())
        } else {
            (old.test_text(), new.test_text())
        };
        let old_lines = filled_lines(&old_code);
        let new_lines = filled_lines(&new_code);
        let has_changed_tests = old_lines != new_lines
            && (role.is_test_code() || new.dialect.may_define_tests(&new_code));
        if !has_changed_tests {
            return;
        }

        self.modules.insert(path.clone());
        for test in edited_functions(old, new) {
            self.edited.push((path.clone(), test));
        }

        let known: HashSet<&[u8]> = old_lines.iter().copied().collect();
        let mut added = new_lines.clone();
        added.retain(|line| !known.contains(line));
        if new_lines.len() > old_lines.len() || !added.is_empty() {
            self.adds_code = true;
        }
        if !new.has_grammar() {
            self.new_lines.insert(path.clone(), added.join(&b'\n'));
        }
    }

    /// Whether the change added or edited this test.
    pub fn is_edited(&self, id: &TestId) -> bool {
        let mut edited = self.edited.iter();
        if edited.any(|(file, test)| self.is_run_of(id, file, test)) {
            return true;
        }
        if id.kind() == TestKind::Doctest && self.with_doctests.contains(&id.file) {
            return true;
        }
        let new_lines = self.new_lines.get(&id.file);
        new_lines.is_some_and(|lines| id.is_titled_in(lines))
    }

    fn is_run_of(&self, id: &TestId, file: &RepoPath, test: &TestFunction) -> bool {
        id.file == *file && id.is_run_of(self.language.path_in_runs(test))
    }

    /// Describes a test that the change added or edited, and that this run skipped whole.
    pub fn skipped_in(&self, run: &Observation) -> Option<String> {
        for (file, test) in &self.edited {
            if let Some(description) = self.describe_if_skipped(run, file, test) {
                return Some(description);
            }
        }
        // A module with no grammar has no functions to look for.
        let is_new_and_skipped = |result: &&TestResult| {
            result.status == Status::Skipped
                && self.new_lines.contains_key(&result.id.file)
                && self.is_edited(&result.id)
        };
        let skipped = run.tests.iter().find(is_new_and_skipped)?;
        Some(skipped.with_reason())
    }

    fn describe_if_skipped(
        &self,
        run: &Observation,
        file: &RepoPath,
        test: &TestFunction,
    ) -> Option<String> {
        let is_own = |result: &&TestResult| self.is_run_of(&result.id, file, test);
        let results: Vec<&TestResult> = run.tests.iter().filter(is_own).collect();
        if results.iter().any(|one| one.status != Status::Skipped) {
            return None;
        }
        if let Some(first) = results.first() {
            return Some(first.with_reason());
        }

        // The test has no result. That means a skip only if the runner says nothing of skipped
        // tests, or if it gave one result for the whole module.
        let is_whole_module =
            |result: &TestResult| result.id.file == *file && result.id.kind() == TestKind::Module;
        if self.language.about().omits_skipped_tests || run.tests.iter().any(is_whole_module) {
            let name = self.language.name_of_test(test.path.clone());
            return Some(TestId::new(file.clone(), name).to_string());
        }
        None
    }
}

/// Leaves out blank lines, which come and go with the production code around them.
fn filled_lines(code: &[u8]) -> Vec<&[u8]> {
    code.split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
        .filter(|line| !line.is_empty())
        .collect()
}

/// Returns the test functions whose code is new or different.
fn edited_functions(old: &Source, new: &Source) -> Vec<TestFunction> {
    let identity = |source: &Source, test: &TestFunction| {
        let words: Vec<u64> = source.words(&test.lines, Normalization::Typing).collect();
        (test.path.clone(), words)
    };
    let old_tests = old.test_functions();
    let known: HashSet<_> = old_tests.iter().map(|test| identity(old, test)).collect();
    let mut edited = new.test_functions();
    edited.retain(|test| !known.contains(&identity(new, test)));
    edited
}
