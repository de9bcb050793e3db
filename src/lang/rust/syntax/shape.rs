//! What each piece of Rust adds to the shape of its file.

use bstr::ByteSlice;

use super::lists::NAMES;
use crate::syntax::Normalization;
use crate::syntax::{Node, NodeRole};
use crate::syntax::{Visit, is_spare_comma};

pub fn visit(node: Node) -> Visit {
    match node.kind() {
        _ if node.is(NodeRole::Comment) => Visit::Nothing,
        _ if node.is(NodeRole::Annotation) => Visit::Hidden(Normalization::Annotation),
        _ if node.is(NodeRole::Import) => Visit::Hidden(Normalization::Import),
        // The code of a module in another file has hunks of its own.
        "mod_item" if node.child("body").is_none() => Visit::Hidden(Normalization::Import),
        _ if is_log_statement(node) => Visit::Hidden(Normalization::Logging),
        "expression_statement" if is_jump(node) => Visit::Wrapper(Normalization::LastReturn),
        ";" if node.parent().is_some_and(is_jump) => Visit::Hidden(Normalization::LastReturn),
        "string_literal" => Visit::Text(string_value(node.bytes())),
        "raw_string_literal" => Visit::Text(node.bytes().replace("\r\n", "\n")),
        "integer_literal" | "float_literal" if !node.bytes().starts_with(b"0x") => {
            Visit::Text(node.bytes().replace("_", ""))
        }
        "," if node.parent_kind() == "token_tree" => spare_if(is_spare_in_macro(node)),
        "," => spare_if(is_spare_comma(node, &NAMES.comma_makes_a_tuple)),
        "parenthesized_expression" => Visit::Children,
        "(" | ")" => spare_if(node.parent_kind() == "parenthesized_expression"),
        "block" if is_spare_block(node) => Visit::Children,
        "{" | "}" => spare_if(node.parent().is_some_and(is_spare_block)),
        "expression_statement" if node.parent().is_some_and(is_spare_block) => Visit::Children,
        // The grammar gives `$` and the like in a macro no node of their own.
        "token_repetition" | "token_repetition_pattern" => Visit::Text(without_space(node)),
        _ => Visit::Whole,
    }
}

/// `debug!("{}", names.len());`, with nothing in its arguments that could change anything.
fn is_log_statement(node: Node) -> bool {
    const READERS: &[&str] = &[
        "len",
        "is_empty",
        "display",
        "to_string",
        "as_str",
        "as_ref",
        "is_some",
        "is_none",
        "elapsed",
        "id",
        "name",
    ];
    let call = if node.kind() == "expression_statement" {
        node.only_child()
    } else {
        Some(node)
    };
    let Some(call) =
        call.filter(|call| call.kind() == "macro_invocation" && node.parent_kind() == "block")
    else {
        return false;
    };
    let path = call.child_text("macro");
    let (origin, name) = path.rsplit_once("::").unwrap_or(("", &path));
    let text = node.tree.text();
    let is_logger = match (origin.trim_start_matches(':'), name) {
        ("log" | "tracing", "trace" | "debug" | "info" | "warn" | "error")
        | ("", "trace" | "debug" | "info") => true,
        // A project's own `error!` often returns.
        ("", "warn" | "error") => {
            text.contains_str("use log::") || text.contains_str("use tracing::")
        }
        _ => false,
    };
    let acts = |token: Node| match token.kind() {
        "token_tree" if token.parent_kind() != "token_tree" => false,
        "token_tree" if token.bytes().starts_with(b"(") => token.previous().is_some_and(|name| {
            matches!(name.kind(), "identifier" | "!" | ">") && !READERS.contains(&&*name.text())
        }),
        "token_tree" => token.bytes().starts_with(b"{"),
        "?" => token.previous().is_some_and(Node::is_named),
        kind => matches!(kind, "await" | "mutable_specifier" | "return" | "+=" | "-="),
    };
    is_logger && !text.contains_str(format!("macro_rules! {name}")) && !call.descendants().any(acts)
}

/// `return x;` and its kin, which mean the same without the semicolon.
fn is_jump(statement: Node) -> bool {
    statement.kind() == "expression_statement"
        && statement.only_child().is_some_and(|jump| {
            matches!(
                jump.kind(),
                "return_expression" | "break_expression" | "continue_expression"
            )
        })
}

fn spare_if(is_spare: bool) -> Visit {
    if is_spare {
        Visit::Nothing
    } else {
        Visit::Whole
    }
}

/// Its tokens, then what follows the group: the separator is not a node.
fn without_space(repetition: Node) -> Vec<u8> {
    let tail = repetition
        .bytes()
        .rsplit_str(")")
        .next()
        .unwrap_or_default();
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in repetition.descendants().filter(|part| {
        !part
            .upwards()
            .take(3)
            .any(|node| node.is(NodeRole::Comment))
    }) {
        match part.kind() {
            "token_repetition" | "token_repetition_pattern" => {
                parts.extend(part.bytes().rsplit_str(")").next())
            }
            _ if part.is_leaf() => parts.push(part.bytes()),
            _ => {}
        }
    }
    parts.push(tail);
    parts.join(&0)
}

/// In a macro's arguments `(a,)` may be a tuple, unless the parentheses are those of a call.
fn is_spare_in_macro(comma: Node) -> bool {
    let Some(group) = comma.parent() else {
        return false;
    };
    let is_call = group.parent_kind() != "token_tree"
        || group
            .previous()
            .is_some_and(|before| matches!(before.kind(), "identifier" | "!"));
    comma
        .next()
        .is_some_and(|close| close.next().is_none() && !close.is_named())
        && (is_call
            || !group.bytes().starts_with(b"(")
            || comma.earlier().any(|node| node.kind() == ","))
}

/// The braces that rustfmt puts round a long arm or closure.
fn is_spare_block(block: Node) -> bool {
    block.kind() == "block"
        && matches!(block.parent_kind(), "match_arm" | "closure_expression")
        && block
            .only_child()
            .is_some_and(|value| !value.bytes().ends_with(b";") && !value.kind().ends_with("_item"))
}

/// A backslash at the end of a line swallows the line break and the indentation.
pub fn string_value(literal: &[u8]) -> Vec<u8> {
    let literal = literal.replace("\r\n", "\n");
    let (mut value, mut rest) = (Vec::new(), &literal[..]);
    while !rest.is_empty() {
        let (taken, after) = match rest {
            [b'\\', b'\n', after @ ..] => (&[][..], after.trim_ascii_start()),
            [b'\\', _, ..] => rest.split_at(2),
            _ => rest.split_at(1),
        };
        value.extend(taken);
        rest = after;
    }
    value
}
