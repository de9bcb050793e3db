//! Says which Python statements are pieces, and how to take one away.

use bstr::ByteSlice;

use super::LISTS;
use crate::lang::python::syntax::body::is_stub;
use crate::lang::python::syntax::flow::{ends_function, ends_loop_round};
use crate::lang::python::syntax::spelling::{decorator_name, last_name};
use crate::lang::python::syntax::string::is_docstring;
use crate::syntax::{Node, NodeRole, Splice};

pub fn acts(node: Node) -> bool {
    match node.kind() {
        "function_definition" => !is_stub(node),
        "decorator" => !LISTS.structural_decorators.contains(&decorator_name(node)),
        "return_statement" => returned(node).is_some() || !ends_function(node),
        "continue_statement" => !ends_loop_round(node),
        "expression_statement" if node.bytes() == b"super().__init__()" => {
            !bases_around(node).is_empty()
        }
        "expression_statement" => {
            !is_docstring(node) && node.bytes() != b"..." && !only_declares(node)
        }
        kind => !LISTS.idle_statements.contains(kind) && !node.is(NodeRole::Import),
    }
}

fn only_declares(statement: Node) -> bool {
    let assignment = statement
        .only_child()
        .filter(|one| one.kind() == "assignment");
    assignment.is_some_and(|assignment| {
        assignment.child("right").is_none()
            || introduces_a_local(assignment)
            || LISTS.idle_targets.contains(&assignment.child_text("left"))
    })
}

/// Whether this is the `name = None` with which a function first names a variable.
fn introduces_a_local(assignment: Node) -> bool {
    let (Some(function), Some(name)) = (assignment.function(), assignment.child("left")) else {
        return false;
    };
    let first = function
        .descendants()
        .find(|node| node.is_leaf() && node.bytes() == name.bytes());
    first == Some(name) && assignment.child_text("right") == "None"
}

/// Returns what a `return` gives, unless that is `None`.
fn returned(statement: Node) -> Option<Node> {
    statement
        .only_child()
        .filter(|value| value.kind() != "none")
}

pub fn is_result(statement: Node) -> bool {
    statement.kind() == "return_statement" && returned(statement).is_some()
}

pub fn removals(statement: Node) -> Vec<Splice> {
    if statement.kind() == "case_clause" {
        return vec![Splice::new(statement.code_range(), "")];
    }
    // Falling off the end of a function is as falsy as a last `return False`.
    let is_false = returned(statement).is_some_and(|value| value.kind() == "false");
    if statement.kind() == "return_statement" && is_false && ends_function(statement) {
        return Vec::new();
    }
    // The statement may be the only one of its block.
    vec![Splice::new(statement.code_range(), "pass")]
}

/// Python itself calls a method with two underscores at each end. One that calls its namesake in a
/// base overrides that.
pub fn is_used_unnamed(definition: Node) -> bool {
    if !definition.is(NodeRole::Function) {
        return false;
    }
    let name = definition.child_text("name");
    let mut decorators = definition.attributes();
    (name.starts_with("__") && name.ends_with("__"))
        || definition.bytes().contains_str(format!("super().{name}("))
        || decorators.any(|decorator| decorator_name(decorator) == "override")
}

/// Leaves out the bases that have no methods to override.
pub fn bases(class: Node) -> Vec<String> {
    let listed = class
        .child("superclasses")
        .into_iter()
        .flat_map(Node::named_children);
    let classes = listed.filter(|base| base.kind() != "keyword_argument");
    let names = classes.map(|base| last_name(base.child("value").unwrap_or(base)).into_owned());
    names
        .filter(|name| !LISTS.plain_bases.contains(name))
        .collect()
}

/// Returns the bases of the nearest class around this node.
pub fn bases_around(node: Node) -> Vec<String> {
    let class = node
        .ancestors()
        .find(|holder| holder.is(NodeRole::Container));
    class.map(bases).unwrap_or_default()
}
