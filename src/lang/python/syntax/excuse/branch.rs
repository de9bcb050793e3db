//! Hides a branch with its head, where all that it holds is hidden.

use super::effect::is_pure;
use crate::syntax::{Node, Normalization};

/// Returns the first normalization that ignores this `if` or clause. `of_statement` says the same
/// of a statement in it.
pub fn first_to_ignore(
    node: Node,
    of_statement: fn(Node) -> Option<Normalization>,
) -> Option<Normalization> {
    let mut parts = vec![node];
    match node.kind() {
        "if_statement" | "else_clause" => {}
        // The head of such a clause also decides whether the later ones run.
        "elif_clause" | "case_clause" => parts.extend(node.later()),
        _ => return None,
    }

    let mut needed = Normalization::Typing;
    for inner in parts.into_iter().flat_map(Node::descendants) {
        let is_head = matches!(inner.field(), "condition" | "guard");
        if is_head && !is_pure(inner) {
            return None;
        }
        if inner.is_statement() && !matches!(inner.kind(), "if_statement" | "case_clause") {
            needed = needed.max(of_statement(inner)?);
        }
    }
    Some(needed)
}
