//! Rust, built with cargo and tested with libtest and rustdoc.

pub mod layout;
mod lists;
pub mod runner;
pub mod syntax;
mod variation;

use std::sync::Arc;

use crate::error::Result;
use crate::project::{About, Language, LanguageId, Project};
use crate::runner::{Runner, TestPlan};
use crate::settings::Settings;
use crate::syntax::Dialect;
use crate::test_id::TestName;
use crate::variation::TestVariation;

pub const ID: LanguageId = LanguageId::BuiltIn("rust");

pub struct Rust;

impl Language for Rust {
    fn id(&self) -> LanguageId {
        ID
    }

    fn about(&self) -> About<'_> {
        About {
            name: "Rust",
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

    fn test_name(&self, spelled: &str) -> TestName {
        runner::test_name(spelled)
    }

    fn variation(&self) -> Option<&'static dyn TestVariation> {
        Some(&variation::RustVariation)
    }

    fn uses_tool(&self, name: &str) -> bool {
        name == "cargo"
    }

    fn runner(
        &self,
        project: &Arc<Project>,
        plan: &TestPlan,
        settings: &Settings,
    ) -> Result<Box<dyn Runner>> {
        let runner = runner::CargoRunner::detect(project, plan, settings)?;
        Ok(Box::new(runner))
    }
}
