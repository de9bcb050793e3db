//! Recognises what only decides whether other code compiles.

use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::attribute::AttributeParts;
use crate::lang::rust::syntax::tokens::{comma_separated, last_name};
use crate::syntax::{Node, NodeRole};

pub fn is_typing(node: Node) -> bool {
    match node.kind() {
        "function_modifiers" => node.bytes() == b"const",
        "const" => node.parent_kind() == "function_modifiers",
        "impl_item" => is_marker_impl(node),
        "type_item" => is_alias(node),
        // A label looks like a lifetime, but is another kind of node.
        "lifetime" | "lifetime_parameter" => true,
        "type_parameters" if node.parent_kind() == "function_item" => {
            !node.has_child("const_parameter")
        }
        "type_arguments" | "type_parameters" => lists_only_lifetimes(node),
        "where_clause" => node.parent_kind() == "function_item",
        _ if node.field() == "type" && node.parent_kind() == "parameter" => {
            is_chosen_by_the_caller(node)
        }
        "mutable_specifier" => matches!(
            node.parent_kind(),
            "let_declaration" | "parameter" | "mut_pattern"
        ),
        "," => node.previous().is_some_and(is_lifetime),
        _ if node.is(NodeRole::Attribute) => is_typing_attribute(node),
        // A `pub` that makes an import an export is part of the import.
        _ => node.is(NodeRole::Visibility) && node.parent_kind() != "use_declaration",
    }
}

/// Whether this type of a parameter is `impl Trait`, or one of its function's type parameters.
fn is_chosen_by_the_caller(written: Node) -> bool {
    let function = written.ancestors().find(|node| node.is(NodeRole::Function));
    let generics = function.and_then(|function| function.child("type_parameters"));
    let mut names = generics
        .into_iter()
        .flat_map(Node::named_children)
        .filter_map(|one| one.child("name"));
    written.kind() == "abstract_type" || names.any(|name| name.bytes() == written.bytes())
}

fn is_lifetime(node: Node) -> bool {
    matches!(node.kind(), "lifetime" | "lifetime_parameter")
}

fn lists_only_lifetimes(list: Node) -> bool {
    list.named_children().all(is_lifetime)
}

/// `Name<'a>` is the same type as `Name`, and `mut name` binds what `name` does.
pub fn is_typing_around_a_name(node: Node) -> bool {
    node.kind() == "mut_pattern"
        || node.kind() == "generic_type"
            && node
                .child("type_arguments")
                .is_some_and(lists_only_lifetimes)
}

fn is_marker_impl(block: Node) -> bool {
    let is_marker = |name: Node| EXCUSES.marker_traits.contains(&last_name(name));
    let is_empty = |body: Node| body.named_children().next().is_none();
    block.child("trait").is_some_and(is_marker) && block.child("body").is_some_and(is_empty)
}

/// In an `impl`, the same syntax gives an associated type, which chooses the code that runs.
pub fn is_alias(node: Node) -> bool {
    let holder = node.ancestors().nth(1).map(Node::kind);
    !matches!(holder, Some("impl_item" | "trait_item"))
}

fn is_typing_attribute(attribute: Node) -> bool {
    let Some(parts) = AttributeParts::of(attribute) else {
        return false;
    };
    if parts.name != "cfg_attr" {
        return EXCUSES.typing_attributes.contains(&parts.name);
    }
    let entries = parts.argument.map(comma_separated).unwrap_or_default();
    let Some((_condition, applied)) = entries.split_first() else {
        return false;
    };
    applied
        .iter()
        .all(|tokens| EXCUSES.typing_attributes.contains(&tokens[0].text()))
}
