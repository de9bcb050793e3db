//! What each piece of Python adds to the shape of its file.

use bstr::ByteSlice;

use super::excuse::without_effect;
use super::lists::NAMES;
use super::{annotation, string};
use crate::syntax::{Node, Normalization, Visit, is_spare_comma};

pub fn visit(node: Node) -> Visit {
    match without_formatting(node) {
        // A string can be hidden too: it may be the type in a `cast`.
        visit @ (Visit::Whole | Visit::Text(_)) => without_effect(node).unwrap_or(visit),
        visit => visit,
    }
}

/// Sees through comments, optional punctuation, the spelling of literals, and unread annotations.
fn without_formatting(node: Node) -> Visit {
    let holds = |is_it: fn(Node) -> bool| node.only_child().is_some_and(is_it);
    match node.kind() {
        "comment" if is_encoding_line(node) => Visit::Whole,
        "comment" | "line_continuation" | ";" | "->" => Visit::Nothing,
        "," if is_spare_comma(node, &NAMES.comma_makes_a_tuple) => Visit::Nothing,
        "(" | ")" if has_optional_parentheses(node.parent_kind()) => Visit::Nothing,
        ":" if NAMES.colon_opens_annotation.contains(node.parent_kind()) => Visit::Nothing,

        "expression_statement" if string::is_docstring(node) => Visit::Nothing,
        "string" | "concatenated_string" => Visit::Text(string::canonical_text(node)),
        "integer" | "float" => Visit::Text(node.bytes().to_ascii_lowercase().replace("_", "")),

        "expression_statement" if holds(annotation::is_bare_local_annotation) => {
            Visit::Hidden(Normalization::Annotation)
        }
        "type" if annotation::is_unread(node) => Visit::Hidden(Normalization::Annotation),

        kind if NAMES.transparent.contains(kind) => Visit::Children,
        kind if NAMES.tuples.contains(kind) => visit_tuple(node),
        _ => Visit::Whole,
    }
}

fn visit_tuple(tuple: Node) -> Visit {
    match tuple.kind() {
        // The grammar takes `(a)` on the left of an assignment for a tuple.
        "tuple_pattern" if !tuple.has_child(",") && tuple.only_child().is_some() => Visit::Children,
        "tuple" | "tuple_pattern" if tuple.named_children().next().is_none() => {
            Visit::Text(b"()".to_vec())
        }
        _ => Visit::As("tuple"),
    }
}

fn has_optional_parentheses(kind: &str) -> bool {
    NAMES.tuples.contains(kind) || NAMES.parentheses_are_optional.contains(kind)
}

/// Whether this is such as `# coding: latin-1`, which decides what every string in the file means.
fn is_encoding_line(comment: Node) -> bool {
    let text = comment.bytes();
    let is_in_first_two_lines = comment.lines().start < 2;
    is_in_first_two_lines
        && (text.contains_str("coding:") || text.contains_str("coding="))
        && !text.to_ascii_lowercase().contains_str("utf-8")
}
