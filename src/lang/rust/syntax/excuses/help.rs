//! Recognises the help text of a command line: in a constant, an attribute or a builder's call.

use bstr::ByteSlice;

use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::attribute::AttributeParts;
use crate::lang::rust::syntax::tokens::{comma_separated, spelling};
use crate::syntax::{NameList, Node};

/// Whether this node is there only for help text.
pub fn is_help(node: Node) -> bool {
    match (node.kind(), node.parent_kind()) {
        ("const_item" | "static_item", _) => is_help_constant(node),
        ("attribute_item", _) => holds_only_help(node),
        ("arguments", _) => node.parent().is_some_and(is_help_call),
        ("." | "field_identifier", "field_expression") => {
            node.parent().is_some_and(is_around_a_builder)
        }
        _ => false,
    }
}

/// Whether this is `builder.help("..")` or its `builder.help`, which both stand for the builder.
pub fn is_around_a_builder(node: Node) -> bool {
    match node.kind() {
        "field_expression" => node.parent().is_some_and(is_help_call),
        _ => is_help_call(node),
    }
}

fn is_help_call(call: Node) -> bool {
    if call.kind() != "call_expression" {
        return false;
    }
    let (Some(method), Some(arguments)) = (call.child("function"), call.child("arguments")) else {
        return false;
    };
    EXCUSES.help_keys.contains(&method.child_text("field"))
        && arguments.only_child().is_some_and(is_text)
        && mentions_any(call, &EXCUSES.command_line_crates)
}

fn is_help_constant(constant: Node) -> bool {
    let name = constant.child_text("name");
    let ends_with_word = |word: &str| name == word || name.ends_with(&format!("_{word}"));
    EXCUSES.help_constants.iter().any(ends_with_word)
        && constant.child("value").is_some_and(is_text)
        && !mentions_any(constant, &EXCUSES.help_parsers)
}

fn holds_only_help(attribute: Node) -> bool {
    let Some(entries) = command_line_entries(attribute) else {
        return false;
    };
    !entries.is_empty() && entries.iter().all(|entry| is_help_entry(entry))
}

/// Returns the text of `#[arg(short, help = "..")]` without its help, if it is such an attribute.
pub fn without_help(attribute: Node) -> Option<Vec<u8>> {
    let mut entries = command_line_entries(attribute)?;
    entries.retain(|entry| !is_help_entry(entry));
    let mut parts = vec![AttributeParts::of(attribute)?.name.as_bytes().to_vec()];
    parts.extend(entries.iter().map(|entry| spelling(entry)));
    Some(parts.join(&b','))
}

fn command_line_entries(attribute: Node) -> Option<Vec<Vec<Node>>> {
    if attribute.kind() != "attribute_item" {
        return None;
    }
    let parts = AttributeParts::of(attribute)?;
    if !EXCUSES.command_line_attributes.contains(&parts.name) {
        return None;
    }
    parts.argument.map(comma_separated)
}

fn is_help_entry(entry: &[Node]) -> bool {
    let [key, equals_sign, value] = entry else {
        return false;
    };
    EXCUSES.help_keys.contains(&key.text()) && equals_sign.kind() == "=" && is_text(*value)
}

fn is_text(node: Node) -> bool {
    matches!(node.kind(), "string_literal" | "raw_string_literal")
}

/// Whether the file of this node names one of these crates.
fn mentions_any(node: Node, crates: &NameList) -> bool {
    let file = node.tree.text();
    crates
        .iter()
        .any(|name| file.contains_str(format!("{name}::")))
}
