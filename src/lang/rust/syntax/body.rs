//! Finds the function bodies in which two versions of a file differ, where a switch can hold both.

use std::ops::Range;

use bstr::ByteSlice;

use super::attribute::AttributeParts;
use super::one_line::one_line;
use super::reach::is_const;
use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole, Splice, SyntaxTree};

/// Returns `None` unless `edited` differs only in bodies that could sit beside their originals and
/// be chosen at run time. Each body is put on one line, so that no other line moves.
pub fn other_bodies(original: &SyntaxTree, edited: &SyntaxTree) -> Option<Vec<Splice>> {
    if !original.parsed_cleanly || !edited.parsed_cleanly || reads_its_positions(original) {
        return None;
    }
    let original_bodies = outermost_bodies(original);
    let edited_bodies = outermost_bodies(edited);
    if original_bodies.len() != edited_bodies.len() {
        return None;
    }

    let mut splices = Vec::new();
    let mut old_done = 0;
    let mut new_done = 0;
    for (old, new) in original_bodies.into_iter().zip(edited_bodies) {
        let before_old = old_done..old.range().start;
        let before_new = new_done..new.range().start;
        if !is_same_code(original, before_old, edited, before_new) {
            return None;
        }
        if !is_same_code(original, old.range(), edited, new.range()) {
            splices.push(switchable_body(old, new)?);
        }
        old_done = old.range().end;
        new_done = new.range().end;
    }
    let old_rest = old_done..original.text().len();
    let new_rest = new_done..edited.text().len();
    if !is_same_code(original, old_rest, edited, new_rest) {
        return None;
    }
    Some(splices)
}

/// Returns the edit that puts the new body in place of the old, if a switch can hold both.
fn switchable_body(old: Node, new: Node) -> Option<Splice> {
    if !can_switch(old) || !can_switch(new) {
        return None;
    }
    Some(Splice::new(old.range(), one_line(new.tree, new.range())?))
}

/// Whether the function around this line could hold a switch.
pub fn is_switchable(tree: &SyntaxTree, line: usize) -> bool {
    let outermost = tree.node_on(line).outermost_function_around();
    outermost
        .and_then(|function| function.child("body"))
        .is_some_and(can_switch)
}

/// Such a file would see that a body has been put on one line.
fn reads_its_positions(tree: &SyntaxTree) -> bool {
    let mut readers = NAMES.position_readers.iter();
    readers.any(|name| tree.text().contains_str(name))
}

fn outermost_bodies(tree: &SyntaxTree) -> Vec<Node<'_>> {
    tree.root()
        .descendants()
        .filter(|node| node.is(NodeRole::Function) && node.function().is_none())
        .filter_map(|function| function.child("body"))
        .collect()
}

/// Whether two stretches of source are the same, comments and white space aside.
fn is_same_code(
    original: &SyntaxTree,
    old: Range<usize>,
    edited: &SyntaxTree,
    new: Range<usize>,
) -> bool {
    if original.text()[old.clone()] == edited.text()[new.clone()] {
        return true;
    }
    let old = one_line(original, old);
    old.is_some() && old == one_line(edited, new)
}

fn can_switch(body: Node) -> bool {
    let Some(function) = body.parent() else {
        return false;
    };
    let mut attributes = function.upwards().flat_map(Node::attributes);
    let is_unswitchable = |node: Node| NAMES.unswitchable_kinds.contains(node.kind());
    !is_const(function)
        && !returns_impl_trait(function)
        && attributes.all(leaves_bodies_alone)
        && !body.descendants().any(is_unswitchable)
}

/// Two bodies may give two types for one `impl Trait`.
fn returns_impl_trait(function: Node) -> bool {
    let Some(result) = function.child("return_type") else {
        return false;
    };
    result
        .descendants()
        .any(|part| part.kind() == "abstract_type")
}

pub fn leaves_bodies_alone(attribute: Node) -> bool {
    attribute.is(NodeRole::Annotation)
        || attribute.bytes().starts_with(b"#[macro_use")
        || AttributeParts::of(attribute)
            .is_some_and(|parts| NAMES.inert_attributes.contains(&parts.name))
}
