//! Go, built and tested with `go test`.

mod constraints;
mod layout;
mod runner;
mod syntax;

use std::sync::Arc;

use crate::error::Result;
use crate::project::{About, Language, LanguageId, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::Dialect;
use crate::test_id::TestName;

pub const ID: LanguageId = LanguageId::BuiltIn("go");

pub struct Go;

impl Language for Go {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "Go",
            line_comment: Some("//"),
            example_test_id: Some("a_test.go::TestA"),
            // A build constraint takes a test out without a word.
            omits_skipped_tests: true,
            fast_engine: Some("one switched build"),
            ..About::default()
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &syntax::DIALECT
    }

    fn test_name(&self, spelled: &str) -> TestName {
        let (function, subtest) = spelled.split_at(spelled.find('/').unwrap_or(spelled.len()));
        let path = vec![function.to_owned()];
        if subtest.is_empty() {
            TestName::function(path)
        } else {
            TestName::case(path, subtest)
        }
    }

    fn uses_tool(&self, name: &str) -> bool {
        name == "go"
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        Ok(Box::new(runner::GoRunner::detect(project, plan, settings)?))
    }
}
