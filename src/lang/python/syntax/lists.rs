//! The lists of node kinds and names in `grammars/names.toml`, which explains each of them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, load_lists};

pub static NAMES: LazyLock<PythonNames> =
    LazyLock::new(|| load_lists(include_str!("../grammars/names.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PythonNames {
    pub comma_makes_a_tuple: NameList,
}

#[cfg(test)]
mod tests {
    use super::NAMES;

    #[test]
    fn the_lists_load() {
        assert!(NAMES.comma_makes_a_tuple.contains("tuple_pattern"));
    }
}
