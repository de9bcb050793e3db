//! Python, tested with pytest or unittest.

mod layout;
pub mod runner;
mod syntax;
mod test_name;
mod variation;

use std::sync::Arc;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{About, Language, LanguageId, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::{Dialect, ProjectRules, Source, TestFunction};
use crate::test_id::TestName;
use crate::variation::TestVariation;

pub const ID: LanguageId = LanguageId::BuiltIn("python");

pub struct Python;

impl Language for Python {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "Python",
            line_comment: Some("#"),
            example_test_id: Some("tests/test_a.py::TestA::test_b"),
            fast_engine: Some("warm forks"),
            shared_cache_folder: Some(runner::CACHE_FOLDER),
            allows_inline_tests: false,
            omits_skipped_tests: false,
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &syntax::PythonDialect
    }

    fn parse(&self, project: &Project, path: &RepoPath, text: Vec<u8>) -> Result<Source> {
        let rules = ProjectRules {
            defers_annotations: layout::defers_annotations(project, path)?,
            runs_docstrings: !layout::modules_running(project, path)?.is_empty(),
            test_names: layout::test_names(project, path)?,
        };
        Ok(Source::parse(self.dialect(), text).under(rules))
    }

    fn test_name(&self, spelled: &str) -> TestName {
        test_name::parse(spelled)
    }

    fn path_in_runs<'a>(&self, function: &'a TestFunction) -> &'a [String] {
        test_name::path_in_runs(function)
    }

    fn variation(&self) -> Option<&'static dyn TestVariation> {
        Some(&variation::PythonVariation)
    }

    fn uses_tool(&self, name: &str) -> bool {
        matches!(name, "python" | "pytest")
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        let runner = runner::PythonTestRunner::detect(project, plan, settings)?;
        Ok(Box::new(runner))
    }
}
