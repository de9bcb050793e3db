//! Finds what `--deep` tries below a Rust statement, and how to take each such part away.

use super::LISTS;
use super::value::{callee, is_returned};
use crate::syntax::{Node, NodeRole, Splice};

pub fn is_part(node: Node) -> bool {
    let (Some(parent), true) = (node.parent(), node.is_named()) else {
        return false;
    };
    if is_and_or(parent) {
        let is_in_parentheses = node.kind() == "parenthesized_expression";
        let holds_more = is_in_parentheses && node.only_child().is_some_and(is_and_or);
        return !is_and_or(node) && !holds_more;
    }
    let has_several_items = parent.named_children().nth(1).is_some();
    let is_field = match parent.kind() {
        "field_initializer_list" => {
            node.is(NodeRole::Entry) && parent.parent().is_some_and(is_result)
        }
        "tuple_expression" => is_result(parent),
        _ => false,
    };
    has_several_items && (is_field || is_table(parent))
}

fn is_and_or(node: Node) -> bool {
    node.kind() == "binary_expression" && matches!(&*node.child_text("operator"), "&&" | "||")
}

fn is_table(node: Node) -> bool {
    node.kind() == "array_expression" && node.child("length").is_none()
}

/// Whether a function gives this value, as it is or inside `Ok` or `Some`.
fn is_result(value: Node) -> bool {
    let call = value.parent().and_then(Node::parent);
    let wrapper = call.filter(|call| LISTS.wrappers.contains(&callee(*call)));
    is_returned(wrapper.unwrap_or(value))
}

/// A field of a result cannot be taken away, and gets a near miss.
pub fn removal(part: Node) -> Option<Splice> {
    let parent = part.parent()?;
    if is_and_or(parent) {
        let other = parent.named_children().find(|&other| other != part)?;
        return Some(Splice::new(parent.range(), other.bytes()));
    }
    if !is_table(parent) {
        return None;
    }
    let comma = part.next().filter(|next| next.kind() == ",");
    let end = comma.unwrap_or(part).range().end;
    Some(Splice::new(part.range().start..end, ""))
}
