//! Says whether evaluating some code may change something, or leave the function.

use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::calls::{callee_name, calls_macro};
use crate::syntax::Node;

/// Whether this expression, or these arguments of a call or a macro, are known only to read.
pub fn only_reads(code: Node) -> bool {
    for node in code.descendants() {
        let is_other_macro =
            node.kind() == "macro_invocation" && !calls_macro(node, &EXCUSES.reading_macros);
        let is_other_block = is_block_in_macro(node) && node != code;
        let is_other_call = called_name(node).is_some_and(|name| !is_reading_call(&name));
        if is_other_macro || is_other_block || is_other_call || is_acting_token(node) {
            return false;
        }
    }
    true
}

/// Whether this code shows that it changes something. An unknown call is taken to read.
pub fn plainly_acts(code: Node) -> bool {
    code.descendants().any(|node| {
        let is_changing = |name: String| EXCUSES.changing_methods.contains(&name);
        is_acting_token(node) || called_name(node).is_some_and(is_changing)
    })
}

fn is_acting_token(node: Node) -> bool {
    match node.kind() {
        // Before a value, as in `info!(?user)`, the sign only chooses a format.
        "?" => node.previous().is_some_and(Node::is_named),
        kind => EXCUSES.acting_tokens.contains(kind) || EXCUSES.acting_kinds.contains(kind),
    }
}

fn is_block_in_macro(node: Node) -> bool {
    node.kind() == "token_tree" && node.bytes().starts_with(b"{")
}

/// Returns what this node calls. In a macro, a call is only parentheses after some token.
fn called_name(node: Node) -> Option<String> {
    if node.kind() == "call_expression" {
        return callee_name(node);
    }
    let is_inner_parentheses = node.kind() == "token_tree"
        && node.parent_kind() == "token_tree"
        && node.bytes().starts_with(b"(");
    if !is_inner_parentheses {
        return None;
    }
    let before = node.previous()?;
    if matches!(before.kind(), "identifier" | "!" | ">") {
        Some(before.text().into_owned())
    } else {
        None
    }
}

fn is_reading_call(name: &str) -> bool {
    EXCUSES.reading_methods.contains(name)
        || EXCUSES
            .reading_method_prefixes
            .has_prefix_of(name.as_bytes())
}
