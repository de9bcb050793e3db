//! Finds what `--deep` tries below a Python statement, and how to take each such part away.

use super::LISTS;
use crate::lang::python::syntax::spelling::last_name;
use crate::syntax::{Node, Splice};

pub fn is_part(node: Node) -> bool {
    let (Some(parent), true) = (node.parent(), node.is_named()) else {
        return false;
    };
    match parent.kind() {
        "boolean_operator" => without_parentheses(node).kind() != "boolean_operator",
        "conditional_expression" => other_side(node).is_some(),
        _ => node.kind() == "if_clause" || is_table(parent) || is_result(parent),
    }
}

fn without_parentheses(node: Node) -> Node {
    match node.only_child() {
        Some(inner) if node.kind() == "parenthesized_expression" => inner,
        _ => node,
    }
}

fn has_several_items(list: Node) -> bool {
    list.named_children().nth(1).is_some()
}

fn is_table(node: Node) -> bool {
    LISTS.displays.contains(node.kind())
        && node.kind() != "expression_list"
        && node.field() == "right"
        && has_several_items(node)
}

/// Whether this lists the fields of what a function returns.
fn is_result(list: Node) -> bool {
    let is_returned = |value: Node| value.parent_kind() == "return_statement";
    let builds_an_object = |call: Node| {
        let class = call.child("function").map(last_name).unwrap_or_default();
        is_returned(call) && (class.starts_with(char::is_uppercase) || class == "cls")
    };
    let holds_fields = match list.kind() {
        "argument_list" => list.parent().is_some_and(builds_an_object),
        kind => LISTS.displays.contains(kind) && is_returned(list),
    };
    holds_fields && has_several_items(list)
}

/// Returns the other operand of `and` or `or`, or the other value of `a if condition else b`.
fn other_side(node: Node) -> Option<Node> {
    let parent = node.parent()?;
    let (first, last) = (
        parent.named_children().next()?,
        parent.named_children().last()?,
    );
    if node == first {
        Some(last)
    } else if node == last {
        Some(first)
    } else {
        None
    }
}

/// A field of a result cannot be taken away, and gets a near miss.
pub fn removal(part: Node) -> Option<Splice> {
    let parent = part.parent()?;
    if matches!(parent.kind(), "boolean_operator" | "conditional_expression") {
        return Some(Splice::new(parent.range(), other_side(part)?.bytes()));
    }
    // The condition of a `case` has this kind too.
    if part.kind() == "if_clause" {
        return Some(Splice::new(part.range(), ""));
    }
    if !is_table(parent) {
        return None;
    }
    let comma = part.next().filter(|next| next.kind() == ",");
    let end = comma.unwrap_or(part).range().end;
    Some(Splice::new(part.range().start..end, ""))
}
