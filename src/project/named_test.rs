//! Finds tests by what users call them: `<file>::<name>`, or a word in their markers.

use super::{FileRole, LanguageId, Project};
use crate::error::Result;
use crate::path::RepoPath;
use crate::runner::TestPlan;
use crate::syntax::MarkedTest;
use crate::test_id::{TestId, TestKind};

#[derive(Clone, Debug)]
pub struct NamedTest {
    pub language: LanguageId,
    pub id: TestId,
    /// This is `None` for a test that only a run can find: one that a macro makes, or one in a
    /// language with no grammar.
    pub written: Option<MarkedTest>,
}

impl Project {
    /// Returns the test functions of the files whose text holds `word`.
    pub fn tests_mentioning(&self, word: &str) -> Result<Vec<NamedTest>> {
        let mut found = Vec::new();
        for language in self.languages.sorted() {
            let modules = self.all_test_modules(language.id())?;
            // A grammar is slow to load, so it is not asked for where there are no tests.
            if modules.is_empty() || language.dialect().grammar().is_none() {
                continue;
            }
            for file in self.mentioning(&modules, &regex::escape(word))? {
                found.extend(self.tests_in(language.id(), &file)?);
            }
        }
        Ok(found)
    }

    /// Reads `<file>::<name>`. Returns `None` if that names no file which could hold tests.
    pub fn test_named(&self, text: &str) -> Result<Option<NamedTest>> {
        let Some((file, name)) = text.split_once("::") else {
            return Ok(None);
        };
        let Some(file) = RepoPath::default().resolve(file) else {
            return Ok(None);
        };
        if !self.tree.has(&file) || name.is_empty() {
            return Ok(None);
        }
        let language = match self.role(&file)? {
            FileRole::TestModule(id) => id,
            FileRole::Production(id) if self.language(id).about().allows_inline_tests => id,
            _ => return Ok(None),
        };
        let name = self
            .language(language)
            .test_name_in(&*self.source(&file)?, name);
        let id = TestId::new(file, name);
        let functions = self.tests_in(language, &id.file)?;
        let function = functions.into_iter().find(|test| id.is_within(&test.id));
        Ok(Some(NamedTest {
            language,
            id,
            written: function.and_then(|test| test.written),
        }))
    }

    fn tests_in(&self, language: LanguageId, file: &RepoPath) -> Result<Vec<NamedTest>> {
        let modules = self.language(language).module_path(self, file)?;
        let mut found = Vec::new();
        for test in self.source(file)?.marked_tests() {
            let path = [&modules[..], &test.function.path].concat();
            found.push(NamedTest {
                language,
                id: TestId::new(file.clone(), self.language(language).name_of_test(path)),
                written: Some(test),
            });
        }
        Ok(found)
    }
}

/// Returns the plan for running these tests while those files are edited.
pub fn plan_for_tests<'a>(
    tests: &[&NamedTest],
    edited: impl Iterator<Item = &'a RepoPath>,
) -> TestPlan {
    let mut plan = TestPlan::default();
    for test in tests {
        let file = &test.id.file;
        plan.modules.insert(file.clone());
        if test.id.kind() == TestKind::Doctest {
            plan.with_doctests.insert(file.clone());
        }
        if let Some(written) = &test.written {
            plan.places
                .push((file.clone(), written.function.lines.clone()));
        }
    }
    plan.places.extend(edited.map(|path| (path.clone(), 0..0)));
    plan
}
