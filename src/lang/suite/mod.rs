//! Any other language, as a `[[suite]]` of the settings describes it. It has no grammar.
//!
//! The `runner` runs the suite's `command`, reads the `junit` report that it writes, finds
//! the `owner` of each case, and makes `results` of that.

mod command;
mod first_names;
mod junit;
mod owner;
mod results;
mod runner;
mod test_name;
mod version;

use std::sync::Arc;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{About, CheckoutNeeds, FileRole, Language, LanguageId, Layout, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::{Settings, Suite, SuiteFiles};
use crate::syntax::{Dialect, NoGrammar};
use crate::test_id::TestName;

pub struct SuiteLanguage {
    id: LanguageId,
    suite: Suite,
    files: SuiteFiles,
}

impl SuiteLanguage {
    /// Returns the language of the suite at this place in the settings.
    pub fn new(index: usize, settings: &Settings) -> Self {
        Self {
            id: LanguageId::Suite(index),
            suite: settings.grading.suites[index].clone(),
            files: settings.scope.suites[index].clone(),
        }
    }
}

impl Language for SuiteLanguage {
    fn id(&self) -> LanguageId {
        self.id
    }

    fn about(&self) -> About<'_> {
        About {
            name: &self.suite.name,
            ..About::default()
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &NoGrammar
    }

    fn test_name(&self, spelled: &str) -> TestName {
        test_name::parse(spelled)
    }

    fn uses_tool(&self, name: &str) -> bool {
        name == version::tool_name(&self.suite)
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        _plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        let runner = runner::SuiteRunner::new(project, self, settings)?;
        Ok(Box::new(runner))
    }
}

impl Layout for SuiteLanguage {
    fn is_source(&self, path: &RepoPath) -> bool {
        self.files.tests.matches(path) || self.files.production.matches(path)
    }

    fn role(&self, _project: &Project, path: &RepoPath) -> Result<Option<FileRole>> {
        Ok(if self.files.tests.matches(path) {
            Some(FileRole::TestModule(self.id))
        } else if self.files.production.matches(path) {
            Some(FileRole::Production(self.id))
        } else {
            None
        })
    }

    fn checkout_needs(&self, _project: &Project, _files: &[RepoPath]) -> Result<CheckoutNeeds> {
        Ok(CheckoutNeeds {
            slot_name: "suite",
            ..CheckoutNeeds::default()
        })
    }

    fn adopts_test_folder(&self, project: &Project, folder: &RepoPath) -> bool {
        project
            .tree
            .below(folder)
            .any(|file| self.files.tests.matches(file))
    }
}
