//! The lists and patterns of a language with braces, which it keeps in `grammars/rules.toml`.

use regex::bytes::Regex;
use serde::Deserialize;

use crate::syntax::{NameList, Node};

/// A list is of kinds of node, unless it says otherwise. A key that is left out is empty.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BraceRules {
    /// Whether a build finds unbound names and missing results.
    pub is_compiled: bool,
    /// This statement fails with the text that takes the place of `{}`.
    pub trap: String,

    /// These only put parentheses around an expression.
    pub parentheses: NameList,
    /// A semicolon in these is no mere end of a statement.
    pub with_semicolons: NameList,
    /// These are functions with no name.
    pub closures: NameList,
    /// These only name types.
    pub types: NameList,
    /// These statements bind names, so that what follows would not build without them.
    pub bindings: NameList,

    pub identifiers: NameList,
    /// These identifiers name a variable and a member at once.
    pub shorthands: NameList,
    /// These identifiers always name a member of something else.
    pub members: NameList,
    /// What stands in one of these is taken to stand where that does.
    pub sequences: NameList,
    /// An identifier here is declared.
    pub declaring: Positions,
    /// An identifier here is a local variable in a function, and is declared outside any.
    pub binding: Positions,
    pub referring: Positions,
    /// The language or its library calls functions that have such a name.
    pub implicit_names: Pattern,
    /// An import may know a file with one of these stems by its folder's name.
    pub folder_stems: NameList,

    /// These are the expressions that may be varied.
    pub values: NameList,
    /// Nothing that stands here is a value.
    pub without_values: Positions,
    /// What stands here is no value, but may hold some.
    pub unused_values: Positions,
    /// A value of no known kind may be of any of these.
    pub guessed_kinds: NameList,
    pub kinds: Vec<ValueKind>,
    /// This is a value of the type that takes the place of `{}`, whatever that is.
    pub empty_value: Option<String>,

    /// A call that matches this is made for its effect, though it gives a value too.
    pub effects: Pattern,
    /// Code that starts so makes the message of an error.
    pub messages: Pattern,
    /// A statement that starts so calls a logging library.
    pub log_calls: Pattern,
    /// These are calls. A log call that holds one may have an effect.
    pub calls: NameList,
    /// Nobody writes a test for a statement that starts so.
    pub routine: Pattern,
    /// A function whose only statement starts so is not written yet.
    pub stubs: Pattern,
}

/// Values that are varied in the same way, such as numbers.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValueKind {
    pub name: String,
    /// This matches the types that are of this kind.
    pub types: Pattern,
    /// In each of these, the value takes the place of `{}`.
    pub near_misses: Vec<String>,
    /// These are plausible results for a function that does nothing.
    pub empty_values: Vec<String>,
}

impl BraceRules {
    pub fn kind_named(&self, name: &str) -> Option<&ValueKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    pub fn kind_of_type(&self, written: &str) -> Option<&ValueKind> {
        self.kinds
            .iter()
            .find(|kind| kind.types.matches(written.as_bytes()))
    }

    /// Whether this node stands in one of these positions, by itself or in a sequence.
    pub fn is_at(&self, node: Node, positions: &Positions) -> bool {
        let mut holders = node.upwards();
        let outermost = holders.find(|one| !self.sequences.contains(one.parent_kind()));
        positions.hold(node) || outermost.is_some_and(|one| positions.hold(one))
    }
}

/// Each is written `kind.field`, for a field of that kind of node. `*` stands for any kind, and
/// `kind.` for the children that fill no field.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Positions(NameList);

impl Positions {
    fn hold(&self, node: Node) -> bool {
        let mut listed = self.0.iter().filter_map(|one| one.split_once('.'));
        listed.any(|(kind, field)| {
            field == node.field() && (kind == "*" || kind == node.parent_kind())
        })
    }
}

/// A regular expression. One that is left out matches nothing.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Option<Regex>);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        Ok(Self(Some(Regex::new(&written)?)))
    }
}

impl Pattern {
    pub fn matches(&self, text: &[u8]) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }
}
