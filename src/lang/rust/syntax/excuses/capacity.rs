//! Recognises the code that only says how much room a collection will need.

use bstr::ByteSlice;

use super::effects::only_reads;
use crate::lang::rust::lists::EXCUSES;
use crate::lang::rust::syntax::calls::callee_name;
use crate::lang::rust::syntax::tokens::{last_name, spelling};
use crate::syntax::{Node, SyntaxTree};

/// Returns one text for all the ways to make an empty collection of a type, with room or without.
pub fn as_empty_collection(node: Node) -> Option<Vec<u8>> {
    // A field's declaration fixes its type, so there the value need not name it.
    let is_field_value = node.parent_kind() == "field_initializer" && node.field() == "value";
    let default = b"Default::default()";
    if is_field_value && node.bytes() == default {
        return Some(default.to_vec());
    }
    let collection = type_made_empty(node)?;
    if is_field_value {
        return Some(default.to_vec());
    }
    Some([&collection[..], b"::new()"].concat())
}

/// Returns the spelling of the growing collection that this expression makes, if it is empty.
fn type_made_empty(node: Node) -> Option<Vec<u8>> {
    if node.kind() == "macro_invocation" && node.bytes() == b"vec![]" {
        return Some(b"Vec".to_vec());
    }
    let collection = called_type(node)?;
    if !EXCUSES.growing_collections.contains(&last_name(collection)) {
        return None;
    }
    let constructor = callee_name(node)?;
    let arguments = node.child("arguments")?;
    let is_empty = if constructor == "with_capacity" {
        only_reads(arguments) && !reads_a_capacity(node.tree)
    } else {
        EXCUSES.empty_constructors.contains(&constructor)
            && arguments.named_children().next().is_none()
    };
    if is_empty {
        Some(spelling(&[collection]))
    } else {
        None
    }
}

/// Returns the `Vec` of `Vec::new()`.
fn called_type(call: Node) -> Option<Node> {
    if call.kind() != "call_expression" {
        return None;
    }
    call.child("function")?.child("path")
}

/// Whether this is like `names.reserve(n)`.
pub fn only_changes_capacity(call: Node) -> bool {
    let Some(method) = call.child("function") else {
        return false;
    };
    let (Some(receiver), Some(arguments)) = (method.child("value"), call.child("arguments")) else {
        return false;
    };
    let name = method.child_text("field");
    let is_about_capacity = EXCUSES.capacity_methods.contains(&name)
        || (EXCUSES.ambiguous_capacity_methods.contains(&name) && is_growing_collection(receiver));
    is_about_capacity
        && only_reads(receiver)
        && only_reads(arguments)
        && !reads_a_capacity(call.tree)
}

/// Whether this local or field is declared in its file, and as a growing collection each time.
fn is_growing_collection(receiver: Node) -> bool {
    let declarations = match receiver.child("field") {
        Some(field) => declarations_of_field(field),
        None => declarations_of_local(receiver),
    };
    !declarations.is_empty() && declarations.into_iter().all(declares_growing_collection)
}

fn declarations_of_field(field: Node) -> Vec<Node> {
    let position = field.text().parse::<usize>().ok();
    let mut declarations = Vec::new();
    for node in field.tree.root().descendants() {
        if node.kind() == "field_declaration" && node.child_text("name") == field.text() {
            declarations.extend(node.child("type"));
        } else if node.kind() == "ordered_field_declaration_list"
            && node.parent_kind() == "struct_item"
            && let Some(position) = position
        {
            let mut types = node.children().filter(|child| child.field() == "type");
            declarations.extend(types.nth(position));
        }
    }
    declarations
}

/// Returns the type of each parameter and `let` of this name or, where it has none, its value.
fn declarations_of_local(local: Node) -> Vec<Node> {
    let mut declarations = Vec::new();
    for node in local.function().into_iter().flat_map(Node::descendants) {
        let is_binding = matches!(node.kind(), "parameter" | "let_declaration");
        if is_binding && node.child_text("pattern") == local.text() {
            declarations.extend(node.child("type").or(node.child("value")));
        }
    }
    declarations
}

fn declares_growing_collection(type_or_value: Node) -> bool {
    let named_type = match type_or_value.kind() {
        "macro_invocation" => return type_or_value.child_text("macro") == "vec",
        "call_expression" => called_type(type_or_value),
        "reference_type" => type_or_value.child("type"),
        _ => Some(type_or_value),
    };
    named_type.is_some_and(|name| EXCUSES.growing_collections.contains(&last_name(name)))
}

fn reads_a_capacity(tree: &SyntaxTree) -> bool {
    let mut readers = EXCUSES.capacity_readers.iter();
    readers.any(|reader| tree.text().contains_str(format!(".{reader}(")))
}
