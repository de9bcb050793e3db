//! Says which Python names can change, or be given, without any other code noticing.

use super::lists::NAMES;
use super::scope::Bindings;
use super::spelling::decorator_name;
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

pub fn is_private(name: Node) -> bool {
    let text = name.text();
    // The language and its libraries call hooks such as `__len__` and `_missing_` by name.
    if !text.starts_with('_') || text.ends_with('_') {
        return false;
    }
    // Any other decorator may register what it is given under its name.
    let is_known = |decorator: Node| {
        NAMES
            .decorators_ignoring_annotations
            .contains(&decorator_name(decorator))
    };
    name.parent()
        .is_some_and(|definition| definition.attributes().all(is_known))
}

/// Only an assignment at the top of the module or of a plain class counts, since it is sure to
/// have run.
pub fn literal_named_by(name: Node) -> Option<Node> {
    let assignment = name.parent()?;
    let body = assignment.parent()?.parent()?;
    let is_at_top = body.is_root() || body.parent().is_some_and(is_plain_class);
    if assignment.kind() != "assignment" || name.field() != "left" || !is_at_top {
        return None;
    }
    // `N += 1` gives the name another value, though it binds nothing new.
    let is_updated = |other: Node| {
        let target = match other.field() {
            "attribute" => other.parent().unwrap_or(other),
            _ => other,
        };
        other.bytes() == name.bytes()
            && target.parent_kind() == "augmented_assignment"
            && target.field() == "left"
    };
    if identifiers(name.tree.root()).any(is_updated) {
        return None;
    }
    let value = assignment.child("right")?;
    let unsigned = match value.kind() {
        "unary_operator" if value.has_child("-") => value.only_child()?,
        _ => value,
    };
    let has_fields = value
        .descendants()
        .any(|part| part.kind() == "interpolation");
    if has_fields || !NAMES.nameable_literals.contains(unsigned.kind()) {
        return None;
    }
    Some(value)
}

/// A base or a decorator may make a field or an enum's member of an assignment, or read it.
fn is_plain_class(node: Node) -> bool {
    node.is(NodeRole::Container)
        && node.child("superclasses").is_none()
        && node.attributes().next().is_none()
}
