//! Says whether an identifier binds a name, reads one, or names a member of something else.

use super::lists::NAMES;
use crate::syntax::Node;

/// A type parameter or the name of an alias lies at most this far inside what declares it.
const TYPE_DECLARATION_DEPTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Binds,
    Reads,
    /// It is `x` in `self.x = 1`.
    SetsMember,
    /// It is `x` in `a.x`, `f(x=1)` or `from a import x as y`.
    NamesMember,
}

/// Returns the identifiers in a node.
pub fn identifiers(node: Node) -> impl Iterator<Item = Node> {
    node.descendants()
        .filter(|node| node.kind() == "identifier")
}

/// Whether this is `x` in `global x`, `x[k] = v`, `a.x[k] += 1`, `del x[k]` or `x.append(v)`.
pub fn is_changed_in_place(name: Node) -> bool {
    if name.parent_kind() == "global_statement" {
        return true;
    }
    let mut target = match name.parent() {
        Some(member) if name.field() == "attribute" => member,
        _ => name,
    };
    while let Some(item) = target
        .parent()
        .filter(|one| one.kind() == "subscript" && target.field() == "value")
    {
        target = item;
    }
    let Some(holder) = target.parent() else {
        return false;
    };
    match holder.kind() {
        "assignment" | "augmented_assignment" => target != name && target.field() == "left",
        "delete_statement" => true,
        "attribute" => super::NAMES
            .changing_methods
            .contains(&holder.child_text("attribute")),
        _ => false,
    }
}

pub fn usage(name: Node) -> Usage {
    let Some(parent) = name.parent() else {
        return Usage::Reads;
    };
    match (parent.kind(), name.field()) {
        ("attribute", "attribute") if is_target(parent) => Usage::SetsMember,
        ("attribute", "attribute")
        | ("keyword_argument", "name")
        | ("keyword_pattern" | "member_type", _) => Usage::NamesMember,
        ("function_definition" | "class_definition" | "named_expression", "name")
        | ("aliased_import", "alias")
        | ("splat_pattern", _) => Usage::Binds,
        ("as_pattern", _) if name.previous().is_some() => Usage::Binds,
        ("dotted_name", _) if name.previous().is_some() => Usage::NamesMember,
        ("dotted_name", _) => usage_of_first_part(parent),
        _ if is_target(name) || parameter_of(name).is_some() || declares_type(name) => Usage::Binds,
        _ => Usage::Reads,
    }
}

/// Returns the usage of `a` in `a.b.c`, in an import or a pattern.
fn usage_of_first_part(dotted_name: Node) -> Usage {
    let holder = dotted_name.parent_kind();
    let is_imported = matches!(holder, "import_statement" | "import_from_statement")
        && dotted_name.field() == "name";
    let captures = NAMES.capturing_patterns.contains(holder) && dotted_name.only_child().is_some();
    if is_imported || captures {
        Usage::Binds
    } else if NAMES.reading_patterns.contains(holder) {
        Usage::Reads
    } else {
        Usage::NamesMember
    }
}

/// Whether something is assigned to this node, alone or as part of a tuple.
fn is_target(node: Node) -> bool {
    let whole = node
        .upwards()
        .find(|part| !unpacks(part.parent_kind()))
        .unwrap_or(node);
    match (whole.parent_kind(), whole.field()) {
        ("assignment", "left") => whole.parent().is_some_and(assignment_binds),
        ("for_statement" | "for_in_clause", "left")
        | ("as_pattern_target", _)
        | ("except_clause", "alias") => true,
        _ => false,
    }
}

fn unpacks(kind: &str) -> bool {
    (kind.ends_with("_pattern") && kind != "as_pattern") || NAMES.unpacking.contains(kind)
}

/// With no value, `x: int` still declares a field or a global, but gives a local nothing.
fn assignment_binds(assignment: Node) -> bool {
    assignment.child("right").is_some() || assignment.function().is_none()
}

/// Returns the function or lambda that this name is a parameter of.
pub fn parameter_of(name: Node) -> Option<Node> {
    let is_default_value = name.field() == "value";
    if is_default_value {
        return None;
    }
    let is_one_parameter =
        |kind: &str| kind.ends_with("_parameter") || kind.ends_with("_splat_pattern");
    let list = name
        .ancestors()
        .find(|node| !is_one_parameter(node.kind()))?;
    match list.kind() {
        "parameters" | "lambda_parameters" => list.parent(),
        _ => None,
    }
}

/// Whether this parameter is `*name` or `**name`.
pub fn is_splat(name: Node) -> bool {
    name.parent_kind().ends_with("_splat_pattern")
}

/// Whether this is `X` or `T` in `type X[T] = ..` or in `def f[T]()`.
fn declares_type(name: Node) -> bool {
    name.upwards().take(TYPE_DECLARATION_DEPTH).any(|node| {
        let is_alias = node.field() == "left" && node.parent_kind() == "type_alias_statement";
        is_alias || node.field() == "type_parameters"
    })
}
