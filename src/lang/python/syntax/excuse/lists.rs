//! The lists in `grammars/excuses.toml`, which explains each of them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, load_lists};

pub static EXCUSES: LazyLock<ExcuseNames> =
    LazyLock::new(|| load_lists(include_str!("../../grammars/excuses.toml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExcuseNames {
    pub pure_functions: NameList,
    pub has_effects: NameList,
    pub casts: NameList,
    pub typing_sources: NameList,
    pub type_makers: NameList,
    pub generic_types: NameList,
    pub plain_types: NameList,
    pub describing_bases: NameList,
    pub checker_decorators: NameList,
    pub packages_ignoring_annotations: NameList,
    pub decorators_reading_annotations: NameList,
    pub field_makers: NameList,
    pub annotation_readers: NameList,
    pub validating_packages: NameList,
    pub checker_words: NameList,
    pub logging_packages: NameList,
    pub logger_makers: NameList,
    pub logger_derivers: NameList,
    pub logger_types: NameList,
    pub logger_names: NameList,
    pub log_levels: NameList,
    pub modules_with_effects: NameList,
    pub subclass_watchers: NameList,
    pub unused_import_marks: NameList,
    pub version_names: NameList,
    pub possible_version_names: NameList,
    pub help_keywords: NameList,
    pub command_line_help_keywords: NameList,
    pub command_line_builders: NameList,
    pub unreachable_functions: NameList,
    pub internal_errors: NameList,
    pub unreachable_phrases: NameList,
    pub unreachable_words: NameList,
    pub unhandled_words: NameList,
}

/// Whether this text holds one of these words or phrases, in any case.
pub fn holds_any(text: &str, phrases: &NameList) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}
