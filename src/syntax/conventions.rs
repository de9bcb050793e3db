//! The words and tokens of a language that the code shared by all languages looks for.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::name_list::NameList;

/// A language's `grammars/conventions.toml`. It may leave out any key that it has no use for.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Conventions {
    /// The fields that hold the code which a guard decides about.
    pub guarded_fields: NameList,
    /// The kinds of token that stand between a guard's head and that code, where no field holds it.
    pub guard_arrows: NameList,
    /// The kinds of token that close a block.
    pub block_ends: NameList,
    /// The kinds of token that can follow the last item of a list with commas.
    pub list_ends: NameList,
    /// The tokens that end the name of an arm or field, before its value.
    pub value_separators: NameList,
    /// What the lines of a documentation comment start with.
    pub doc_comment_openers: NameList,
    /// What opens a placeholder, in a string that can name a variable there.
    pub placeholder_opener: Option<char>,
    /// The functions that are called by the name of their container.
    pub constructors: NameList,
    /// What a method calls its own object or type.
    pub own_names: NameList,
    /// The statements that only hold the place of a body which is not written yet.
    pub stub_statements: NameList,
    /// Test code that holds one of these texts may read production code instead of running it.
    pub source_readers: NameList,
    /// Test code that matches this pattern may turn a function into its source text. The function's
    /// name takes the place of `NAME`.
    pub function_reader: Option<String>,
    /// This gives the usual name, such as `body`, of each field that the grammar calls otherwise.
    pub field_names: BTreeMap<String, String>,
    pub prelude: Prelude,
    pub checks: CheckWords,
}

/// What is known without an import.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Prelude {
    /// The top modules whose every name is known.
    modules: NameList,
    /// For other top modules, the names that are known.
    names: BTreeMap<String, NameList>,
}

impl Prelude {
    pub fn contains(&self, top_module: &str, name: &str) -> bool {
        let listed = self.names.get(top_module);
        self.modules.contains(top_module) || listed.is_some_and(|names| names.contains(name))
    }
}

/// The words, in lower case, which show that a test can fail.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CheckWords {
    containing: NameList,
    starting_with: NameList,
    equal_to: NameList,
}

impl CheckWords {
    pub fn matches(&self, token: &str) -> bool {
        let is_prose = token.contains(' ');
        if is_prose {
            return false;
        }
        let word = token.to_lowercase();
        self.containing.iter().any(|part| word.contains(part))
            || self.starting_with.has_prefix_of(word.as_bytes())
            || self.equal_to.contains(&word)
    }
}
