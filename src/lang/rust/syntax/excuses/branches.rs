//! Finds the statements, branches and arms that do nothing but log, or what is routine.
//!
//! An empty branch counts as one that only logs. So a guard around a log call is hidden with that
//! call and without it.

use super::effects::only_reads;
use super::logging::is_log_call;
use super::routine::{is_routine_call, is_unreachable};
use crate::syntax::{Node, NodeRole, Normalization};

/// Branches are followed only this deep, so that no source can overflow the stack.
const DEEPEST_NESTING: usize = 16;

/// Returns the first normalization that hides this statement, `else` or arm, or this arm's value.
pub fn first_to_hide(node: Node) -> Option<Normalization> {
    if node.kind() == "match_arm" && is_unreachable_arm(node) {
        return Some(Normalization::Routine);
    }
    let is_statement =
        matches!(node.parent_kind(), "block" | "expression_statement") && node.is_named();
    let is_value_of_arm = node.parent_kind() == "match_arm" && node.field() == "value";
    if is_statement || is_value_of_arm || node.kind() == "else_clause" {
        first_to_ignore_all_of(node, 0)
    } else {
        None
    }
}

/// Whether this arm does nothing that a test should mind, so that no other value is a wrong one.
pub fn has_nothing_to_test(arm: Node) -> bool {
    let value = arm.child("value");
    is_unreachable_arm(arm) || value.and_then(first_to_hide).is_some()
}

fn is_unreachable_arm(arm: Node) -> bool {
    let condition = arm
        .child("pattern")
        .and_then(|pattern| pattern.child("condition"));
    arm.child("value").is_some_and(only_says_unreachable) && condition.is_none_or(only_reads)
}

fn only_says_unreachable(code: Node) -> bool {
    let mut inner = code;
    while matches!(inner.kind(), "block" | "expression_statement") {
        match inner.only_child() {
            Some(child) => inner = child,
            None => return false,
        }
    }
    is_unreachable(inner)
}

fn first_to_ignore_all_of(code: Node, depth: usize) -> Option<Normalization> {
    if depth > DEEPEST_NESTING {
        return None;
    }
    match code.kind() {
        "else_clause" if code.only_child().is_some_and(only_says_unreachable) => {
            Some(Normalization::Routine)
        }
        "expression_statement" | "else_clause" | "block" => {
            let parts = code.named_children();
            first_to_ignore_each(parts.filter(|part| !part.is(NodeRole::Attribute)), depth)
        }
        "if_expression" => first_to_ignore_if(code, depth),
        "unit_expression" => Some(Normalization::Logging),
        _ if is_log_call(code) => Some(Normalization::Logging),
        _ if is_routine_call(code) => Some(Normalization::Routine),
        _ => None,
    }
}

fn first_to_ignore_if(branching: Node, depth: usize) -> Option<Normalization> {
    let consequence = branching.child("consequence")?;
    let alternative = branching.child("alternative");
    let needed = if alternative.is_none() && only_says_unreachable(consequence) {
        Normalization::Routine
    } else {
        first_to_ignore_each([consequence].into_iter().chain(alternative), depth)?
    };
    if only_reads(branching.child("condition")?) {
        Some(needed)
    } else {
        None
    }
}

fn first_to_ignore_each<'a>(
    parts: impl Iterator<Item = Node<'a>>,
    depth: usize,
) -> Option<Normalization> {
    let mut needed = Normalization::Logging;
    for part in parts {
        needed = needed.max(first_to_ignore_all_of(part, depth + 1)?);
    }
    Some(needed)
}
