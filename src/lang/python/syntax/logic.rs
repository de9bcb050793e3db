//! Tells the Python that does something from the Python that only declares something.

use super::annotation::is_type_checking;
use super::body::is_stub;
use super::lists::NAMES;
use super::string::is_docstring;
use crate::syntax::{Node, NodeRole};

pub fn is_logic(token: Node) -> bool {
    let Some(statement) = token.upwards().find(|node| node.is_statement()) else {
        return false;
    };
    if statement.is(NodeRole::Import) || is_docstring(statement) || declares_field(statement) {
        return false;
    }
    if let Some(function) = token.function() {
        return !is_stub(function);
    }
    // Outside functions, only what decides or calls is logic.
    token
        .upwards()
        .take_while(|node| !is_declaration(*node))
        .any(decides_or_calls)
}

fn is_declaration(node: Node) -> bool {
    node.is(NodeRole::Function) || node.is(NodeRole::Container) || node.is(NodeRole::Attribute)
}

fn decides_or_calls(node: Node) -> bool {
    match node.kind() {
        "expression_statement" => node
            .only_child()
            .is_some_and(|inner| inner.kind() == "call"),
        "lambda" => true,
        _ => node.is(NodeRole::Guard) && !is_type_checking(node) && !holds_only_imports(node),
    }
}

fn holds_only_imports(guard: Node) -> bool {
    guard
        .descendants()
        .skip(1)
        .filter(|node| node.is_statement())
        .all(|statement| statement.is(NodeRole::Import) || statement.kind() == "pass_statement")
}

/// Whether this is such as `self.size = size` or `self.seen = []`, directly in a constructor. That
/// is Python's way to declare a field.
fn declares_field(statement: Node) -> bool {
    let (Some(function), Some(assignment)) = (statement.function(), statement.only_child()) else {
        return false;
    };
    let is_in_constructor =
        function.child_text("name") == "__init__" && statement.parent() == function.child("body");
    is_in_constructor
        && assignment.kind() == "assignment"
        && assignment.child_text("left").starts_with("self.")
        && assignment.child("right").is_some_and(is_plain_value)
}

fn is_plain_value(value: Node) -> bool {
    if NAMES.collections.contains(value.kind()) {
        return value.named_children().next().is_none();
    }
    value.bytes() == b"set()" || NAMES.plain_values.contains(value.kind())
}
