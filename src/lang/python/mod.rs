//! Python, tested with pytest or unittest.

mod layout;
pub mod runner;
mod syntax;

use std::sync::Arc;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{About, Language, LanguageId, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::{Dialect, Source, TestFunction};
use crate::test_id::TestName;

pub const ID: LanguageId = LanguageId::BuiltIn("python");

/// The reporter and all bytecode are kept in this folder of the cache.
const CACHE_FOLDER: &str = "python";

pub struct Python;

impl Language for Python {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "Python",
            tools: &["python", "pytest"],
            line_comment: Some("#"),
            example_test_id: Some("tests/test_a.py::TestA::test_b"),
            fast_engine: Some("warm forks"),
            shared_cache_folder: Some(CACHE_FOLDER),
            allows_inline_tests: false,
            omits_skipped_tests: false,
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &syntax::PythonDialect
    }

    fn parse(&self, project: &Project, path: &RepoPath, text: Vec<u8>) -> Result<Source> {
        let is_lazy = layout::defers_annotations(project, path)?;
        Ok(Source::parse(self.dialect(), text).with_lazy_annotations(is_lazy))
    }

    /// A name is `TestA::test_b`, and a case of it has its parameters after it in square brackets.
    fn test_name(&self, spelled: &str) -> TestName {
        let path = |function: &str| function.split("::").map(str::to_owned).collect();
        match spelled.find('[') {
            Some(at) => TestName::case(path(&spelled[..at]), &spelled[at..]),
            None if spelled.is_empty() => TestName::module(),
            None => TestName::function(path(spelled)),
        }
    }

    /// A class that is not itself a test class has its tests run under the names of its heirs.
    fn path_in_runs<'a>(&self, function: &'a TestFunction) -> &'a [String] {
        match &function.path[..] {
            [class, _] if !is_test_class_name(class) => &function.path[1..],
            path => path,
        }
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        Ok(Box::new(runner::PythonTestRunner::detect(
            project, plan, settings,
        )?))
    }
}

fn is_test_class_name(name: &str) -> bool {
    name.starts_with("Test") || name.ends_with("Tests") || name.ends_with("Test")
}
