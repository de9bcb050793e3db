//! Says which annotations Python evaluates, and which of them anything could read.

use super::lists::NAMES;
use super::spelling::{decorator_name, last_name};
use crate::syntax::{Node, NodeRole, SyntaxTree};

/// Whether the file has `from __future__ import annotations`.
pub fn imports_future_annotations(tree: &SyntaxTree) -> bool {
    tree.root()
        .children()
        .filter(|node| node.kind() == "future_import_statement")
        .flat_map(Node::named_children)
        .any(|name| name.bytes() == b"annotations")
}

/// Returns the function whose signature holds this annotation.
pub fn annotated_function(annotation: Node) -> Option<Node> {
    match (annotation.field(), annotation.parent_kind()) {
        ("return_type", _) => annotation.parent(),
        ("type", "typed_parameter" | "typed_default_parameter") => {
            let parameters = annotation.parent()?.parent()?;
            parameters.parent()
        }
        _ => None,
    }
}

/// Whether this is `if TYPE_CHECKING:`.
pub fn is_type_checking(statement: Node) -> bool {
    let condition = statement.child("condition");
    condition.is_some_and(|condition| last_name(condition) == "TYPE_CHECKING")
}

/// Whether this is the block under `if TYPE_CHECKING:`, which never runs.
pub fn is_type_checking_block(node: Node) -> bool {
    node.kind() == "block"
        && node.field() == "consequence"
        && node.parent().is_some_and(is_type_checking)
}

/// Whether Python looks this name up when the code around it runs.
pub fn is_evaluated(name: Node) -> bool {
    !name
        .upwards()
        .any(|node| is_unevaluated_annotation(node) || is_type_checking_block(node))
}

fn is_unevaluated_annotation(node: Node) -> bool {
    if node.kind() != "type" {
        return false;
    }
    if node.parent_kind() == "assignment" {
        node.tree.lazy_annotations || node.function().is_some()
    } else {
        node.tree.lazy_annotations && annotated_function(node).is_some()
    }
}

/// Whether this annotation is neither evaluated nor open to a decorator that might read it.
pub fn is_unread(annotation: Node) -> bool {
    let Some(function) = annotated_function(annotation) else {
        return annotation.parent_kind() == "assignment" && is_local(annotation);
    };
    let ignores_annotations = |decorator: Node| {
        NAMES
            .decorators_ignoring_annotations
            .contains(&decorator_name(decorator))
    };
    annotation.tree.lazy_annotations && function.attributes().all(ignores_annotations)
}

/// Whether this is `x: int` in a function, with no value.
pub fn is_bare_local_annotation(expression: Node) -> bool {
    expression.kind() == "assignment" && expression.child("right").is_none() && is_local(expression)
}

/// Whether the nearest function or class around this node is a function.
fn is_local(node: Node) -> bool {
    node.ancestors()
        .find(|holder| holder.is(NodeRole::Function) || holder.is(NodeRole::Container))
        .is_some_and(|holder| holder.is(NodeRole::Function))
}
