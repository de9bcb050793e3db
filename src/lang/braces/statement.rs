//! Says where a statement stands, and whether it does anything there.

use super::Braces;
use crate::syntax::{Node, NodeRole};

/// Returns the first token of a node, such as `return` or `if`.
pub fn first_word<'a>(node: Node<'a>) -> &'a [u8] {
    let first = node.descendants().find(|one| one.is_leaf());
    first.map_or(b"", Node::bytes)
}

/// Whether this is one of several statements that run in order.
pub fn runs_in_order(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    let is_in_arm = parent.is(NodeRole::Arm) && node.field() == "body";
    is_in_arm || (parent.is(NodeRole::Block) && node.is_statement())
}

/// Whether this statement is all of a branch, with no braces around it.
pub fn lacks_braces(node: Node) -> bool {
    let is_in_guard = node.parent().is_some_and(|one| one.is(NodeRole::Guard));
    let is_branch = (is_in_guard && matches!(node.field(), "body" | "consequence"))
        || node.parent().is_some_and(|one| one.is(NodeRole::Clause));
    is_branch && node.is_named() && !node.bytes().starts_with(b"{") && !node.is(NodeRole::Block)
}

/// Returns the list that holds a body's statements, which is the body itself in some grammars.
pub fn block_of(body: Node) -> Option<Node> {
    let mut nearest = [body].into_iter().chain(body.children());
    nearest.find(|node| node.is(NodeRole::Block))
}

/// Returns the function, loop, arm or the like that this statement is the last of.
fn ended_by(statement: Node) -> Option<Node> {
    if !runs_in_order(statement) || !statement.is_last_statement() {
        return None;
    }
    let is_part_of_body = |node: &Node| {
        node.is(NodeRole::Block) || (node.field() == "body" && !node.is(NodeRole::Guard))
    };
    statement.ancestors().find(|node| !is_part_of_body(node))
}

impl Braces {
    pub(super) fn is_callable(self, node: Node) -> bool {
        node.is(NodeRole::Function) || self.rules().closures.contains(node.kind())
    }

    /// Returns the function or closure that a `return` here would leave.
    pub(super) fn callable_around(self, node: Node) -> Option<Node> {
        node.ancestors().find(|one| self.is_callable(*one))
    }

    pub(super) fn ends_its_function(self, statement: Node) -> bool {
        ended_by(statement).is_some_and(|holder| self.is_callable(holder))
    }

    /// Whether this jumps to where the program would go anyway.
    pub(super) fn is_idle_jump(self, statement: Node) -> bool {
        let Some(holder) = ended_by(statement) else {
            return false;
        };
        match statement.text().trim_end_matches(';').trim() {
            "return" => self.is_callable(holder) && !self.must_return(holder),
            "continue" => matches!(first_word(holder), b"for" | b"while"),
            // Only a language with no compiler falls through to the next arm unasked.
            "break" => {
                holder.is(NodeRole::Arm) && (self.rules().is_compiled || holder.is_last_statement())
            }
            _ => false,
        }
    }

    pub fn must_return(self, function: Node) -> bool {
        let signature = self.0.signature(function);
        self.rules().is_compiled && signature.is_some_and(|one| !one.results.is_empty())
    }

    pub(super) fn is_stub(self, function: Node) -> bool {
        let block = function.child("body").and_then(block_of);
        let only = block.and_then(Node::only_child);
        only.is_some_and(|statement| self.rules().stubs.matches(statement.bytes()))
    }
}
