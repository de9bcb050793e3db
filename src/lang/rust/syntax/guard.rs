//! Finds Rust's guards, and the edits that disarm them.

use super::flow::{gives_value, is_idle_jump};
use crate::syntax::{GuardDescription, GuardForm, Node, NodeRole, Splice};

pub fn guard(node: Node) -> Option<GuardDescription> {
    if node.kind() == "match_arm" {
        return Some(GuardDescription {
            kind: node.kind(),
            form: GuardForm::Arm,
            removal: None,
            edits: vec![never_matching(node)?],
        });
    }
    let statement = statement_made_of(node);
    // `check()?;` decides whether the code after it runs, as an early return does.
    let is_try_statement =
        statement.is_some_and(|statement| statement != node) && node.bytes().ends_with(b"?");
    if !node.is(NodeRole::Guard) && !is_try_statement {
        return None;
    }

    let removal = match statement {
        Some(statement) if !gives_value(node) => Some(Splice::removing(statement)),
        _ => None,
    };
    let mut edits = Vec::new();
    if !is_idle_jump(node) {
        edits.extend(removal.clone());
        edits.extend(forced_false(node));
    }
    if removal.is_none() && edits.is_empty() {
        return None;
    }
    Some(GuardDescription {
        kind: node.kind(),
        form: form_of(node),
        removal,
        edits,
    })
}

fn form_of(node: Node) -> GuardForm {
    match node.kind() {
        "return_expression" => GuardForm::Return,
        "match_expression" => GuardForm::Match,
        _ => GuardForm::Other,
    }
}

/// Returns the statement of a block that consists of this expression alone, which may be the
/// expression itself.
fn statement_made_of(expression: Node) -> Option<Node> {
    let is_in_block = |node: Node| node.parent_kind() == "block" && node.is_statement();
    let is_wrapper = |node: Node| node.kind() == "expression_statement";
    if is_in_block(expression) && !is_wrapper(expression) {
        return Some(expression);
    }
    let parent = expression.parent()?;
    if is_wrapper(parent) && is_in_block(parent) && parent.only_child() == Some(expression) {
        return Some(parent);
    }
    None
}

/// Returns the edit that keeps an `if` from ever taking its first branch.
fn forced_false(node: Node) -> Option<Splice> {
    if node.kind() != "if_expression" {
        return None;
    }
    let condition = node.child("condition")?;
    if !matches!(condition.kind(), "let_condition" | "let_chain") {
        return Some(Splice::new(condition.range(), "false"));
    }
    // The first branch needs what the pattern binds, so it goes too.
    let replacement = match node.child("alternative").and_then(Node::only_child) {
        Some(other_branch) => other_branch.bytes(),
        None => b"{}",
    };
    Some(Splice::new(node.range(), replacement))
}

/// Only an arm whose values a later one may take can be made never to match.
fn never_matching(arm: Node) -> Option<Splice> {
    let pattern = arm.child("pattern")?;
    if let Some(condition) = pattern.child("condition") {
        return Some(Splice::new(condition.range(), "false"));
    }
    let mut later_patterns = arm.later().filter_map(|later| later.child("pattern"));
    if !later_patterns.any(|later| may_take_over(later, pattern)) {
        return None;
    }
    let end = pattern.range().end;
    Some(Splice::new(end..end, " if false"))
}

fn may_take_over(later: Node, pattern: Node) -> bool {
    if later.child("condition").is_some() {
        return false;
    }
    let is_in_variable = |byte: &u8| byte.is_ascii_lowercase() || *byte == b'_';
    let catches_all = later.bytes().iter().all(is_in_variable);
    catches_all || variant_of(later) == variant_of(pattern)
}

/// Returns `Some` for `Some(1)`.
fn variant_of(pattern: Node) -> String {
    let text = pattern.text();
    let before_fields = text.split(['(', '{']).next().unwrap_or_default();
    before_fields.trim().to_owned()
}
