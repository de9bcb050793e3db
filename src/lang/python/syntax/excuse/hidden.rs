//! Says which normalization is the first to ignore a node.

use super::{branch, formatting, logging, narrowing, routine, typing, unreachable};
use crate::lang::python::syntax::flow::ends_function;
use crate::syntax::{Node, NodeRole, Normalization, Visit};

/// Hides code that runs but that no test should mind.
pub fn without_effect(node: Node) -> Option<Visit> {
    if let Some(normalization) = first_to_ignore(node) {
        return Some(Visit::Hidden(normalization));
    }
    // A definition whose decorators are all hidden must look like one that has none.
    if typing::wraps_cast_value(node) || node.kind() == "decorated_definition" {
        return Some(Visit::Wrapper(Normalization::Typing));
    }
    formatting::as_f_string(node).map(|text| Visit::Replaced(Normalization::LastReturn, text))
}

fn first_to_ignore(node: Node) -> Option<Normalization> {
    if let Some(normalization) = first_to_ignore_with_its_branch(node) {
        return Some(normalization);
    }
    if let Some(normalization) = branch::first_to_ignore(node, first_to_ignore_with_its_branch) {
        return Some(normalization);
    }
    if node.is(NodeRole::Import) || sets_exports(node) {
        Some(Normalization::Import)
    } else if is_final_return_of_none(node) {
        Some(Normalization::LastReturn)
    } else if routine::is_routine(node) {
        Some(Normalization::Routine)
    } else {
        None
    }
}

/// These are the nodes for which it does not even matter whether they run. It does for an import,
/// where a condition may pick the origin of a name.
fn first_to_ignore_with_its_branch(node: Node) -> Option<Normalization> {
    // `pass` is what stays when the only statement of a block goes.
    if node.kind() == "pass_statement"
        || typing::is_only_for_type_checkers(node)
        || narrowing::only_narrows_a_type(node)
    {
        Some(Normalization::Typing)
    } else if logging::is_log_statement(node) {
        Some(Normalization::Logging)
    } else if unreachable::says_it_is_unreachable(node) {
        Some(Normalization::Routine)
    } else {
        None
    }
}

fn sets_exports(node: Node) -> bool {
    node.kind() == "expression_statement"
        && node
            .only_child()
            .is_some_and(|assignment| assignment.child_text("left") == "__all__")
}

fn is_final_return_of_none(node: Node) -> bool {
    node.kind() == "return_statement"
        && node.named_children().all(|value| value.kind() == "none")
        && ends_function(node)
}
