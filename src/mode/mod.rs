//! A module for each thing that witness can be asked to do.
//!
//! A mode starts from an [`Invocation`], runs what `grade` asks for, and returns a receipt or an
//! answer. It holds no rule that makes a verdict, and prints nothing.

pub mod audit;
mod changed_paths;
pub mod commit;
pub mod doctor;
mod invocation;
pub mod proof;
pub mod red;
mod selection;
mod settings_source;
pub mod stored;
pub mod suggest;
pub mod verify;

pub use invocation::{Invocation, trim_cache};
pub use selection::Selection;
pub use settings_source::SettingsSource;
