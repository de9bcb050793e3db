//! Gives a value another of the same kind.

use super::Braces;
use super::rules::ValueKind;
use super::statement::{first_word, runs_in_order};
use crate::syntax::{Node, NodeRole, Splice, numbers_beside};

const COMPARISONS: [&str; 12] = [
    "==",
    "!=",
    "===",
    "!==",
    "<",
    "<=",
    ">",
    ">=",
    "!",
    "in",
    "instanceof",
    "is",
];
const ARITHMETIC: [&str; 7] = ["-", "*", "/", "%", "**", "<<", ">>"];

impl Braces {
    /// `types` are those that the value was seen to have.
    pub(super) fn other_values(self, value: Node, types: &[String]) -> Vec<Splice> {
        if let Some(edits) = other_literals(value) {
            return edits;
        }
        // `() => set.delete(a)` gives a result only by the way, so it is the call that a test must miss.
        if value.is(NodeRole::BareBody) && self.rules().effects.matches(value.bytes()) {
            return replacing(value, ["{}".to_owned()]);
        }
        // Neither a shorter list nor a doubled one differs from an empty one.
        let is_empty_list = value.bytes() == b"[]"
            || (value.bytes().starts_with(b"[]") && value.bytes().ends_with(b"{}"));
        if is_empty_list || self.opens_its_statement(value) {
            return Vec::new();
        }
        let rules = self.rules();
        let mut kinds: Vec<&ValueKind> = types
            .iter()
            .filter_map(|one| rules.kind_named(one))
            .collect();
        if types.is_empty() {
            kinds = match self.evident_kind(value) {
                Some(kind) => vec![kind],
                None => rules
                    .guessed_kinds
                    .iter()
                    .filter_map(|one| rules.kind_named(one))
                    .collect(),
            };
        }
        let templates = kinds.into_iter().flat_map(|kind| &kind.near_misses);
        let (key, text) = (self.key_before(value), operand(value));
        replacing(
            value,
            templates.map(|template| key.clone() + &template.replace("{}", &text)),
        )
    }

    /// In `{ a }`, the name is a key too. Any other value in its place needs that key written out.
    pub fn key_before(self, value: Node) -> String {
        if self.rules().shorthands.contains(value.kind()) {
            format!("{}: ", value.text())
        } else {
            String::new()
        }
    }

    /// Returns the results that a function which does nothing might give in the place of this one.
    pub(super) fn other_results(self, value: Node) -> Vec<Splice> {
        let Some((function, place)) = self.result_of(value) else {
            return Vec::new();
        };
        let results = self
            .0
            .signature(function)
            .map(|one| self.plausible_results(&one, place));
        replacing(value, results.unwrap_or_default())
    }

    /// A parenthesis there could be read as a call of what ends the line before.
    pub fn opens_its_statement(self, value: Node) -> bool {
        let statement = value
            .ancestors()
            .find(|one| one.is_statement() || runs_in_order(*one));
        !self.rules().is_compiled
            && statement.is_some_and(|one| one.range().start == value.range().start)
    }

    /// Returns the kind that the source alone shows this value to have.
    pub(super) fn evident_kind(self, value: Node) -> Option<&'static ValueKind> {
        let rules = self.rules();
        match self.kind_by_form(value) {
            Some(name) => rules.kind_named(name),
            None => rules.kind_of_type(&self.declared_type(value)?),
        }
    }

    pub(super) fn kind_by_form(self, value: Node) -> Option<&'static str> {
        let operator = value.child_text("operator");
        let joins_booleans = self.rules().is_compiled && matches!(&*operator, "&&" | "||");
        if COMPARISONS.contains(&&*operator)
            || joins_booleans
            || matches!(value.bytes(), b"true" | b"false")
        {
            return Some("boolean");
        }
        let is_number = |one: Node| {
            one.is(NodeRole::Literal) && one.bytes().first().is_some_and(u8::is_ascii_digit)
        };
        let is_text = |one: Node| {
            matches!(first_word(one).first(), Some(b'"' | b'`')) && one.child("left").is_none()
        };
        let mut operands = [value]
            .into_iter()
            .chain(value.named_children().filter(|_one| operator == "+"));
        if ARITHMETIC.contains(&&*operator) || is_number(value) {
            Some("number")
        } else if operands.any(|one| is_text(one) && !self.rules().calls.contains(one.kind())) {
            Some("text")
        } else {
            None
        }
    }

    fn declared_type(self, value: Node) -> Option<String> {
        if let Some((function, place)) = self.result_of(value) {
            return self.0.signature(function)?.results.get(place).cloned();
        }
        let mut parameters = self
            .0
            .signature(self.callable_around(value)?)?
            .parameters
            .into_iter();
        Some(parameters.find(|one| one.name == value.text())?.type_name)
    }
}

/// Returns `None` for a value that is no plain literal.
fn other_literals(value: Node) -> Option<Vec<Splice>> {
    let text = value.text();
    let end = value.range().end.checked_sub(1)?;
    match &*text {
        _ if !value.is(NodeRole::Literal) => None,
        "true" => Some(replacing(value, ["false".to_owned()])),
        "false" => Some(replacing(value, ["true".to_owned()])),
        _ if text.starts_with(|first: char| first.is_ascii_digit()) => {
            Some(replacing(value, numbers_beside(&text)))
        }
        _ if text.ends_with(['"', '\'', '`']) && !text.ends_with(r#""""#) => {
            Some(vec![Splice::new(end..end, "x")])
        }
        _ if text == r#""""# => Some(vec![Splice::new(end..end, "x")]),
        _ => None,
    }
}

/// Returns the value's text, in parentheses unless it binds more tightly than any operator.
fn operand(value: Node) -> String {
    let is_simple =
        value.is_leaf() || (value.child("operator").is_none() && !value.bytes().contains(&b' '));
    if is_simple {
        value.text().into_owned()
    } else {
        format!("({})", value.text())
    }
}

fn replacing(value: Node, texts: impl IntoIterator<Item = String>) -> Vec<Splice> {
    let others = texts
        .into_iter()
        .filter(|text| text.as_bytes() != value.bytes());
    others
        .map(|text| Splice::new(value.range(), text))
        .collect()
}
