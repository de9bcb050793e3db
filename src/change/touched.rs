//! The tests that a change adds or edits.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use bstr::ByteSlice;

use crate::error::Result;
use crate::git::FileChange;
use crate::observation::{Observation, Status, TestId, TestResult};
use crate::path::RepoPath;
use crate::project::{self, FileRole, LanguageId, Project};
use crate::syntax::{Language, Source, TestFunction};

/// The commit's tests of one family.
#[derive(Clone, Debug, Default)]
pub struct Tests {
    pub modules: BTreeSet<RepoPath>,
    /// The modules whose documentation examples count too.
    pub with_doctests: BTreeSet<RepoPath>,
    pub edited: Vec<(RepoPath, TestFunction)>,
    /// Whether any test code is new, and not only removed.
    pub adds_code: bool,
    /// The new lines of each module that has no grammar.
    new_lines: BTreeMap<RepoPath, Vec<u8>>,
}

impl Tests {
    pub fn of_module(module: RepoPath) -> Self {
        Self {
            modules: [module].into(),
            ..Self::default()
        }
    }

    /// Whether the change added or edited this test.
    pub fn is_edited(&self, id: &TestId) -> bool {
        self.edited
            .iter()
            .any(|(file, test)| is_run_of(id, file, test))
            || self.with_doctests.contains(&id.file) && id.is_doctest()
            || self.new_lines.get(&id.file).is_some_and(|lines| {
                lines.contains_str(id.name.split('/').next().unwrap_or_default())
            })
    }

    /// A test function that the change added or edited, and that was skipped whole in this run.
    pub fn skipped_in(&self, run: &Observation) -> Option<String> {
        let is_skipped = |(file, test): &&(RepoPath, TestFunction)| {
            let mut runs = run
                .tests
                .iter()
                .filter(|result| is_run_of(&result.id, file, test))
                .peekable();
            // A `cfg` takes a Rust test out without a word.
            let is_left_out = Language::of(file) == Language::Rust
                || run
                    .tests
                    .iter()
                    .any(|result| result.id.file == *file && result.id.name.is_empty());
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
                .find(|result| is_run_of(&result.id, file, test));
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

/// A Python class may inherit its tests, so a class that is not itself a test class stands for any.
fn is_run_of(id: &TestId, file: &RepoPath, test: &TestFunction) -> bool {
    let is_inherited = test.path.len() == 2
        && Language::of(file) == Language::Python
        && !test.path[0].starts_with("Test")
        && !test.path[0].ends_with("Tests")
        && !test.path[0].ends_with("Test");
    id.file == *file && id.is_case_of(&test.path[usize::from(is_inherited)..])
}

pub fn touched(
    old: &Project,
    new: &Project,
    changes: &[FileChange],
) -> Result<BTreeMap<LanguageId, Tests>> {
    let mut found: BTreeMap<LanguageId, Tests> = BTreeMap::new();
    for change in changes {
        let Some((path, entry)) = &change.new else {
            continue;
        };
        let role = new.role(path)?;
        let Some(family) = role.family() else {
            continue;
        };
        let is_unchanged = change
            .old
            .as_ref()
            .is_some_and(|(_, was)| was.id == entry.id);
        if is_unchanged || new.repo.blob_size(entry.id)? == 0 {
            continue;
        }
        let tests = found.entry(family).or_default();
        if matches!(role, FileRole::TestSupport(_)) {
            tests.modules.extend(new.users_of(family, path)?);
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
            || is_changed && (role.is_test_code() || project::rust::may_define_tests(&is))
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
            if after.language == Language::Unknown {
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
