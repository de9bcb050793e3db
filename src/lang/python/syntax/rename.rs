//! Renames the locals of a Python function, where nothing outside it could notice.

use super::lists::NAMES;
use super::scope::Bindings;
use super::usage::{Usage, identifiers, is_splat, parameter_of, usage};
use crate::syntax::{Node, NodeRole, Splice};

/// Returns the edits for these pairs of an old and a new name, or `None` if they could be noticed.
pub fn rename_locals(function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
    let bindings = Bindings::of(function.tree);
    let mut edits = Vec::new();
    for token in identifiers(function) {
        if NAMES.reflection.contains(&token.text()) {
            return None;
        }
        let Some((_, new)) = names
            .iter()
            .find(|(old, _)| old.as_bytes() == token.bytes())
        else {
            continue;
        };
        if matches!(usage(token), Usage::SetsMember | Usage::NamesMember) {
            continue;
        }
        let is_local = bindings
            .scope_of(token)
            .is_some_and(|scope| function.holds(scope) && !scope.is(NodeRole::Container));
        if !is_local || spelling_matters(token) {
            return None;
        }
        edits.push(Splice::new(token.range(), new.as_str()));
    }
    Some(edits)
}

fn spelling_matters(name: Node) -> bool {
    // An import names its origin.
    let is_imported = name.parent_kind() == "dotted_name";
    // `f"{x=}"` prints its own text.
    let is_printed = name
        .parent()
        .is_some_and(|field| field.kind() == "interpolation" && field.has_child("="));
    is_imported || is_printed || may_be_passed_by_name(name)
}

fn may_be_passed_by_name(name: Node) -> bool {
    let is_parameter = parameter_of(name).is_some_and(|owner| owner.kind() != "lambda");
    is_parameter && !is_splat(name) && !is_positional_only(name)
}

/// Whether this parameter comes before a `/`.
fn is_positional_only(name: Node) -> bool {
    let Some(parameter) = name
        .upwards()
        .find(|node| node.parent_kind() == "parameters")
    else {
        return false;
    };
    parameter
        .later()
        .any(|later| later.kind() == "positional_separator")
}
