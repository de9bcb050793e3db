//! Says whether a decorator, a base class or other code may read the annotations of a definition.

use std::collections::HashSet;
use std::sync::Arc;

use super::lists::EXCUSES;
use super::origin::{calls_one_of, comes_from};
use super::type_definition::base_names;
use crate::lang::python::syntax::lists::NAMES;
use crate::lang::python::syntax::scope::class_of_member;
use crate::lang::python::syntax::spelling::{decorator_name, last_name};
use crate::syntax::{Node, SyntaxTree};

/// Returns the class that has the field with this annotation.
pub fn class_of_field(annotation: Node) -> Option<Node> {
    let statement = annotation.ancestors().find(|node| node.is_statement())?;
    class_of_member(statement)
}

/// Whether a decorator, or code of this file, may read the function's annotations.
pub fn may_read_signature(function: Node) -> bool {
    is_inspected(function) || !function.attributes().all(ignores_annotations)
}

fn ignores_annotations(decorator: Node) -> bool {
    let name = decorator_name(decorator);
    let is_from_known_package = decorator
        .only_child()
        .map(|value| value.child("function").unwrap_or(value))
        .is_some_and(|value| comes_from(value, &EXCUSES.packages_ignoring_annotations));
    NAMES.decorators_ignoring_annotations.contains(&name)
        || (is_from_known_package && !EXCUSES.decorators_reading_annotations.contains(&name))
}

/// A decorator, a base class or a metaclass may build fields from a class's annotations.
pub fn may_have_fields(class: Node) -> bool {
    is_inspected(class) || !possible_field_makers(class).is_empty()
}

pub fn may_read_field_types(class: Node) -> bool {
    let makers = possible_field_makers(class);
    is_inspected(class)
        || !makers
            .iter()
            .all(|name| EXCUSES.field_makers.contains(name))
}

pub fn has_unknown_class_decorator(class: Node) -> bool {
    !class.attributes().all(|decorator| {
        ignores_annotations(decorator) || EXCUSES.field_makers.contains(&decorator_name(decorator))
    })
}

/// Returns the decorators and bases of a class that are not known to ignore its annotations.
fn possible_field_makers(class: Node) -> Vec<String> {
    let mut names = base_names(class);
    names.retain(|base| !NAMES.bases_ignoring_annotations.contains(base));
    names.extend(class.attributes().map(decorator_name));
    names.retain(|name| !EXCUSES.checker_decorators.contains(name));
    names
}

/// The functions and classes whose annotations a file asks for, as with `get_type_hints(f)`.
struct InspectedNames(HashSet<String>);

fn is_inspected(definition: Node) -> bool {
    let inspected = inspected_names(definition.tree);
    inspected.0.contains(&*definition.child_text("name"))
}

fn inspected_names(tree: &SyntaxTree) -> Arc<InspectedNames> {
    tree.remember(|| {
        let inspected = tree.root().descendants().filter_map(inspected_by);
        InspectedNames(inspected.map(|name| last_name(name).into_owned()).collect())
    })
}

fn inspected_by(node: Node) -> Option<Node> {
    match node.kind() {
        "attribute" if node.child_text("attribute") == "__annotations__" => node.child("object"),
        "call" if calls_one_of(node, &EXCUSES.annotation_readers) => {
            node.child("arguments")?.named_children().next()
        }
        _ => None,
    }
}
