//! Any other language, as a `[[suite]]` of the settings describes it. It has no grammar.

mod runner;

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
    written: Suite,
    files: SuiteFiles,
}

impl SuiteLanguage {
    pub fn new(index: usize, settings: &Settings) -> Self {
        Self {
            id: LanguageId::Suite(index),
            written: settings.grading.suites[index].clone(),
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
            name: &self.written.name,
            ..About::default()
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &NoGrammar
    }

    fn test_name(&self, spelled: &str) -> TestName {
        test_name(spelled)
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        _plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        Ok(Box::new(runner::SuiteRunner::new(
            project,
            &self.written,
            settings,
        )?))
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

/// A report has no field for the parts of a name, so the common spellings are read: `::` after a
/// class, square brackets around parameters, and `/` before a subtest, whose name is often computed.
fn test_name(spelled: &str) -> TestName {
    let path = |function: &str| function.split("::").map(str::to_owned).collect();
    let name = match spelled.find('[') {
        Some(at) => TestName::case(path(&spelled[..at]), &spelled[at..]),
        None => TestName::function(path(spelled)),
    };
    let title = spelled.split('/').next().unwrap_or_default();
    TestName {
        title: title.to_owned(),
        ..name
    }
}
