//! Says which Rust names can change, or be given, while the code surely keeps its meaning.

use bstr::ByteSlice;

use super::attribute::AttributeParts;
use super::names::{is_binding, mention};
use crate::lang::rust::lists::NAMES;
use crate::syntax::{Mention, Node, NodeRole, Splice};

/// `names` holds pairs of an old and a new name.
pub fn rename(function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
    let mut edits = Vec::new();
    for (old, new) in names {
        let uses = uses_of_variable(function, old);
        if !is_safe_to_rename(&uses) {
            return None;
        }
        for token in uses {
            edits.push(Splice::new(token.range(), new.as_str()));
        }
        for start in uses_in_format_strings(function, old) {
            edits.push(Splice::new(start..start + old.len(), new.as_str()));
        }
    }
    Some(edits)
}

fn uses_of_variable<'a>(function: Node<'a>, name: &str) -> Vec<Node<'a>> {
    function
        .descendants()
        .filter(|token| token.is_leaf() && token.bytes() == name.as_bytes())
        .filter(|token| matches!(mention(*token), Some(Mention::Local | Mention::Reads)))
        .collect()
}

fn is_safe_to_rename(uses: &[Node]) -> bool {
    let Some((&first, later)) = uses.split_first() else {
        return false;
    };
    // Before its binding a name means something else, and so it does in `let a = a + 1`.
    if !is_binding(first) {
        return false;
    }
    if let Some(statement) = first
        .upwards()
        .find(|node| node.kind() == "let_declaration")
        && later.iter().any(|token| statement.holds(*token))
    {
        return false;
    }
    !uses.iter().any(|token| names_a_field_too(*token))
}

/// In `S { size }` the variable names the field too.
fn names_a_field_too(token: Node) -> bool {
    token.kind().starts_with("shorthand") || token.parent_kind().starts_with("shorthand")
}

/// Returns the byte at which the name starts in each `{name}` or `{name:..}` of a macro's strings.
fn uses_in_format_strings(function: Node, name: &str) -> Vec<usize> {
    let is_in_macro = |node: Node| node.ancestors().any(|holder| holder.kind() == "token_tree");
    let mut starts = Vec::new();
    for string in function.descendants() {
        if string.kind() != "string_content" || !is_in_macro(string) {
            continue;
        }
        for placeholder in [format!("{{{name}}}"), format!("{{{name}:")] {
            for brace in string.bytes().find_iter(&placeholder) {
                starts.push(string.range().start + brace + 1);
            }
        }
    }
    starts
}

pub fn is_private(name: Node) -> bool {
    let Some(item) = name.parent() else {
        return false;
    };
    // What holds a member, such as a field or a method, is two levels above it.
    let holder = item.ancestors().nth(1);
    let is_as_public_as_its_holder = holder.is_some_and(|holder| {
        NAMES.holders_of_public_members.contains(holder.kind()) || holder.child("trait").is_some()
    });
    let is_public = item
        .children()
        .any(|part| part.is(NodeRole::Visibility) && part.bytes() == b"pub");
    let mut attributes = item
        .attributes()
        .chain(holder.into_iter().flat_map(Node::attributes));

    NAMES.renamable_items.contains(item.kind())
        && !is_public
        && !is_as_public_as_its_holder
        && attributes.all(ignores_names)
}

/// Other attributes, such as `no_mangle` and `derive(Serialize)`, show a name to the outside.
fn ignores_names(attribute: Node) -> bool {
    if attribute.is(NodeRole::Annotation) {
        return true;
    }
    let Some(parts) = AttributeParts::of(attribute) else {
        return false;
    };
    if parts.name != "derive" {
        return NAMES.attributes_ignoring_names.contains(&parts.name);
    }
    let mut derives = parts.argument.into_iter().flat_map(Node::named_children);
    derives.all(|derive| NAMES.derives_ignoring_names.contains(&derive.text()))
}

/// A constant under `cfg`, or in a trait or an in-line module, may not be what its name means.
pub fn literal_named_by(name: Node) -> Option<Node> {
    let item = name.parent()?;
    let is_in_own_impl = item
        .ancestors()
        .nth(1)
        .is_some_and(|holder| holder.kind() == "impl_item" && holder.child("trait").is_none());
    let is_plain = item.kind() == "const_item"
        && (item.parent_kind() != "declaration_list" || is_in_own_impl)
        && item
            .attributes()
            .all(|attribute| attribute.is(NodeRole::Annotation));
    if !is_plain {
        return None;
    }
    let value = item.child("value")?;
    let unsigned = match value.kind() {
        "unary_expression" if value.has_child("-") => value.only_child()?,
        _ => value,
    };
    if !unsigned.kind().ends_with("_literal") {
        return None;
    }
    Some(value)
}
