//! What each piece of Python adds to the shape of its file.

use bstr::ByteSlice;

use super::lists::NAMES;
use crate::syntax::Normalization;
use crate::syntax::{Node, NodeRole};
use crate::syntax::{Visit, is_spare_comma};

/// Decorators known not to read the annotations of what they decorate.
const BLIND_DECORATORS: &[&str] = &[
    "abstractmethod",
    "asynccontextmanager",
    "cache",
    "cached_property",
    "classmethod",
    "contextmanager",
    "deleter",
    "final",
    "getter",
    "lru_cache",
    "overload",
    "override",
    "property",
    "setter",
    "staticmethod",
];

const TUPLES: &[&str] = &["tuple", "expression_list", "tuple_pattern", "pattern_list"];

pub fn visit(node: Node) -> Visit {
    match (layout(node), super::quiet::visit(node)) {
        (Visit::Whole, Some(quiet)) => quiet,
        // A type named in quotes is a word like any other, except inside `cast`.
        (Visit::Text(_), Some(quiet)) => quiet,
        (visit, _) => visit,
    }
}

fn layout(node: Node) -> Visit {
    let parent = node.parent_kind();
    match node.kind() {
        "comment" if is_encoding_line(node) => Visit::Whole,
        "comment" | "line_continuation" | ";" => Visit::Nothing,
        "expression_statement" if node.only_child().is_some_and(is_constant_text) => Visit::Nothing,
        "expression_statement" if node.only_child().is_some_and(is_bare_local_annotation) => {
            Visit::Hidden(Normalization::Annotation)
        }
        "string" | "concatenated_string" => Visit::Text(string_value(node)),
        "integer" | "float" => Visit::Text(node.bytes().to_ascii_lowercase().replace("_", "")),
        "," if is_spare_comma(node, &NAMES.comma_makes_a_tuple) => Visit::Nothing,
        "(" | ")" if has_optional_parentheses(parent) => Visit::Nothing,
        ":" if matches!(
            parent,
            "typed_parameter" | "typed_default_parameter" | "assignment"
        ) =>
        {
            Visit::Nothing
        }
        "->" => Visit::Nothing,
        "parenthesized_expression"
        | "typed_parameter"
        | "typed_default_parameter"
        | "default_parameter" => Visit::Children,
        "tuple_pattern" if !node.has_child(",") && node.only_child().is_some() => Visit::Children,
        "tuple" | "tuple_pattern" if node.named_children().next().is_none() => {
            Visit::Text(b"()".to_vec())
        }
        kind if TUPLES.contains(&kind) => Visit::As("tuple"),
        "type" if is_unread_annotation(node) => Visit::Hidden(Normalization::Annotation),
        _ => Visit::Whole,
    }
}

fn has_optional_parentheses(kind: &str) -> bool {
    TUPLES.contains(&kind)
        || matches!(
            kind,
            "parenthesized_expression"
                | "import_from_statement"
                | "future_import_statement"
                | "with_clause"
        )
}

/// `# coding: latin-1` decides what every string in the file means.
fn is_encoding_line(comment: Node) -> bool {
    let text = comment.bytes();
    comment.lines().start < 2
        && (text.contains_str("coding:") || text.contains_str("coding="))
        && !text.to_ascii_lowercase().contains_str("utf-8")
}

pub fn is_constant_text(node: Node) -> bool {
    matches!(node.kind(), "string" | "concatenated_string")
        && !node
            .descendants()
            .any(|part| part.kind() == "interpolation")
}

fn is_local(node: Node) -> bool {
    node.ancestors()
        .find(|holder| holder.is(NodeRole::Function) || holder.is(NodeRole::Container))
        .is_some_and(|holder| holder.is(NodeRole::Function))
}

fn is_bare_local_annotation(node: Node) -> bool {
    node.kind() == "assignment" && node.child("right").is_none() && is_local(node)
}

/// The function whose signature holds this annotation.
pub fn annotated_function(annotation: Node) -> Option<Node> {
    match (annotation.field(), annotation.parent_kind()) {
        ("return_type", _) => annotation.parent(),
        ("type", "typed_parameter" | "typed_default_parameter") => annotation.ancestors().nth(2),
        _ => None,
    }
}

/// `functools.lru_cache(9)` is named `lru_cache`.
pub fn decorator_name(decorator: Node) -> String {
    let text = decorator.text();
    text.split(['(', '#'])
        .next()
        .unwrap_or_default()
        .rsplit(['.', '@'])
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned()
}

fn is_unread_annotation(annotation: Node) -> bool {
    match annotated_function(annotation) {
        Some(function) => {
            annotation.tree.lazy_annotations
                && function
                    .attributes()
                    .all(|decorator| BLIND_DECORATORS.contains(&&*decorator_name(decorator)))
        }
        None => annotation.parent_kind() == "assignment" && is_local(annotation),
    }
}

/// One spelling for all the ways to quote, prefix and split a string.
fn string_value(literal: Node) -> Vec<u8> {
    let strings = if literal.kind() == "string" {
        vec![literal]
    } else {
        literal.named_children().collect()
    };
    let mut value = Vec::new();
    for string in strings {
        let prefix = string
            .children()
            .next()
            .map(|start| start.bytes().to_ascii_lowercase())
            .unwrap_or_default();
        if value.is_empty() {
            value.extend(
                prefix
                    .iter()
                    .filter(|letter| b"bt".contains(letter))
                    .chain(b"\""),
            );
        }
        let (is_raw, has_fields) = (
            prefix.contains(&b'r'),
            prefix.contains(&b'f') || prefix.contains(&b't'),
        );
        let inner = string
            .children()
            .next()
            .map_or(0, |start| start.range().end)..string.range().end;
        let quote = prefix
            .iter()
            .filter(|byte| !byte.is_ascii_alphabetic())
            .count();
        let mut done = inner.start;
        for field in string
            .children()
            .filter(|part| part.kind() == "interpolation")
        {
            push_text(
                &mut value,
                &string.tree.text()[done..field.range().start],
                is_raw,
                has_fields,
            );
            push_field(&mut value, field);
            done = field.range().end;
        }
        push_text(
            &mut value,
            &string.tree.text()[done..inner.end.saturating_sub(quote).max(done)],
            is_raw,
            has_fields,
        );
        // An escape at the end of one part must not run into the digits that start the next.
        if value.iter().rev().take(3).any(|&byte| byte == b'\\')
            && value.last().is_some_and(u8::is_ascii_digit)
        {
            value.push(0);
        }
    }
    value
}

fn push_text(value: &mut Vec<u8>, text: &[u8], is_raw: bool, has_fields: bool) {
    let text = text.replace("\r\n", "\n");
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' | b'}' if !has_fields => value.extend([byte, byte]),
            b'\\' if is_raw => value.extend(b"\\\\"),
            b'\\' => match bytes.next() {
                Some(quote @ (b'"' | b'\'')) => value.push(quote),
                Some(b'\n') => {}
                escaped => value.extend([byte].into_iter().chain(escaped)),
            },
            _ => value.push(byte),
        }
    }
}

fn push_field(value: &mut Vec<u8>, field: Node) {
    // `{x = }` prints its own text, and a space in a format or a string means something.
    if field
        .descendants()
        .any(|part| matches!(part.kind(), "=" | "format_specifier" | "string"))
    {
        value.extend(field.bytes());
    } else {
        value.extend(
            field
                .descendants()
                .filter(|part| part.is_leaf())
                .map(Node::bytes)
                .collect::<Vec<_>>()
                .join(&0),
        );
    }
}
