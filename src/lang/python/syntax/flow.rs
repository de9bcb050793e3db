//! Says whether anything runs after a statement, before its function or its loop's round ends.

use super::lists::NAMES;
use crate::syntax::{Node, NodeRole};

/// Whether the function would end next anyway.
pub fn ends_function(statement: Node) -> bool {
    for node in statement.upwards() {
        if node
            .parent()
            .is_some_and(|parent| parent.is(NodeRole::Function))
        {
            return node.field() == "body";
        }
        if !ends_parent(node) && !is_before_final_return(node) {
            return false;
        }
    }
    false
}

/// Whether the nearest loop would go on to its next round anyway.
pub fn ends_loop_round(statement: Node) -> bool {
    for node in statement.upwards() {
        if matches!(node.parent_kind(), "for_statement" | "while_statement") {
            return node.field() == "body";
        }
        if !ends_parent(node) {
            return false;
        }
    }
    false
}

/// Whether nothing more of this node's parent runs once the node has ended.
fn ends_parent(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    // `finally_clause` is left out, since a `return` in one swallows an exception.
    match parent.kind() {
        "block" => node.kind() == "case_clause" || node.is_last_statement(),
        // A `return` in the body of a `try` skips its `else`.
        "try_statement" => node.field() != "body" || !parent.has_child("else_clause"),
        "for_statement" | "while_statement" => node.kind() == "else_clause",
        kind => NAMES.ends_with_its_branch.contains(kind),
    }
}

/// Whether this statement is directly in a function's body, and the next returns nothing.
fn is_before_final_return(statement: Node) -> bool {
    let holder = statement.parent().and_then(Node::parent);
    statement.parent_kind() == "block"
        && holder.is_some_and(|holder| holder.is(NodeRole::Function))
        && statement
            .next()
            .is_some_and(|next| matches!(next.bytes(), b"return" | b"return None"))
}
