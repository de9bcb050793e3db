//! Says what each piece of Rust adds to the shape of its file.

use bstr::ByteSlice;

use super::excuses;
use super::one_line::without_continuations;
use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole, Normalization, Visit, is_spare_comma};

pub fn visit(node: Node) -> Visit {
    if node.is(NodeRole::Comment) {
        return Visit::Nothing;
    }
    if let Some(normalization) = first_to_ignore(node) {
        return Visit::Hidden(normalization);
    }
    if is_spare_punctuation(node) {
        return Visit::Nothing;
    }
    // An excused node is whole under `Format`, so only one that is whole anyway can be excused.
    match plain_visit(node) {
        Visit::Whole => excuses::visit(node).unwrap_or(Visit::Whole),
        plain => plain,
    }
}

/// Says what a node adds where no excuse applies to it.
fn plain_visit(node: Node) -> Visit {
    match node.kind() {
        "string_literal" => Visit::Text(without_continuations(node.bytes())),
        "raw_string_literal" => Visit::Text(node.bytes().replace("\r\n", "\n")),
        "integer_literal" | "float_literal" if !node.bytes().starts_with(b"0x") => {
            Visit::Text(node.bytes().replace("_", ""))
        }
        "parenthesized_expression" => Visit::Children,
        "block" if is_spare_block(node) => Visit::Children,
        "expression_statement" if is_jump(node) => Visit::Wrapper(Normalization::LastReturn),
        "expression_statement" if node.parent().is_some_and(is_spare_block) => Visit::Children,
        kind if NAMES.macro_repetitions.contains(kind) => Visit::Text(repetition_text(node)),
        _ => Visit::Whole,
    }
}

/// Returns the first normalization that ignores this node, if any does.
fn first_to_ignore(node: Node) -> Option<Normalization> {
    // The code of a module in another file has hunks of its own.
    let is_module_elsewhere = node.kind() == "mod_item" && node.child("body").is_none();
    let ends_a_jump = node.kind() == ";" && node.parent().is_some_and(is_jump);
    let is_last_unit = node.kind() == "unit_expression" && node.parent_kind() == "block";
    if node.is(NodeRole::Annotation) {
        Some(Normalization::Annotation)
    } else if excuses::only_brings_names(node) || is_module_elsewhere {
        Some(Normalization::Import)
    } else if ends_a_jump || is_last_unit {
        Some(Normalization::LastReturn)
    } else {
        None
    }
}

/// Whether this is `return x;` or its kin, which mean the same without the semicolon.
fn is_jump(statement: Node) -> bool {
    let is_jump = |expression: Node| NAMES.jumps.contains(expression.kind());
    statement.kind() == "expression_statement" && statement.only_child().is_some_and(is_jump)
}

fn is_spare_punctuation(token: Node) -> bool {
    match token.kind() {
        "," if token.parent_kind() == "token_tree" => is_spare_comma_in_macro(token),
        "," => is_spare_comma(token, &NAMES.comma_makes_a_tuple),
        "(" | ")" => token.parent_kind() == "parenthesized_expression",
        "{" | "}" => token.parent().is_some_and(is_spare_block),
        _ => false,
    }
}

fn is_spare_comma_in_macro(comma: Node) -> bool {
    let (Some(group), Some(next)) = (comma.parent(), comma.next()) else {
        return false;
    };
    let is_trailing = next.next().is_none() && !next.is_named();
    if !is_trailing {
        return false;
    }
    // `(a,)` may be a tuple, unless the parentheses are those of a call.
    let is_callee = |before: Node| matches!(before.kind(), "identifier" | "!");
    let is_call = group.parent_kind() != "token_tree" || group.previous().is_some_and(is_callee);
    let is_only_comma = !comma.earlier().any(|node| node.kind() == ",");
    let may_make_a_tuple = group.bytes().starts_with(b"(") && is_only_comma && !is_call;
    !may_make_a_tuple
}

/// Whether these are the braces that rustfmt puts round a long arm or closure.
fn is_spare_block(block: Node) -> bool {
    if block.kind() != "block" || !matches!(block.parent_kind(), "match_arm" | "closure_expression")
    {
        return false;
    }
    let is_value = |node: Node| !node.bytes().ends_with(b";") && !node.kind().ends_with("_item");
    block.only_child().is_some_and(is_value)
}

/// Returns the tokens of `$(..),*` without white space or comments. The grammar gives the separator
/// no node, so all that follows the parentheses is taken from the text.
fn repetition_text(repetition: Node) -> Vec<u8> {
    /// This is how far above one of its pieces a comment can be, the piece included.
    const COMMENT_DEPTH: usize = 3;

    let mut parts = Vec::new();
    for part in repetition.descendants() {
        let mut nearest = part.upwards().take(COMMENT_DEPTH);
        if nearest.any(|node| node.is(NodeRole::Comment)) {
            continue;
        }
        if NAMES.macro_repetitions.contains(part.kind()) {
            parts.push(after_parentheses(part));
        } else if part.is_leaf() {
            parts.push(part.bytes());
        }
    }
    parts.push(after_parentheses(repetition));
    parts.join(&0)
}

fn after_parentheses(repetition: Node<'_>) -> &[u8] {
    repetition
        .bytes()
        .rsplit_str(")")
        .next()
        .unwrap_or_default()
}
