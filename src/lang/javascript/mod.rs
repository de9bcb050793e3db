//! JavaScript and TypeScript, tested with vitest, jest or `node --test`.

mod imports;
mod layout;
mod package;
mod runner;
mod syntax;
mod workspace;

use std::sync::Arc;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::{About, Language, LanguageId, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::notation::NAME_SEPARATOR;
use crate::syntax::{Dialect, Source};
use crate::test_id::TestName;

pub const ID: LanguageId = LanguageId::BuiltIn("javascript");

pub struct JavaScript;

impl Language for JavaScript {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "JavaScript/TypeScript",
            line_comment: Some("//"),
            example_test_id: Some("test/a.test.ts::group::title"),
            fast_engine: Some("a runner that stays loaded"),
            ..About::default()
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &syntax::JAVASCRIPT
    }

    fn parse(&self, _project: &Project, path: &RepoPath, text: Vec<u8>) -> Result<Source> {
        Ok(Source::parse(syntax::dialect_of(path), text))
    }

    fn test_name(&self, spelled: &str) -> TestName {
        TestName::function(spelled.split(NAME_SEPARATOR).map(str::to_owned).collect())
    }

    fn test_name_in(&self, module: &Source, spelled: &str) -> TestName {
        runner::Titles::of(module).named(spelled)
    }

    fn uses_tool(&self, name: &str) -> bool {
        matches!(name, "node" | "vitest" | "jest")
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        Ok(Box::new(runner::NodeRunner::detect(
            project, plan, settings,
        )?))
    }
}
