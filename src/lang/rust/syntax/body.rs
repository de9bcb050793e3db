//! The function bodies in which two versions of a file differ.

use std::ops::Range;

use bstr::ByteSlice;

use super::attribute_parts;
use super::reach::is_const;
use super::shape::string_value;
use crate::syntax::{Node, NodeRole};
use crate::syntax::{Splice, SyntaxTree};

/// Attributes that leave a function's body as it is written.
const INERT: &[&str] = &[
    "cfg",
    "cfg_attr",
    "deprecated",
    "track_caller",
    "no_mangle",
    "automatically_derived",
];

/// `None` unless `other` differs only in bodies that could sit beside their originals and be chosen at run time.
/// Each body is put on one line, so that no other line moves.
pub fn other_bodies(tree: &SyntaxTree, other: &SyntaxTree) -> Option<Vec<Splice>> {
    let tells_its_lines = ["line!", "column!", "Location::caller"]
        .iter()
        .any(|word| tree.text().contains_str(word));
    let (own, theirs) = (outermost_bodies(tree), outermost_bodies(other));
    if !tree.parsed_cleanly || !other.parsed_cleanly || tells_its_lines || own.len() != theirs.len()
    {
        return None;
    }
    let (mut bodies, mut done) = (Vec::new(), (0, 0));
    let is_same = |own: Range<usize>, theirs: Range<usize>| {
        tree.text()[own.clone()] == other.text()[theirs.clone()]
            || one_line(tree, own).is_some_and(|text| Some(text) == one_line(other, theirs))
    };
    for (own, theirs) in own.into_iter().zip(theirs) {
        is_same(done.0..own.range().start, done.1..theirs.range().start).then_some(())?;
        if !is_same(own.range(), theirs.range()) {
            (can_switch(own) && can_switch(theirs)).then_some(())?;
            bodies.push(Splice {
                range: own.range(),
                text: one_line(other, theirs.range())?,
            });
        }
        done = (own.range().end, theirs.range().end);
    }
    is_same(done.0..tree.text().len(), done.1..other.text().len()).then_some(bodies)
}

/// Whether the function around this line could hold a switch.
pub fn is_switchable(tree: &SyntaxTree, line: usize) -> bool {
    let function = tree
        .node_on(line)
        .upwards()
        .filter(|node| node.is(NodeRole::Function))
        .last();
    function
        .and_then(|function| function.child("body"))
        .is_some_and(can_switch)
}

fn outermost_bodies(tree: &SyntaxTree) -> Vec<Node<'_>> {
    let functions = tree
        .root()
        .descendants()
        .filter(|node| node.is(NodeRole::Function) && node.function().is_none());
    functions
        .filter_map(|function| function.child("body"))
        .collect()
}

fn can_switch(body: Node) -> bool {
    let Some(function) = body.parent() else {
        return false;
    };
    let is_inert = |attribute: Node| {
        attribute.is(NodeRole::Annotation)
            || attribute_parts(attribute).is_some_and(|(name, _)| INERT.contains(&&*name))
    };
    // Two bodies may give two types for one `impl Trait`, and an `impl` holds outside its block.
    let has_opaque_type = function.child("return_type").is_some_and(|kind| {
        kind.descendants()
            .any(|part| part.kind() == "abstract_type")
    });
    !is_const(function)
        && !has_opaque_type
        && function
            .upwards()
            .flat_map(Node::attributes)
            .all(|attribute| is_inert(attribute) || attribute.bytes().starts_with(b"#[macro_use"))
        && !body
            .descendants()
            .any(|node| matches!(node.kind(), "impl_item" | "inner_attribute_item"))
}

/// These bytes without comments or line breaks. `None` if they hold a raw string of several lines.
fn one_line(tree: &SyntaxTree, range: Range<usize>) -> Option<Vec<u8>> {
    let (mut text, mut done) = (Vec::new(), range.start);
    let squeeze = |text: &mut Vec<u8>, code: &[u8]| {
        for &byte in code {
            match byte.is_ascii_whitespace() {
                true => text.extend(text.last().filter(|&&last| last != b' ').map(|_| b' ')),
                false => text.push(byte),
            }
        }
    };
    for node in tree.nodes_in(range.clone()) {
        let replacement = match node.kind() {
            _ if node.range().start < done => continue,
            _ if node.is(NodeRole::Comment) => None,
            "string_literal" => Some(string_value(node.bytes()).replace("\n", "\\n")),
            "raw_string_literal" if node.bytes().contains(&b'\n') => return None,
            "raw_string_literal" | "char_literal" => Some(node.bytes().to_vec()),
            _ => continue,
        };
        squeeze(&mut text, &tree.text()[done..node.range().start]);
        match replacement {
            Some(literal) => text.extend(literal),
            None => squeeze(&mut text, b" "),
        }
        done = node.range().end.min(range.end);
    }
    squeeze(&mut text, &tree.text()[done..range.end]);
    Some(text)
}

/// What no rewriting with the same MIR adds or takes away: numbers, operators and the functions called.
pub fn operations(tree: &SyntaxTree) -> Vec<String> {
    let operation = |node: Node| match node.kind() {
        "integer_literal"
            if !node
                .upwards()
                .any(|holder| matches!(holder.kind(), "token_tree" | "array_type")) =>
        {
            let text = node.text().replace('_', "");
            let digits = text.split(['u', 'i']).next()?;
            let (radix, digits) = [("0x", 16), ("0o", 8), ("0b", 2)]
                .into_iter()
                .find_map(|(mark, radix)| Some((radix, digits.strip_prefix(mark)?)))
                .unwrap_or((10, digits));
            u128::from_str_radix(digits, radix)
                .ok()
                .map(|number| number.to_string())
        }
        "binary_expression" => Some(node.child_text("operator").into_owned()),
        "call_expression" => {
            let callee = node.child("function")?;
            let callee = callee.child("function").unwrap_or(callee);
            let name = callee
                .child("field")
                .or(callee.child("name"))
                .unwrap_or(callee)
                .text()
                .into_owned();
            name.starts_with(char::is_lowercase).then_some(name)
        }
        _ => None,
    };
    let mut found: Vec<String> = tree.root().descendants().filter_map(operation).collect();
    found.sort();
    found
}
