//! The languages, each in a folder of its own, and the one list of them.
//!
//! A folder holds all that witness knows of its language: `grammars/` has its queries and its lists
//! of names, `syntax` reads its source, `layout` knows its projects, and `runner` runs its tests.

mod braces;
mod bundles;
mod go;
mod javascript;
#[cfg(test)]
mod layout_tests;
pub mod line_starts;
#[cfg(test)]
mod loaded_tests;
pub mod python;
pub mod rust;
mod suite;
mod swift;
#[cfg(test)]
mod syntax_tests;

use std::sync::Arc;

use crate::project::{Language, Languages};
use crate::settings::Settings;

/// Returns the languages that need no settings.
pub fn built_in() -> Vec<Arc<dyn Language>> {
    vec![
        Arc::new(python::Python),
        Arc::new(rust::Rust),
        Arc::new(swift::Swift),
        Arc::new(javascript::JavaScript),
        Arc::new(go::Go),
    ]
}

/// Returns every language under these settings. A `[[suite]]` comes first, so that it can claim any
/// file.
pub fn registry(settings: &Settings) -> Arc<Languages> {
    let mut languages: Vec<Arc<dyn Language>> = Vec::new();
    for index in 0..settings.grading.suites.len() {
        languages.push(Arc::new(suite::SuiteLanguage::new(index, settings)));
    }
    languages.extend(built_in());
    Arc::new(Languages::new(languages))
}
