//! Finds the tests that `--req` or `--test` names.

use crate::error::{Error, ErrorKind, Result};
use crate::project::{NamedTest, Project};

pub enum RedTarget {
    /// The tests that say `@covers` with this id.
    Requirement(String),
    /// One test, as `<file>::<name>`.
    Test(String),
}

impl RedTarget {
    pub(super) fn requirement(&self) -> Option<&str> {
        match self {
            Self::Requirement(id) => Some(id),
            Self::Test(_) => None,
        }
    }

    /// Fails if there are none.
    pub(super) fn tests(&self, project: &Project) -> Result<Vec<NamedTest>> {
        let found = match self {
            Self::Requirement(id) => tests_covering(id, project)?,
            Self::Test(name) => Vec::from_iter(project.test_named(name)?),
        };
        if found.is_empty() {
            return Err(self.not_found());
        }
        Ok(found)
    }

    pub(super) fn not_found(&self) -> Error {
        match self {
            Self::Requirement(id) => Error::new(
                ErrorKind::NoCoveringTest,
                format!("no test covers {id}"),
                format!(
                    "write `@covers {id}` in a test's docstring, or in a comment just above it"
                ),
            ),
            Self::Test(name) => Error::new(
                ErrorKind::NoCoveringTest,
                format!("there is no test {name}"),
                format!("name it as <file>::<name>, such as {}", example_test_ids()),
            ),
        }
    }
}

fn tests_covering(requirement: &String, project: &Project) -> Result<Vec<NamedTest>> {
    let mut tests = project.tests_mentioning(requirement)?;
    tests.retain(|test| match &test.written {
        Some(written) => written.covers.contains(requirement),
        None => false,
    });
    Ok(tests)
}

fn example_test_ids() -> String {
    let languages = crate::lang::built_in();
    let examples: Vec<&str> = languages
        .iter()
        .filter_map(|language| language.about().example_test_id)
        .collect();
    examples.join(" or ")
}
