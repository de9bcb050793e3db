//! Gives a Python value its own type and shape, and another value.

use super::LISTS;
use crate::lang::python::syntax::body::statements;
use crate::lang::python::syntax::reach::insert_before;
use crate::lang::python::syntax::spelling::last_name;
use crate::syntax::{Node, NodeRole, Splice, numbers_beside};

pub fn near_misses(value: Node, types: &[String]) -> Vec<Splice> {
    let texts = match value.kind() {
        "true" => vec!["False".to_owned()],
        "false" => vec!["True".to_owned()],
        "integer" | "float" => numbers_beside(&value.text()),
        "string" => return other_texts(value),
        "concatenated_string" => {
            return value
                .named_children()
                .take(1)
                .flat_map(other_texts)
                .collect();
        }
        // Few tests could mind a stray item in a collection that is only about to be filled.
        _ if is_empty_collection(value) && !is_returned(value) => Vec::new(),
        // Its items are varied instead, and so is what stands in parentheses.
        kind if LISTS.displays.contains(kind) && !is_empty_collection(value) => Vec::new(),
        "parenthesized_expression" => Vec::new(),
        _ => by_type(value, types),
    };
    let in_its_place = |text| Splice::new(value.range(), text);
    texts.into_iter().map(in_its_place).collect()
}

/// Returns edits that replace all of a string's text, and that add to it.
fn other_texts(string: Node) -> Vec<Splice> {
    let (Some(opening), Some(closing)) = (string.children().next(), string.children().last())
    else {
        return Vec::new();
    };
    let content = opening.range().end..closing.range().start;
    let mut edits = Vec::new();
    if !content.is_empty() && string.tree.text()[content.clone()] != *b"x" {
        edits.push(Splice::new(content.clone(), "x"));
    }
    edits.push(Splice::new(content.end..content.end, "x"));
    edits
}

fn by_type(value: Node, types: &[String]) -> Vec<String> {
    let is_plain = matches!(
        value.kind(),
        "identifier" | "attribute" | "call" | "subscript"
    );
    let operand = if is_plain {
        value.text().into_owned()
    } else {
        format!("({})", value.text())
    };
    let stands_alone = value.parent().is_some_and(|parent| {
        parent.is_statement()
            || parent.is(NodeRole::Entry)
            || LISTS.displays.contains(parent.kind())
            || matches!(parent.kind(), "assignment" | "argument_list")
    });

    let mut texts = Vec::new();
    for family in &LISTS.near_misses {
        let own: Vec<&String> = types
            .iter()
            .filter(|name| family.types.contains(name))
            .collect();
        if own.is_empty() {
            continue;
        }
        let mut patterns: Vec<&String> = family.varied.iter().collect();
        if !is_returned(value) {
            patterns.extend(&family.emptied);
        }
        for pattern in patterns {
            texts.push(if own.len() < types.len() {
                // The values of the other types must pass as they are.
                let varied = pattern.replace('$', "v");
                format!("(lambda v: {varied} if v.__class__.__name__ in {own:?} else v)({operand})")
            } else if stands_alone {
                pattern.replace('$', &operand)
            } else {
                format!("({})", pattern.replace('$', &operand))
            });
        }
    }
    texts
}

fn is_returned(value: Node) -> bool {
    value.parent_kind() == "return_statement"
}

fn is_empty_collection(value: Node) -> bool {
    let is_empty = |list: Node| list.named_children().next().is_none();
    match value.kind() {
        "call" => {
            let maker = value.child("function").map(last_name).unwrap_or_default();
            LISTS.collection_makers.contains(&maker)
                && value.child("arguments").is_some_and(is_empty)
        }
        kind => LISTS.displays.contains(kind) && is_empty(value),
    }
}

/// The value is still computed, since that may have an effect.
pub fn other_object(value: Node) -> Splice {
    if value.is_leaf() {
        return Splice::new(value.range(), "object()");
    }
    Splice::new(value.range(), format!("[({}), object()][1]", value.text()))
}

/// The function starts by giving the parameter its default.
pub fn ignoring(parameter: Node) -> Option<Splice> {
    let function = parameter.parent()?.parent()?;
    let assignment = format!(
        "{} = {}",
        parameter.child_text("name"),
        parameter.child_text("value")
    );
    Some(insert_before(statements(function).next()?, &assignment))
}
