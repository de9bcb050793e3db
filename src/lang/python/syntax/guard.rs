//! Python's guards, and how to take one away.

use super::logic::is_stub;
use super::scope::is_type_checking;
use crate::syntax::{GuardDescription, GuardForm, Splice};
use crate::syntax::{Node, NodeRole};

pub fn guard(node: Node) -> Option<GuardDescription> {
    if !node.is(NodeRole::Guard) {
        return None;
    }
    let text = &node.tree.lines;
    let (kind, removal) = match node.kind() {
        "elif_clause" => (
            "if_statement",
            Splice::new(text.bytes_of(&text.lines_of(&node.code_range())), ""),
        ),
        kind => (kind, Splice::new(node.code_range(), "pass")),
    };
    let value = node.named_children().next().map(Node::kind);
    let edits = match kind {
        _ if node.function().is_some_and(is_stub) || is_type_checking(node) => vec![],
        "return_statement" if matches!(value, None | Some("none")) && is_last(node) => vec![],
        // Falling off the end is falsy too.
        "return_statement" if value == Some("false") && is_last(node) => {
            vec![Splice::new(node.code_range(), "return True")]
        }
        "continue_statement"
            if ends(node, |holder| {
                matches!(holder.kind(), "for_statement" | "while_statement")
            }) =>
        {
            vec![]
        }
        "if_statement" | "while_statement" => {
            let never = node
                .child("condition")
                .map(|condition| Splice::new(condition.range(), "False"));
            [removal.clone()].into_iter().chain(never).collect()
        }
        _ => vec![removal.clone()],
    };
    let form = if kind == "return_statement" {
        GuardForm::Return
    } else {
        GuardForm::Other
    };
    Some(GuardDescription {
        kind,
        form,
        removal: Some(removal),
        edits,
    })
}

/// Whether its function would end next anyway.
pub fn is_last(statement: Node) -> bool {
    ends(statement, |holder| holder.is(NodeRole::Function))
}

/// Whether nothing runs between this statement and the end of the body of the nearest such holder.
fn ends(statement: Node, is_holder: fn(Node) -> bool) -> bool {
    for node in statement.upwards() {
        let Some(parent) = node.parent() else { break };
        match parent.kind() {
            _ if is_holder(parent) => return node.field() == "body",
            "block" if node.kind() == "case_clause" || node.is_last_statement() => {}
            "block"
                if parent
                    .parent()
                    .is_some_and(|holder| is_holder(holder) && holder.is(NodeRole::Function))
                    && node
                        .next()
                        .is_some_and(|next| matches!(next.bytes(), b"return" | b"return None")) => {
            }
            // A `return` in `try` skips the `else`, and one in `finally` swallows an exception.
            "try_statement" if node.field() != "body" || !parent.has_child("else_clause") => {}
            "for_statement" | "while_statement" if node.kind() == "else_clause" => {}
            "if_statement" | "elif_clause" | "else_clause" | "except_clause" | "with_statement"
            | "match_statement" | "case_clause" => {}
            _ => break,
        }
    }
    false
}
