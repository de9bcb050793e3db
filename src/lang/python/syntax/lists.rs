//! The lists of node kinds and names in `grammars/names.toml`, which explains each of them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, load_lists};

pub static NAMES: LazyLock<PythonNames> =
    LazyLock::new(|| load_lists(include_str!("../grammars/names.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PythonNames {
    pub comma_makes_a_tuple: NameList,
    pub tuples: NameList,
    pub parentheses_are_optional: NameList,
    pub transparent: NameList,
    pub colon_opens_annotation: NameList,
    pub spaces_matter_in_field: NameList,
    pub decorators_ignoring_annotations: NameList,
    pub bases_ignoring_annotations: NameList,
    pub typing_modules: NameList,
    pub ends_with_its_branch: NameList,
    pub platform_tests: NameList,
    pub plain_values: NameList,
    pub collections: NameList,
    pub boolean_expressions: NameList,
    pub boolean_functions: NameList,
    pub unpacking: NameList,
    pub capturing_patterns: NameList,
    pub reading_patterns: NameList,
    pub reflection: NameList,
    pub nameable_literals: NameList,
    pub changing_methods: NameList,
    pub depends_on_its_file: NameList,
    pub stands_for_its_folder: NameList,
    pub builtins: NameList,
    pub empty_of_type: BTreeMap<String, String>,
    pub type_of_kind: BTreeMap<String, String>,
    pub type_of_call: BTreeMap<String, String>,
}

#[cfg(test)]
mod tests {
    use super::NAMES;

    #[test]
    fn each_type_that_an_expression_can_have_has_an_empty_value() {
        for name in NAMES
            .type_of_kind
            .values()
            .chain(NAMES.type_of_call.values())
        {
            assert!(NAMES.empty_of_type.contains_key(name), "{name}");
        }
    }
}
