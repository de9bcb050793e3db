//! Python's guards, and how to take one away.

use super::annotation::is_type_checking;
use super::body::is_stub;
use super::flow::{ends_function, ends_loop_round};
use crate::syntax::{GuardDescription, GuardForm, Node, NodeRole, Splice};

pub fn describe(node: Node) -> Option<GuardDescription> {
    if !node.is(NodeRole::Guard) {
        return None;
    }
    let kind = match node.kind() {
        "elif_clause" => "if_statement",
        kind => kind,
    };
    let form = match kind {
        "return_statement" => GuardForm::Return,
        _ => GuardForm::Other,
    };
    Some(GuardDescription {
        kind,
        form,
        removal: Some(removal(node)),
        edits: edits(node),
    })
}

fn removal(guard: Node) -> Splice {
    if guard.kind() == "elif_clause" {
        let lines = &guard.tree.lines;
        Splice::new(lines.bytes_of(&lines.lines_of(&guard.code_range())), "")
    } else {
        // The guard may be the only statement of its block.
        Splice::new(guard.code_range(), "pass")
    }
}

/// Returns the ways to disable the guard. There are none if that would change nothing.
fn edits(guard: Node) -> Vec<Splice> {
    if guard.function().is_some_and(is_stub) || is_type_checking(guard) {
        return Vec::new();
    }
    match guard.kind() {
        "return_statement" if ends_function(guard) => final_return_edits(guard),
        "continue_statement" if ends_loop_round(guard) => Vec::new(),
        "if_statement" | "elif_clause" | "while_statement" => {
            let mut edits = vec![removal(guard)];
            if let Some(condition) = guard.child("condition") {
                edits.push(Splice::new(condition.range(), "False"));
            }
            edits
        }
        _ => vec![removal(guard)],
    }
}

/// Without this `return` the function would fall off its end, and so return `None`.
fn final_return_edits(statement: Node) -> Vec<Splice> {
    match statement.named_children().next().map(Node::kind) {
        None | Some("none") => Vec::new(),
        // Callers could hardly tell `None` from `False`.
        Some("false") => vec![Splice::new(statement.code_range(), "return True")],
        Some(_) => vec![removal(statement)],
    }
}
