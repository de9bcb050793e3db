//! Makes one checked value of the flags, `witness.toml` and the defaults.

mod file;
mod globs;
mod load;
mod options;
mod scope;
mod source;
mod suite;
#[cfg(test)]
mod tests;
mod values;

pub use file::{decode, parse_toml, read_typed};
pub use globs::Globs;
pub use load::Settings;
pub use options::*;
pub use scope::Only;
pub use source::{SETTINGS_FILE_NAME, SettingsFile};
pub use suite::{Suite, SuiteFiles};
pub use values::{FailOn, Format, SearchSize, TestScope};
