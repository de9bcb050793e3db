//! Tells the Rust that does something from the Rust that only declares or stores.

use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole};

/// The nearest node around the token that is clearly one or the other decides.
pub fn is_logic(token: Node) -> bool {
    for node in token.upwards() {
        if is_inert(node) {
            return false;
        }
        if holds_logic(node) {
            return true;
        }
    }
    false
}

fn is_inert(node: Node) -> bool {
    let is_name_of_struct = node.field() == "name" && node.parent_kind() == "struct_expression";
    node.is(NodeRole::Import)
        || node.is(NodeRole::Attribute)
        || node.kind().ends_with("_item")
        || is_name_of_struct
        || is_plain_field(node)
}

fn holds_logic(node: Node) -> bool {
    match node.kind() {
        "macro_rule" | "closure_expression" => true,
        "block" => node
            .parent()
            .is_some_and(|parent| parent.is(NodeRole::Function)),
        _ => false,
    }
}

/// Whether this is a field that starts empty, takes a variable as it is, or is copied from its
/// namesake.
fn is_plain_field(node: Node) -> bool {
    if node.kind() != "field_initializer" {
        return node.kind() == "shorthand_field_initializer";
    }
    let Some(value) = node.child("value") else {
        return false;
    };
    let text = value.text();
    let is_copy = match text.trim_end_matches(".clone()").split_once('.') {
        Some((_, copied_field)) => copied_field == node.child_text("field"),
        None => false,
    };
    is_copy || value.kind() == "identifier" || NAMES.empty_values.contains(&text)
}
