//! The tests that a change adds or edits.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use crate::error::Result;
use crate::git::FileChange;
use crate::observation::{Observation, Status, TestResult};
use crate::path::RepoPath;
use crate::project::{FileRole, Language, LanguageId, Project};
use crate::syntax::{Source, TestFunction};
use crate::test_id::TestId;
use crate::test_id::TestKind;

/// The commit's tests of one family.
#[derive(Clone)]
pub struct TouchedTests {
    language: Arc<dyn Language>,
    pub modules: BTreeSet<RepoPath>,
    /// The modules whose documentation examples count too.
    pub with_doctests: BTreeSet<RepoPath>,
    pub edited: Vec<(RepoPath, TestFunction)>,
    /// Whether any test code is new, and not only removed.
    pub adds_code: bool,
    /// The new lines of each module that has no grammar.
    new_lines: BTreeMap<RepoPath, Vec<u8>>,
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

    fn is_run_of(&self, id: &TestId, file: &RepoPath, test: &TestFunction) -> bool {
        id.file == *file && id.is_run_of(self.language.path_in_runs(test))
    }

    /// Whether the change added or edited this test.
    pub fn is_edited(&self, id: &TestId) -> bool {
        self.edited
            .iter()
            .any(|(file, test)| self.is_run_of(id, file, test))
            || self.with_doctests.contains(&id.file) && id.kind() == TestKind::Doctest
            || self
                .new_lines
                .get(&id.file)
                .is_some_and(|lines| id.is_titled_in(lines))
    }

    /// A test function that the change added or edited, and that was skipped whole in this run.
    pub fn skipped_in(&self, run: &Observation) -> Option<String> {
        let is_skipped = |(file, test): &&(RepoPath, TestFunction)| {
            let mut runs = run
                .tests
                .iter()
                .filter(|result| self.is_run_of(&result.id, file, test))
                .peekable();

            let is_left_out = self.language.about().omits_skipped_tests
                || run
                    .tests
                    .iter()
                    .any(|result| result.id.file == *file && result.id.kind() == TestKind::Module);
            if runs.peek().is_none() {
                is_left_out
            } else {
                runs.all(|result| result.status == Status::Skipped)
            }
        };
        let function = self.edited.iter().find(is_skipped).map(|(file, test)| {
            let result = run
                .tests
                .iter()
                .find(|result| self.is_run_of(&result.id, file, test));
            result.map_or_else(
                || format!("{file}::{}", test.path.join("::")),
                TestResult::with_reason,
            )
        });
        let is_new_and_skipped = |result: &&TestResult| {
            result.status == Status::Skipped
                && self.new_lines.contains_key(&result.id.file)
                && self.is_edited(&result.id)
        };
        function.or_else(|| {
            run.tests
                .iter()
                .find(is_new_and_skipped)
                .map(TestResult::with_reason)
        })
    }
}

pub fn touched(
    old: &Project,
    new: &Project,
    changes: &[FileChange],
) -> Result<BTreeMap<LanguageId, TouchedTests>> {
    let mut found: BTreeMap<LanguageId, TouchedTests> = BTreeMap::new();
    for change in changes {
        let Some((path, entry)) = &change.new else {
            continue;
        };
        let role = new.role(path)?;
        let Some(language) = role.language() else {
            continue;
        };
        let is_unchanged = change
            .old
            .as_ref()
            .is_some_and(|(_, was)| was.id == entry.id);
        if is_unchanged || new.repo.blob_size(entry.id)? == 0 {
            continue;
        }
        let tests = found
            .entry(language)
            .or_insert_with(|| TouchedTests::new(new.language(language)));
        if matches!(role, FileRole::TestSupport(_)) {
            tests.modules.extend(new.users_of(language, path)?);
            tests.adds_code = true;
            continue;
        }
        let (before, after) = (
            old.source(change.old.as_ref().map_or(path, |(path, _)| path))?,
            new.source(path)?,
        );
        let code = |source: &Source| {
            if role.is_test_code() {
                source.text().to_vec()
            } else {
                source.test_text()
            }
        };
        let (was, is) = (code(&before), code(&after));
        let examples = after.doctest_texts();
        let has_new_example = !examples.is_subset(&before.doctest_texts());
        let is_changed = lines(&was) != lines(&is);
        if has_new_example {
            tests.with_doctests.insert(path.clone());
        }
        if has_new_example
            || is_changed && (role.is_test_code() || after.dialect.may_define_tests(&is))
        {
            tests.modules.insert(path.clone());
            tests.edited.extend(
                edited(&before, &after)
                    .into_iter()
                    .map(|test| (path.clone(), test)),
            );
            let known: BTreeSet<_> = lines(&was).into_iter().collect();
            let added: Vec<&[u8]> = lines(&is)
                .into_iter()
                .filter(|line| !known.contains(line))
                .collect();
            tests.adds_code |=
                has_new_example || lines(&is).len() > lines(&was).len() || !added.is_empty();
            if !after.has_grammar() {
                tests.new_lines.insert(path.clone(), added.join(&b'\n'));
            }
        }
    }
    found.retain(|_, tests| !tests.modules.is_empty());
    Ok(found)
}

/// Blank lines come and go with the production code around them.
fn lines(code: &[u8]) -> Vec<&[u8]> {
    code.split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
        .filter(|line| !line.is_empty())
        .collect()
}

/// The test functions whose code is new or different.
fn edited(before: &Source, after: &Source) -> Vec<TestFunction> {
    let words = |source: &Source, test: &TestFunction| {
        source
            .words(&test.lines, crate::syntax::Normalization::Typing)
            .collect::<Vec<_>>()
    };
    let known: HashSet<_> = before
        .test_functions()
        .into_iter()
        .map(|test| (words(before, &test), test.path))
        .collect();
    after
        .test_functions()
        .into_iter()
        .filter(|test| !known.contains(&(words(after, test), test.path.clone())))
        .collect()
}
