//! Reads what a function takes and gives, from its types where it has them and else from its body.

use super::RULES;
use crate::lang::braces::{Parameter, Signature};
use crate::syntax::{Node, NodeRole};

pub fn of(function: Node) -> Option<Signature> {
    let body = function.child("body")?;
    if function.child_text("name") == "constructor" {
        return None;
    }
    let mut parameters = named_parameters(function);

    let declared = function.child("return_type").map(written_type);
    let result = match declared
        .as_deref()
        .map(|written| awaited(function, written))
    {
        _ if function.has_child("*") => None,
        Some("void" | "never") => None,
        Some(written) if written.contains(" is ") => Some("boolean".to_owned()),
        Some(written) => Some(written.to_owned()),
        None => inferred_result(function, body),
    };
    // Any argument may be the result of a function that does not say what it gives.
    if result.as_deref() == Some("") {
        parameters.iter_mut().for_each(|one| one.type_name.clear());
    }
    Some(Signature {
        parameters,
        results: Vec::from_iter(result),
    })
}

/// Whether this is a `value` of `callback(null, value)`, where `callback` is a function's last
/// parameter. That is how Node's functions give a result later.
pub fn is_passed_to_callback(value: Node) -> bool {
    let Some(arguments) = value.parent().filter(|list| list.kind() == "arguments") else {
        return false;
    };
    let says_no_error =
        |first: Node| first != value && matches!(first.kind(), "null" | "undefined");
    let callee = arguments.parent().map(|call| call.child_text("function"));
    let takes_callee = |function: Node| {
        let last = named_parameters(function).pop();
        last.is_some_and(|last| callee.as_deref() == Some(&last.name))
    };
    let mut functions = value.ancestors().filter(|one| one.is(NodeRole::Function));
    arguments.named_children().next().is_some_and(says_no_error) && functions.any(takes_callee)
}

fn named_parameters(function: Node) -> Vec<Parameter> {
    let listed = function
        .child("parameters")
        .into_iter()
        .flat_map(Node::named_children);
    listed
        .chain(function.child("parameter"))
        .filter_map(parameter)
        .collect()
}

fn parameter(node: Node) -> Option<Parameter> {
    let name = node.child("pattern").or(node.child("left")).unwrap_or(node);
    (name.kind() == "identifier").then(|| Parameter {
        name: name.text().into_owned(),
        type_name: node.child("type").map(written_type).unwrap_or_default(),
    })
}

fn written_type(annotation: Node) -> String {
    annotation.text().trim_start_matches(':').trim().to_owned()
}

fn awaited<'a>(function: Node, written: &'a str) -> &'a str {
    let inner = written
        .strip_prefix("Promise<")
        .and_then(|rest| rest.strip_suffix('>'));
    inner
        .filter(|_inner| function.has_child("async"))
        .unwrap_or(written)
}

/// Returns `None` if the function gives nothing, and an empty type if the body does not show which.
fn inferred_result(function: Node, body: Node) -> Option<String> {
    let is_callable =
        |node: &Node| node.is(NodeRole::Function) || RULES.closures.contains(node.kind());
    let is_own_return = |node: &Node| {
        node.kind() == "return_statement" && node.ancestors().find(is_callable) == Some(function)
    };
    let mut values: Vec<Node> = body
        .descendants()
        .filter(is_own_return)
        .filter_map(Node::only_child)
        .collect();
    if !body.is(NodeRole::Block) {
        values.push(body);
    }
    let is_boolean = |value: &Node| {
        let operator = value.child_text("operator");
        matches!(value.kind(), "true" | "false")
            || matches!(
                &*operator,
                "!" | "==" | "===" | "!=" | "!==" | "<" | "<=" | ">" | ">="
            )
    };
    let name = if values.iter().all(is_boolean) {
        "boolean"
    } else {
        ""
    };
    (!values.is_empty()).then(|| name.to_owned())
}
