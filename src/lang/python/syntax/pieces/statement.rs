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
            || LISTS.idle_targets.contains(&assignment.child_text("left"))
    })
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

pub fn inherits(class: Node) -> bool {
    let mut bases = class
        .child("superclasses")
        .into_iter()
        .flat_map(Node::named_children);
    bases.any(|base| {
        let without_arguments = base.child("value").unwrap_or(base);
        base.kind() != "keyword_argument"
            && !LISTS.plain_bases.contains(&last_name(without_arguments))
    })
}
