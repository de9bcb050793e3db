//! Rust's guards, and how to take one away.

use crate::syntax::node::{Node, Role};
use crate::syntax::{Guard, Splice};

pub fn guard(node: Node) -> Option<Guard> {
    if node.parent_kind() != "block" || !node.is_statement() {
        return None;
    }
    let expression = if node.kind() == "expression_statement" { node.only_child()? } else { node };
    let ends_in_try = node.kind() == "expression_statement" && expression.bytes().ends_with(b"?");
    ((expression.is(Role::Guard) || ends_in_try) && !gives_value(expression))
        .then(|| Guard { lines: node.lines(), removal: removal(node) })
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
            ("expression_statement" | "block" | "unsafe_block" | "else_clause" | "match_block", _)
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
    let text = &statement.source.lines;
    let bytes = statement.attributed_range();
    let whole = text.bytes_of(&text.lines_of(&bytes));
    let stands_alone = text.text()[whole.clone()].trim_ascii().len() == bytes.len();
    Splice::new(if stands_alone { whole } else { bytes }, "")
}
