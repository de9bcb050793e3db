//! Says whether the value of an expression is used, and whether anything runs after it.

use crate::lang::rust::lists::NAMES;
use crate::syntax::Node;

/// What a node does with the value of one of its children.
enum ValueFate {
    Used,
    Dropped,
    /// The node has that value itself.
    PassedOn,
}

/// Whether something takes the value of this expression.
pub fn gives_value(expression: Node) -> bool {
    if is_if_without_else(expression) || NAMES.loops_without_value.contains(expression.kind()) {
        return false;
    }
    for node in expression.upwards() {
        match fate_in_parent(node) {
            ValueFate::Used => return true,
            ValueFate::Dropped => return false,
            ValueFate::PassedOn => {}
        }
    }
    false
}

fn fate_in_parent(node: Node) -> ValueFate {
    let Some(parent) = node.parent() else {
        return ValueFate::Dropped;
    };
    match (parent.kind(), node.field()) {
        ("expression_statement", _) if parent.has_child(";") => ValueFate::Dropped,
        ("block", _) if !node.is_last_statement() => ValueFate::Dropped,
        (kind, "body") if NAMES.loops.contains(kind) => ValueFate::Dropped,
        (_, "consequence") if is_if_without_else(parent) => ValueFate::Dropped,
        ("function_item", _) if parent.child("return_type").is_none() => ValueFate::Dropped,
        (kind, _) if NAMES.value_wrappers.contains(kind) => ValueFate::PassedOn,
        ("if_expression", "consequence" | "alternative")
        | ("match_arm", "value")
        | ("match_expression", "body") => ValueFate::PassedOn,
        _ => ValueFate::Used,
    }
}

fn is_if_without_else(node: Node) -> bool {
    node.kind() == "if_expression" && node.child("alternative").is_none()
}

/// Whether this is a bare `return` or `continue` that goes where the code would go anyway.
pub fn is_idle_jump(node: Node) -> bool {
    let ends_what_it_leaves = match node.kind() {
        "return_expression" => kind_ended_by(node) == "function_item",
        "continue_expression" => NAMES.loops.contains(kind_ended_by(node)),
        _ => false,
    };
    ends_what_it_leaves && node.only_child().is_none()
}

/// Climbs from an expression for as long as nothing runs after it, and returns the kind of the node
/// at which that ends.
fn kind_ended_by(expression: Node) -> &'static str {
    for node in expression.upwards() {
        let kind = node.parent_kind();
        let ends_block = kind == "block" && node.is_last_statement();
        if !ends_block && !NAMES.branching_kinds.contains(kind) {
            return kind;
        }
    }
    ""
}
