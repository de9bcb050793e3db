//! Swift packages, tested with XCTest and Swift Testing under `swift test`.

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

pub const ID: LanguageId = LanguageId::BuiltIn("swift");
const MANIFEST: &str = "Package.swift";

pub struct Swift;

impl Language for Swift {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "Swift",
            line_comment: Some("//"),
            example_test_id: Some("Tests/ATests/ATests.swift::ATests/testB"),
            // An `#if` takes a test out without a word.
            omits_skipped_tests: true,
            fast_engine: Some("one switched build"),
            ..About::default()
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &syntax::DIALECT
    }

    fn test_name(&self, spelled: &str) -> TestName {
        let without_parentheses = spelled.split('(').next().unwrap_or_default();
        self.name_of_test(without_parentheses.split('/').map(str::to_owned).collect())
    }

    fn name_of_test(&self, path: Vec<String>) -> TestName {
        TestName {
            spelled: path.join("/"),
            ..TestName::function(path)
        }
    }

    fn uses_tool(&self, name: &str) -> bool {
        name == "swift"
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        Ok(Box::new(runner::SwiftRunner::detect(
            project, plan, settings,
        )?))
    }
}
