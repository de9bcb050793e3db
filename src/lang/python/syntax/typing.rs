//! Recognises Python that is there for type checkers, though it may run.

use bstr::ByteSlice;

use super::annotation::{annotated_function, is_type_checking, is_type_checking_block};
use super::lists::NAMES;
use super::spelling::{decorator_name, last_name};
use crate::syntax::{NameList, Node, NodeRole};

/// Whether the program would do the same without this node.
pub fn is_only_for_type_checkers(node: Node) -> bool {
    if is_cast_apart_from_value(node) {
        return true;
    }
    match node.kind() {
        "type" => annotated_function(node).is_some() || annotates_unread_variable(node),
        "type_parameter" => node.field() == "type_parameters",
        "type_alias_statement" => true,
        "if_statement" => is_type_checking(node) && node.child("alternative").is_none(),
        "block" => is_type_checking_block(node),
        "decorated_definition" => is_overload(node),
        "function_definition" => is_overridden_stub(node),
        "expression_statement" => node.only_child().is_some_and(defines_type),
        _ => false,
    }
}

/// Whether this is the call or the argument list of `cast(T, value)`.
pub fn wraps_cast_value(node: Node) -> bool {
    match node.kind() {
        "call" => is_cast(node),
        "argument_list" => node.parent().is_some_and(is_cast),
        _ => false,
    }
}

/// Whether this is any piece of `cast(T, value)` but the value.
fn is_cast_apart_from_value(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    if node.field() == "function" {
        return is_cast(parent);
    }
    parent.kind() == "argument_list"
        && wraps_cast_value(parent)
        && parent.named_children().last() != Some(node)
}

fn is_cast(call: Node) -> bool {
    let has_two = |arguments: Node| arguments.named_children().count() == 2;
    call.kind() == "call"
        && NAMES.casts.contains(&call.child_text("function"))
        && call.child("arguments").is_some_and(has_two)
        // Other libraries have a `cast` too.
        && call.tree.text().contains_str("typing")
}

fn is_overload(decorated: Node) -> bool {
    decorated
        .children()
        .any(|part| part.is(NodeRole::Attribute) && decorator_name(part) == "overload")
}

/// Whether this is an overload whose decorator a hunk took away. A later definition takes its name
/// all the same.
fn is_overridden_stub(function: Node) -> bool {
    let has_same_name = |later: Node| {
        let undecorated = later.child("definition").unwrap_or(later);
        undecorated.child_text("name") == function.child_text("name")
    };
    function.child_text("body") == "..."
        && function.is_statement()
        && function.later().any(has_same_name)
}

fn annotates_unread_variable(annotation: Node) -> bool {
    if annotation.parent_kind() != "assignment" {
        return false;
    }
    match annotation
        .ancestors()
        .find(|node| node.is(NodeRole::Container))
    {
        Some(class) => !may_read_annotations(class),
        // Nothing reads the annotations of a module.
        None => true,
    }
}

/// A decorator, a base class or a metaclass may build fields from a class's annotations.
fn may_read_annotations(class: Node) -> bool {
    let ignores_annotations = |base: Node| {
        let without_subscript = base.child("value").unwrap_or(base);
        NAMES
            .bases_ignoring_annotations
            .contains(&last_name(without_subscript))
    };
    let mut bases = class
        .child("superclasses")
        .into_iter()
        .flat_map(Node::named_children);
    let is_decorated = class.attributes().next().is_some();
    is_decorated || !bases.all(ignores_annotations)
}

/// Whether this expression assigns a type alias or a type variable.
fn defines_type(assignment: Node) -> bool {
    if assignment.kind() != "assignment" {
        return false;
    }
    let Some(value) = assignment.child("right") else {
        return false;
    };
    if assignment.child_text("type").contains("TypeAlias") {
        return true;
    }
    let is_listed = |field: &str, names: &NameList| {
        value
            .child(field)
            .is_some_and(|head| names.contains(&last_name(head)))
    };
    match value.kind() {
        "call" => is_listed("function", &NAMES.type_makers),
        // In a function, `list[0]` may well be an item of a variable.
        "subscript" => assignment.function().is_none() && is_listed("value", &NAMES.generic_types),
        _ => false,
    }
}
