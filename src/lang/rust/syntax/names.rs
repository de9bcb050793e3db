//! Says what an item is called, and what a token does with a name.

use crate::lang::rust::lists::NAMES;
use crate::syntax::{Mention, Node, NodeRole};

/// Returns the name of an item. An `impl` has that of its type, or `<Type as Trait>`.
pub fn name_of(item: Node) -> String {
    let Some(name) = item.child("name").or(item.child("type")) else {
        return String::new();
    };
    // A type's parameters come and go while its functions stay the same.
    let text = name.text();
    let bare = text.split('<').next().unwrap_or_default();
    match item.child("trait") {
        Some(implemented) => format!("<{bare} as {}>", implemented.text()),
        None => bare.to_owned(),
    }
}

pub fn mention(token: Node) -> Option<Mention> {
    if !NAMES.identifiers.contains(token.kind()) {
        return None;
    }
    let mention = if token.ancestors().any(|node| node.is(NodeRole::Import)) {
        mention_in_import(token)
    } else if is_declared(token) {
        Mention::Declares
    } else if token.kind() == "shorthand_field_identifier" || is_binding(token) {
        Mention::Local
    } else if is_member(token) {
        Mention::Refers
    } else {
        Mention::Reads
    };
    Some(mention)
}

/// Only the last name of a path is imported.
fn mention_in_import(name: Node) -> Mention {
    let next = name.next().or_else(|| name.parent()?.next());
    if next.is_some_and(|next| next.kind() == "::") {
        Mention::Refers
    } else {
        Mention::Imports
    }
}

fn is_declared(name: Node) -> bool {
    let parent = name.parent_kind();
    name.field() == "name" && (parent.ends_with("_item") || NAMES.declaring_kinds.contains(parent))
}

/// Whether the name is looked up in something else, as `b` is in `a.b` and `a::b`.
fn is_member(name: Node) -> bool {
    let is_separator = |before: Node| matches!(before.kind(), "::" | ".");
    name.kind() == "field_identifier" || name.previous().is_some_and(is_separator)
}

/// Whether a pattern binds this name. One with a capital is a constant or a variant.
pub fn is_binding(name: Node) -> bool {
    let parent = name.parent_kind();
    let is_part_of_pattern =
        parent.ends_with("_pattern") && !matches!(name.field(), "type" | "condition");
    let is_pattern =
        name.field() == "pattern" || parent == "closure_parameters" || is_part_of_pattern;
    name.kind() == "identifier" && is_pattern && !name.text().starts_with(char::is_uppercase)
}
