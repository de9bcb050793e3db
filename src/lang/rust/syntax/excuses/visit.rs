//! Says from which normalization on a node is hidden, or stands for another.

use super::{branches, capacity, format_arguments, help, imports, routine, typing};
use crate::syntax::{Node, NodeRole, Normalization, Visit};

/// Returns what this node adds to the shape, if an excuse applies to it.
pub fn visit(node: Node) -> Option<Visit> {
    if let Some(normalization) = first_to_hide(node) {
        return Some(Visit::Hidden(normalization));
    }
    if let Some(bearer) = bearer_of(node) {
        if let Some(normalization) = first_to_hide(bearer) {
            return Some(Visit::Hidden(normalization));
        }
        if imports::is_condition_of_sole_import(node, bearer) {
            return Some(Visit::Hidden(Normalization::Import));
        }
    }
    if let Some(text) = capacity::as_empty_collection(node) {
        return Some(Visit::Replaced(Normalization::Routine, text));
    }
    if let Some(text) = format_arguments::with_names_inlined(node) {
        return Some(Visit::Replaced(Normalization::LastReturn, text));
    }
    if let Some(text) = help::without_help(node) {
        return Some(Visit::Replaced(Normalization::Routine, text));
    }
    if typing::is_typing_around_a_name(node) {
        return Some(Visit::Wrapper(Normalization::Typing));
    }
    if help::is_around_a_builder(node) {
        return Some(Visit::Wrapper(Normalization::Routine));
    }
    None
}

fn first_to_hide(node: Node) -> Option<Normalization> {
    if typing::is_typing(node) {
        Some(Normalization::Typing)
    } else if routine::is_routine(node) || help::is_help(node) {
        Some(Normalization::Routine)
    } else {
        branches::first_to_hide(node)
    }
}

/// Returns the item or statement that this attribute stands before. They are hidden together.
fn bearer_of(attribute: Node) -> Option<Node> {
    if attribute.kind() != "attribute_item" {
        return None;
    }
    let is_code = |later: &Node| !later.is(NodeRole::Attribute) && !later.is(NodeRole::Comment);
    let bearer = attribute.later().find(is_code)?;
    // In a tuple struct, what follows an attribute may be only the visibility of its field.
    if bearer.is_statement() {
        Some(bearer)
    } else {
        None
    }
}
