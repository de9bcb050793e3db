//! Lists of node kinds and names, which languages keep as TOML in their `grammars/` folders.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Node kinds or names, in the order of their file.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct NameList(Vec<String>);

impl NameList {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|listed| listed == name)
    }

    /// Whether `text` starts with one of the names.
    pub fn has_prefix_of(&self, text: &[u8]) -> bool {
        self.iter().any(|name| text.starts_with(name.as_bytes()))
    }
}

/// Reads a TOML file that is built into the program, as a struct with a [`NameList`] for each key.
///
/// Keep the result in a `static` `LazyLock`, and give the struct `#[serde(deny_unknown_fields)]`.
/// This panics if the file does not fit the struct, so a test should load each one.
pub fn load_lists<Lists: DeserializeOwned>(text: &str) -> Lists {
    toml::from_str(text).expect("the bundled lists fit their struct")
}
