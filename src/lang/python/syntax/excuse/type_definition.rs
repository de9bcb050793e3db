//! Recognises what defines a type for checkers: an alias, a type variable, a `Protocol` or a
//! `TypedDict`.

use std::collections::HashSet;

use super::lists::EXCUSES;
use super::origin::{calls_one_of, comes_from};
use crate::lang::python::syntax::lists::NAMES;
use crate::lang::python::syntax::spelling::last_name;
use crate::lang::python::syntax::usage::identifiers;
use crate::syntax::Node;

/// Returns the name of the type that this statement defines.
pub fn defined_name(statement: Node) -> Option<Node> {
    match statement.kind() {
        "class_definition" if only_describes(statement) => statement.child("name"),
        "type_alias_statement" => {
            let left = statement.child("left")?;
            // The grammar takes `type(a).b = c` for an alias too.
            identifiers(left).find(|name| name.range().start == left.range().start)
        }
        "expression_statement" => {
            let assignment = statement.only_child()?;
            let name = assignment.child("left")?;
            let is_definition = name.kind() == "identifier" && assigns_type(assignment, name);
            is_definition.then_some(name)
        }
        _ => None,
    }
}

fn assigns_type(assignment: Node, name: Node) -> bool {
    let Some(value) = assignment.child("right") else {
        return false;
    };
    if assignment.kind() != "assignment" {
        return false;
    }
    if assignment.child_text("type").contains("TypeAlias") {
        return true;
    }
    match value.kind() {
        "call" => calls_one_of(value, &EXCUSES.type_makers),
        // In a function, `list[0]` may well be an item of a variable.
        _ if assignment.function().is_some() => false,
        "subscript" if is_named_as_class(name) && is_named_as_class(without_subscript(value)) => {
            true
        }
        "subscript" => is_generic_type(value),
        "binary_operator" | "parenthesized_expression" => is_union(value),
        _ => false,
    }
}

fn is_generic_type(value: Node) -> bool {
    let head = without_subscript(value);
    value.kind() == "subscript"
        && (EXCUSES.generic_types.contains(&last_name(head))
            || comes_from(head, &NAMES.typing_modules))
}

/// Whether this is such as `str | Path`.
fn is_union(value: Node) -> bool {
    let mut has_sure_type = false;
    let mut parts = vec![value];
    while let Some(part) = parts.pop() {
        if part.kind() == "parenthesized_expression" || part.child_text("operator") == "|" {
            parts.extend(part.named_children());
        } else if EXCUSES.plain_types.contains(&part.text()) || is_generic_type(part) {
            has_sure_type = true;
        } else if !is_named_as_class(without_subscript(part)) {
            return false;
        }
    }
    has_sure_type && value.bytes().contains(&b'|')
}

fn is_named_as_class(expression: Node) -> bool {
    let name = last_name(expression);
    let name = name.trim_start_matches('_');
    matches!(expression.kind(), "identifier" | "attribute")
        && name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
}

fn without_subscript(expression: Node) -> Node {
    match expression.child("value") {
        Some(head) if expression.kind() == "subscript" => head,
        _ => expression,
    }
}

/// Returns the last name of each base of a class. A keyword such as `metaclass=` is given whole.
pub fn base_names(class: Node) -> Vec<String> {
    let bases = class.child("superclasses").into_iter();
    bases
        .flat_map(Node::named_children)
        .map(|base| last_name(without_subscript(base)).into_owned())
        .collect()
}

/// The classes of a file that are a `TypedDict`, or extend one.
struct TypedDicts(HashSet<String>);

/// Whether this class is a `Protocol` or a `TypedDict`.
pub fn only_describes(class: Node) -> bool {
    let typed_dicts = class.tree.remember(|| {
        let mut names = HashSet::new();
        let nodes = class.tree.root().descendants();
        for other in nodes.filter(|node| node.kind() == "class_definition") {
            let bases = base_names(other);
            if bases
                .iter()
                .any(|base| base == "TypedDict" || names.contains(base))
            {
                names.insert(other.child_text("name").into_owned());
            }
        }
        TypedDicts(names)
    });
    // A class that extends a protocol is an ordinary one, but that is not so of a `TypedDict`.
    base_names(class)
        .iter()
        .any(|base| EXCUSES.describing_bases.contains(base) || typed_dicts.0.contains(base))
}
