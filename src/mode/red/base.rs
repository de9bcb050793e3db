//! Chooses the commit whose production code the tests are run on.

use super::origin;
use crate::error::Result;
use crate::git::{Commit, Id};
use crate::mode::invocation::Invocation;
use crate::project::NamedTest;

pub struct RedBase {
    /// There is none where the tests came with the first commit, or before it.
    pub commit: Option<Commit>,
    /// This is set where the base was found as the parent of the commit that added the tests.
    pub tree_that_added_tests: Option<Id>,
}

impl RedBase {
    pub fn at(commit: Option<Commit>) -> Self {
        Self {
            commit,
            tree_that_added_tests: None,
        }
    }

    /// Returns `HEAD` if a test is not committed yet, or else the parent of the commit that
    /// introduced the oldest.
    pub fn find(
        invocation: &Invocation,
        head: Option<&Commit>,
        tests: &[NamedTest],
    ) -> Result<Self> {
        let Some(head) = head else {
            return Ok(Self::at(None));
        };
        let mut introductions = Vec::new();
        for test in tests {
            let dialect = invocation.languages.get(test.language).dialect();
            match origin::introduction(&invocation.repo, head, test, dialect)? {
                Some(introduction) => introductions.push(introduction),
                None => return Ok(Self::at(Some(head.clone()))),
            }
        }
        let Some(oldest) = introductions.iter().max_by_key(|found| found.steps_back) else {
            return Ok(Self::at(Some(head.clone())));
        };
        Ok(Self {
            commit: invocation.repo.first_parent(&oldest.commit)?,
            tree_that_added_tests: Some(oldest.commit.tree),
        })
    }
}
