//! Tests as users name them.

use super::{FileRole, LanguageId, Project, rust};
use crate::error::Result;
use crate::observation::TestId;
use crate::path::RepoPath;
use crate::syntax::MarkedTest;

#[derive(Clone, Debug)]
pub struct NamedTest {
    pub family: LanguageId,
    pub id: TestId,
    /// `None` for a test that only a run can find: one made by a macro, or in a language with no grammar.
    pub written: Option<MarkedTest>,
}

impl Project {
    /// The test functions of the files whose text holds `word`.
    pub fn tests_mentioning(&self, word: &str) -> Result<Vec<NamedTest>> {
        let mut found = Vec::new();
        for family in [LanguageId::Python, LanguageId::Rust] {
            for file in self.mentioning(
                &self.test_modules(family, &RepoPath::default())?,
                &regex::escape(word),
            )? {
                found.extend(self.tests_in(family, &file)?);
            }
        }
        Ok(found)
    }

    /// `None` if `<file>::<name>` names no file that could hold tests.
    pub fn test_named(&self, text: &str) -> Result<Option<NamedTest>> {
        let Some((file, name)) = text
            .split_once("::")
            .and_then(|(file, name)| Some((RepoPath::default().resolve(file)?, name)))
        else {
            return Ok(None);
        };
        let family = match self.role(&file)? {
            _ if !self.tree.has(&file) || name.is_empty() => return Ok(None),
            FileRole::TestModule(family) | FileRole::Production(family @ LanguageId::Rust) => {
                family
            }
            _ => return Ok(None),
        };
        let id = TestId {
            file,
            name: name.to_owned(),
        };
        let written = self
            .tests_in(family, &id.file)?
            .into_iter()
            .find(|test| id.is_within(&test.id))
            .and_then(|test| test.written);
        Ok(Some(NamedTest {
            family,
            id,
            written,
        }))
    }

    fn tests_in(&self, family: LanguageId, file: &RepoPath) -> Result<Vec<NamedTest>> {
        let package = if family == LanguageId::Rust {
            rust::package_of(self, file)?
        } else {
            None
        };
        let module = package
            .and_then(|package| Some(package.placements(file).first()?.module.clone()))
            .unwrap_or_default();
        let named = |test: MarkedTest| {
            let id = TestId {
                file: file.clone(),
                name: [&module[..], &test.function.path].concat().join("::"),
            };
            NamedTest {
                family,
                id,
                written: Some(test),
            }
        };
        Ok(self
            .source(file)?
            .marked_tests()
            .into_iter()
            .map(named)
            .collect())
    }
}
