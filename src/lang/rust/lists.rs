//! The lists of node kinds and names in `grammars/`, whose files explain each of them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, load_lists};

pub static NAMES: LazyLock<RustNames> =
    LazyLock::new(|| load_lists(include_str!("grammars/names.toml")));

pub static EXCUSES: LazyLock<RustExcuses> =
    LazyLock::new(|| load_lists(include_str!("grammars/excuses.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustNames {
    pub comma_makes_a_tuple: NameList,
    pub identifiers: NameList,
    pub declaring_kinds: NameList,
    pub holders_of_own_attributes: NameList,
    pub jumps: NameList,
    pub loops: NameList,
    pub loops_without_value: NameList,
    pub branching_kinds: NameList,
    pub value_wrappers: NameList,
    pub block_openers: NameList,
    pub macro_repetitions: NameList,
    pub unswitchable_kinds: NameList,
    pub holders_of_uncounted_numbers: NameList,
    pub always_in_scope: NameList,
    pub inert_attributes: NameList,
    pub attributes_making_no_test: NameList,
    pub macros_making_no_test: NameList,
    pub item_keywords: NameList,
    pub renamable_items: NameList,
    pub holders_of_public_members: NameList,
    pub attributes_ignoring_names: NameList,
    pub derives_ignoring_names: NameList,
    pub position_readers: NameList,
    pub stub_messages: NameList,
    pub file_dependent_names: NameList,
    pub folder_stems: NameList,
    pub standard_crates: NameList,
    pub empty_values: NameList,
    pub doctest_tags: NameList,
    pub doctest_tag_prefixes: NameList,
    pub files_for_tools: NameList,
    pub sample_folders: NameList,
    pub exotic_features: NameList,
    pub exotic_feature_words: NameList,
    pub clash_errors: NameList,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustExcuses {
    pub reading_methods: NameList,
    pub reading_method_prefixes: NameList,
    pub reading_macros: NameList,
    pub changing_methods: NameList,
    pub acting_tokens: NameList,
    pub acting_kinds: NameList,
    pub typing_attributes: NameList,
    pub standard_derives: NameList,
    pub acting_derives: NameList,
    pub marker_traits: NameList,
    pub logging_crates: NameList,
    pub logging_macros: NameList,
    pub ambiguous_logging_macros: NameList,
    pub formatting_macros: NameList,
    pub writing_macros: NameList,
    pub debug_assertions: NameList,
    pub unreachable_macros: NameList,
    pub growing_collections: NameList,
    pub empty_constructors: NameList,
    pub capacity_methods: NameList,
    pub ambiguous_capacity_methods: NameList,
    pub capacity_readers: NameList,
    pub version_constants: NameList,
    pub help_constants: NameList,
    pub help_parsers: NameList,
    pub command_line_crates: NameList,
    pub command_line_attributes: NameList,
    pub help_keys: NameList,
}

#[cfg(test)]
mod tests {
    use super::{EXCUSES, NAMES};

    #[test]
    fn the_lists_load() {
        assert!(NAMES.comma_makes_a_tuple.contains("tuple_pattern"));
        assert!(EXCUSES.marker_traits.contains("Copy"));
    }
}
