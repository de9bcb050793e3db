//! Says whether it is worth asking the compiler if two versions of a file have the same MIR.

use super::calls::callee_name;
use crate::lang::rust::lists::NAMES;
use crate::syntax::{LineRange, Node, NodeRole, SyntaxTree};

pub fn may_compile_alike(tree: &SyntaxTree, other: &SyntaxTree, changed: &[LineRange]) -> bool {
    changed.iter().all(|lines| shows_in_mir(tree, lines)) && operations(tree) == operations(other)
}

/// Whether these lines lie in a function body of which MIR tells everything. MIR leaves out the
/// definitions of types, and code that a `cfg` drops.
fn shows_in_mir(tree: &SyntaxTree, lines: &LineRange) -> bool {
    let function = tree.node_on(lines.start).function();
    let Some(body) = function.and_then(|function| function.child("body")) else {
        return false;
    };
    let is_left_out = |node: Node| node.bytes() == b"cfg" || is_item_touching(node, lines);
    lines.end <= body.lines().end && !body.descendants().any(is_left_out)
}

/// Whether this is an item that lies on these lines, or next to them.
fn is_item_touching(node: Node, lines: &LineRange) -> bool {
    if !node.kind().ends_with("_item") || node.is(NodeRole::Attribute) {
        return false;
    }
    let own = node.tree.lines.lines_of(&node.attributed_range());
    own.start <= lines.end && lines.start <= own.end
}

/// Returns, sorted, what no rewriting with the same MIR adds or takes away: numbers, operators and
/// the functions that are called.
fn operations(tree: &SyntaxTree) -> Vec<String> {
    let mut found: Vec<String> = tree.root().descendants().filter_map(operation).collect();
    found.sort();
    found
}

fn operation(node: Node) -> Option<String> {
    match node.kind() {
        "integer_literal" => counted_number(node),
        "binary_expression" => Some(node.child_text("operator").into_owned()),
        "call_expression" => called_function(node),
        _ => None,
    }
}

/// Returns the literal's value in decimal, however it is written.
fn counted_number(literal: Node) -> Option<String> {
    let uncounted = &NAMES.holders_of_uncounted_numbers;
    if literal
        .upwards()
        .any(|node| uncounted.contains(node.kind()))
    {
        return None;
    }
    let text = literal.text().replace('_', "");
    let without_type = text.split(['u', 'i']).next()?;
    let (radix, digits) = match without_type.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, without_type),
    };
    Some(u128::from_str_radix(digits, radix).ok()?.to_string())
}

fn called_function(call: Node) -> Option<String> {
    let name = callee_name(call)?;
    // A name with a capital makes a struct or a variant, which is no call in MIR.
    if name.starts_with(char::is_lowercase) {
        Some(name)
    } else {
        None
    }
}
