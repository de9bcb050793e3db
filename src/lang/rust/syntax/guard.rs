//! Rust's guards, and how to take one away.

use crate::syntax::{GuardDescription, GuardForm, Splice};
use crate::syntax::{Node, NodeRole};

pub fn guard(node: Node) -> Option<GuardDescription> {
    if node.kind() == "match_arm" {
        return never_matches(node).map(|edit| GuardDescription {
            kind: "match_arm",
            form: GuardForm::Arm,
            removal: None,
            edits: vec![edit],
        });
    }
    let is_whole_statement = |node: Node| node.parent_kind() == "block" && node.is_statement();
    let statement = node
        .upwards()
        .take(2)
        .find(|holder| is_whole_statement(*holder))
        .filter(|holder| {
            let is_wrapper = holder.kind() == "expression_statement";
            is_wrapper == (*holder != node) && (!is_wrapper || holder.only_child() == Some(node))
        });
    let ends_in_try =
        statement.is_some_and(|statement| statement != node) && node.bytes().ends_with(b"?");
    if !(node.is(NodeRole::Guard) || ends_in_try) {
        return None;
    }
    let removal = statement.filter(|_| !gives_value(node)).map(removal);
    let is_idle = match node.kind() {
        "return_expression" => node.only_child().is_none() && ends(node, &["function_item"]),
        "continue_expression" => {
            node.only_child().is_none()
                && ends(
                    node,
                    &["for_expression", "while_expression", "loop_expression"],
                )
        }
        _ => false,
    };
    let edits: Vec<Splice> = removal
        .iter()
        .cloned()
        .chain(forced_false(node))
        .filter(|_| !is_idle)
        .collect();
    let form = match node.kind() {
        "return_expression" => GuardForm::Return,
        "match_expression" => GuardForm::Match,
        _ => GuardForm::Other,
    };
    (removal.is_some() || !edits.is_empty()).then(|| GuardDescription {
        kind: node.kind(),
        form,
        removal,
        edits,
    })
}

fn forced_false(node: Node) -> Option<Splice> {
    let condition = node
        .child("condition")
        .filter(|_| node.kind() == "if_expression")?;
    if !matches!(condition.kind(), "let_condition" | "let_chain") {
        return Some(Splice::new(condition.range(), "false"));
    }
    // The first branch needs what the pattern binds, so it goes too.
    let otherwise = node.child("alternative").and_then(Node::only_child);
    Some(Splice::new(
        node.range(),
        otherwise.map_or(&b"{}"[..], Node::bytes),
    ))
}

/// Only an arm whose values a later one may take can be made never to match.
fn never_matches(arm: Node) -> Option<Splice> {
    let pattern = arm.child("pattern")?;
    if let Some(condition) = pattern.child("condition") {
        return Some(Splice::new(condition.range(), "false"));
    }
    let head = |pattern: Node| {
        pattern
            .text()
            .split(['(', '{'])
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned()
    };
    let takes_over = |later: Node| {
        let is_catch_all = later
            .bytes()
            .iter()
            .all(|byte| byte.is_ascii_lowercase() || *byte == b'_');
        later.child("condition").is_none() && (is_catch_all || head(later) == head(pattern))
    };
    let end = pattern.range().end;
    arm.later()
        .filter_map(|arm| arm.child("pattern"))
        .any(takes_over)
        .then(|| Splice::new(end..end, " if false"))
}

/// Whether nothing runs between this expression and the end of the body of the nearest holder of these kinds.
fn ends(expression: Node, holders: &[&str]) -> bool {
    for node in expression.upwards() {
        match node.parent_kind() {
            kind if holders.contains(&kind) => return true,
            "block" if node.is_last_statement() => {}
            "expression_statement"
            | "if_expression"
            | "else_clause"
            | "match_arm"
            | "match_block"
            | "match_expression" => {}
            _ => break,
        }
    }
    false
}

/// Whether something takes the value of this expression.
pub fn gives_value(expression: Node) -> bool {
    let is_unit = match expression.kind() {
        "if_expression" => expression.child("alternative").is_none(),
        kind => matches!(kind, "for_expression" | "while_expression"),
    };
    for node in expression.upwards().take_while(|_| !is_unit) {
        let Some(parent) = node.parent() else { break };
        match (parent.kind(), node.field()) {
            ("expression_statement", _) if parent.has_child(";") => break,
            ("block", _) if !node.is_last_statement() => break,
            ("for_expression" | "while_expression" | "loop_expression", "body") => break,
            ("if_expression", "consequence") if parent.child("alternative").is_none() => break,
            ("function_item", _) => return parent.child("return_type").is_some(),
            (
                "expression_statement" | "block" | "unsafe_block" | "else_clause" | "match_block",
                _,
            )
            | ("if_expression", "consequence" | "alternative")
            | ("match_arm", "value")
            | ("match_expression", "body") => {}
            _ => return true,
        }
    }
    false
}

/// Takes the statement's attributes with it, and its lines too if it has them to itself.
pub fn removal(statement: Node) -> Splice {
    let text = &statement.tree.lines;
    let bytes = statement.attributed_range();
    let whole = text.bytes_of(&text.lines_of(&bytes));
    let stands_alone = text.text()[whole.clone()].trim_ascii().len() == bytes.len();
    Splice::new(if stands_alone { whole } else { bytes }, "")
}
