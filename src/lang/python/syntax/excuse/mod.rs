//! Recognises Python that no test should mind, for the skip reasons that a survivor can have.
//!
//! `hidden` puts the rules together. They see one file, so what they take for granted about other
//! files is listed by `assumption`, for the layout to check.

mod annotation_reader;
mod assumption;
mod branch;
mod effect;
mod formatting;
mod hidden;
mod lists;
mod load_effect;
mod logger;
mod logging;
mod narrowing;
mod origin;
mod routine;
#[cfg(test)]
mod tests;
mod type_definition;
mod type_use;
mod typing;
mod unreachable;
mod unused_import;

pub use assumption::{Assumption, FileVersions};
pub use hidden::without_effect;
pub use load_effect::{LoadEffect, load_effect, subclass_watcher_pattern};
pub use logger::binds_to_other_than_logger;
pub use type_use::{DefinedType, reads_type};
pub use unused_import::{ModuleName, UnusedImport, unused_imports};
