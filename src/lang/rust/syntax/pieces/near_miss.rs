//! Gives a Rust value its own type and shape, and another value.
//!
//! Where its type does not show, some are guesses, and the compiler drops those that are wrong.

use super::LISTS;
use super::value::{callee, function_returning, makes_a_message, values_of};
use super::value_type::{ValueType, type_of};
use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole, Splice, numbers_beside};

/// A result with no near miss is replaced by at most this many of its function's others.
const MOST_OTHER_RESULTS: usize = 2;

pub fn near_misses(value: Node) -> Vec<Splice> {
    let text = value.text();
    let texts = match value.kind() {
        "boolean_literal" => vec![(text != "true").to_string()],
        "integer_literal" => numbers_beside(&text),
        "float_literal" => vec![format!("({text} + 1.0)")],
        "char_literal" => vec![other_literal(&text, '\'')],
        "string_literal" | "raw_string_literal" => vec![other_literal(&text, '"')],
        "shorthand_field_initializer" => {
            let values = varied(&text, &type_of(value)).into_iter();
            values.map(|varied| format!("{text}: {varied}")).collect()
        }
        // This is the body of a macro's rule, in its brackets.
        "token_tree" => {
            let body = text.get(1..text.len() - 1).unwrap_or_default();
            let values = varied(&format!("({body})"), &ValueType::Unknown).into_iter();
            values.map(|varied| format!("{{ {varied} }}")).collect()
        }
        _ if shows_its_variant(value) => Vec::new(),
        kind if LISTS.atoms.contains(kind) => in_place(value, varied(&text, &type_of(value))),
        _ => in_place(value, varied(&format!("({text})"), &type_of(value))),
    };
    let replacing = |text| Splice::new(value.range(), text);
    texts.into_iter().map(replacing).collect()
}

fn other_literal(text: &str, quote: char) -> String {
    let prefix = if text.starts_with('b') { "b" } else { "" };
    let other = format!("{prefix}{quote}x{quote}");
    if other == text {
        other.replace('x', "y")
    } else {
        other
    }
}

/// `Some(1)` and `Point { x }` are varied inside. To map `None`, an error or an empty list would change nothing.
fn shows_its_variant(value: Node) -> bool {
    let is_call = value.kind() == "call_expression";
    let is_empty = NAMES.empty_values.contains(&value.text()) && value.bytes() != b"String::new()";
    is_empty
        || value.kind() == "struct_expression"
        || (is_call && (LISTS.wrappers.contains(&callee(value)) || is_error(value)))
}

fn is_error(call: Node) -> bool {
    let is_method = call.child("function").is_some_and(|function| {
        function.kind() == "field_expression" && function.child_text("value") != "self"
    });
    makes_a_message(call) && !is_method
}

/// Puts parentheses around each text where an operator beside it could bind more tightly.
fn in_place(value: Node, texts: Vec<String>) -> Vec<String> {
    let is_an_operand = value.parent_kind().ends_with("_expression")
        && !matches!(
            value.parent_kind(),
            "return_expression" | "assignment_expression"
        );
    if !is_an_operand {
        return texts;
    }
    texts.into_iter().map(|text| format!("({text})")).collect()
}

/// `operand` needs no parentheses.
fn varied(operand: &str, of_type: &ValueType) -> Vec<String> {
    match of_type {
        ValueType::Boolean => vec![format!("!{operand}")],
        ValueType::Integer => vec![format!("{operand} + 1")],
        ValueType::Float => vec![format!("{operand} + 1.0")],
        ValueType::OwnedText => vec![
            format!("\"x\".repeat({operand}.len())"),
            format!("{operand} + \"x\""),
        ],
        ValueType::BorrowedText => vec![format!("({operand}, \"x\").1")],
        ValueType::Wrapped(inner) => {
            let values = varied("value", inner).into_iter();
            values
                .map(|value| format!("{operand}.map(|value| {value})"))
                .collect()
        }
        ValueType::List(inner) => {
            let each =
                |item| format!("{operand}.into_iter().map(|item| {item}).collect::<Vec<_>>()");
            let mut texts: Vec<String> = varied("item", inner)
                .into_iter()
                .take(1)
                .map(each)
                .collect();
            texts.push(format!(
                "({{ let mut list = {operand}; list.extend_from_within(..); list }})"
            ));
            texts
        }
        ValueType::Struct(fields) => {
            let with_other = |(field, of_type): &(String, ValueType)| {
                let other = varied(&format!("near.{field}"), of_type)
                    .into_iter()
                    .next()?;
                Some(format!(
                    "({{ let mut near = {operand}; near.{field} = {other}; near }})"
                ))
            };
            fields.iter().filter_map(with_other).collect()
        }
        ValueType::Other => Vec::new(),
        // `!` would compile for a number too, and be no near miss.
        ValueType::Unknown => vec![format!("{operand} + 1"), format!("{operand} == false")],
    }
}

/// Returns edits that give, in place of this result, another that its function gives, or a default.
pub fn other_results(value: Node) -> Vec<Splice> {
    let Some(function) = function_returning(value) else {
        return Vec::new();
    };
    let mut texts: Vec<String> = Vec::new();
    for statement in function.descendants().filter(|node| node.is_statement()) {
        let holds_others = statement
            .descendants()
            .skip(1)
            .any(|node| node.is(NodeRole::Block) || node.is(NodeRole::Arm));
        let other = values_of(statement)
            .into_iter()
            .find(|&other| function_returning(other) == Some(function));
        if let (Some(other), false) = (other, holds_others) {
            let text = other.text().into_owned();
            let never_returns = other.kind() == "macro_invocation" && other.is(NodeRole::Guard);
            if text != value.text() && !texts.contains(&text) && !never_returns {
                texts.push(text);
            }
        }
    }
    texts.truncate(MOST_OTHER_RESULTS);

    // In `default` itself, and in the `new` that it calls, the default would only recurse.
    if !matches!(&*function.child_text("name"), "default" | "new") {
        texts.push(match type_of(value) {
            ValueType::Wrapped(_) if value.bytes() == b"None" => {
                "Some(Default::default())".to_owned()
            }
            _ if function.child_text("return_type").contains("Result") => {
                "Ok(Default::default())".to_owned()
            }
            _ => "Default::default()".to_owned(),
        });
    }
    if NAMES.empty_values.contains(&value.text()) {
        texts.retain(|text| text != "Default::default()");
    }
    // A value in braces has no comma after it, so what takes its place needs braces too.
    let needs_braces = value.parent_kind() == "match_arm" && value.bytes().ends_with(b"}");
    let replacing = |text: String| {
        if needs_braces {
            Splice::new(value.range(), format!("{{ {text} }}"))
        } else {
            Splice::new(value.range(), text)
        }
    };
    texts.into_iter().map(replacing).collect()
}
