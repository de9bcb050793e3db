//! Finds the code that no test should mind, so that a survivor which changes nothing else is skipped.
//!
//! The names that these rules know are in `grammars/excuses.toml`.

mod branches;
mod capacity;
mod effects;
mod format_arguments;
mod help;
mod imports;
mod logging;
mod retyping;
mod routine;
#[cfg(test)]
mod tests;
mod typing;
mod visit;

pub use branches::has_nothing_to_test;
pub use imports::only_brings_names;
pub use retyping::retypes_what_runs;
pub use visit::visit;
