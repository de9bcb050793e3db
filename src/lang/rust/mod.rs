//! Rust, built with cargo and tested with libtest and rustdoc.

pub mod layout;
pub mod runner;
pub mod syntax;

use std::sync::Arc;

use crate::error::Result;
use crate::project::{About, Language, LanguageId, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::Dialect;
use crate::test_id::TestName;

pub const ID: LanguageId = LanguageId::BuiltIn("rust");

pub struct Rust;

impl Language for Rust {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "Rust",
            tools: &["cargo"],
            line_comment: Some("//"),
            example_test_id: Some("src/a.rs::a::tests::b"),
            fast_engine: Some("one switched build"),
            shared_cache_folder: None,
            allows_inline_tests: true,
            // A `cfg` takes a test out without a word.
            omits_skipped_tests: true,
        }
    }

    fn dialect(&self) -> &'static dyn Dialect {
        &syntax::RustDialect
    }

    /// libtest names a test by its path, and rustdoc an example as `src/a.rs - f (line 3)`.
    fn test_name(&self, spelled: &str) -> TestName {
        if spelled.contains("(line ") {
            TestName::doctest(spelled)
        } else {
            TestName::function(spelled.split("::").map(str::to_owned).collect())
        }
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        Ok(Box::new(runner::Cargo::detect(project, plan, settings)?))
    }
}
