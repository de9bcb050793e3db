//! Wrong but plausible bodies for a Python function.

use super::body::statements;
use super::lists::NAMES;
use super::spelling::after_last_dot;
use super::usage::{identifiers, is_splat, parameter_of};
use crate::syntax::{Node, NodeRole, Splice};

pub fn stand_ins(function: Node) -> Vec<Splice> {
    if !function.is(NodeRole::Function) {
        return Vec::new();
    }
    let (Some(first), Some(last)) = (statements(function).next(), statements(function).last())
    else {
        return Vec::new();
    };
    let body = first.range().start..last.code_range().end;

    if own_nodes(function, "yield").next().is_some() {
        // The function must stay a generator.
        return vec![Splice::new(body, "return; yield")];
    }
    results(function)
        .iter()
        .map(|value| Splice::new(body.clone(), format!("return {value}")))
        .collect()
}

/// Returns the nodes of this kind in the function's body, but not in the functions that it holds.
fn own_nodes<'a>(function: Node<'a>, kind: &str) -> impl Iterator<Item = Node<'a>> {
    function
        .descendants()
        .filter(move |node| node.kind() == kind && node.function() == Some(function))
}

/// Returns values that could pass for the function's result.
fn results(function: Node) -> Vec<String> {
    let declared = function.child("return_type").map(type_text);
    let returned: Vec<Node> = own_nodes(function, "return_statement")
        .filter_map(Node::only_child)
        .collect();

    let is_predicate = match &declared {
        Some(declared) => declared == "bool",
        None => returned.iter().copied().any(is_boolean),
    };
    if is_predicate {
        return vec!["True".to_owned(), "False".to_owned()];
    }
    if returned.iter().all(|value| value.kind() == "none") {
        return vec!["None".to_owned()];
    }

    let empty = match &declared {
        Some(declared) => empty_of_type(declared),
        None => returned.iter().copied().find_map(empty_like),
    };
    let mut values = parameters_of_type(function, declared.as_deref());
    values.push(empty.unwrap_or("None").to_owned());
    values
}

/// Returns an annotation's text without its quotes and spaces.
fn type_text(annotation: Node) -> String {
    annotation.text().replace(['"', '\'', ' '], "")
}

/// Returns the names of the parameters that may have the type of the result.
fn parameters_of_type(function: Node, result_type: Option<&str>) -> Vec<String> {
    let Some(parameters) = function.child("parameters") else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for name in identifiers(parameters) {
        let is_ordinary = parameter_of(name) == Some(function)
            && !matches!(name.bytes(), b"self" | b"cls")
            && !is_splat(name);
        if is_ordinary && may_have_type(name, result_type) {
            names.push(name.text().into_owned());
        }
    }
    names
}

/// Whether the parameter's annotation allows this type. Where either is missing, it may.
fn may_have_type(name: Node, wanted: Option<&str>) -> bool {
    let annotation = name.parent().and_then(|parameter| parameter.child("type"));
    let (Some(annotation), Some(wanted)) = (annotation, wanted) else {
        return true;
    };
    let declared = type_text(annotation);
    wanted == declared || wanted.split('|').any(|choice| choice == declared)
}

fn is_boolean(value: Node) -> bool {
    match value.kind() {
        "boolean_operator" => value.named_children().all(is_boolean),
        "parenthesized_expression" => value.only_child().is_some_and(is_boolean),
        "call" => {
            let function = value.child_text("function");
            NAMES.boolean_functions.contains(after_last_dot(&function))
        }
        kind => NAMES.boolean_expressions.contains(kind),
    }
}

/// Returns the empty value of a type such as `typing.List[int]`, unless the type allows `None`.
fn empty_of_type(annotation: &str) -> Option<&'static str> {
    if annotation.split('|').any(|choice| choice == "None") {
        return None;
    }
    let without_arguments = annotation.split('[').next()?;
    let name = after_last_dot(without_arguments).to_lowercase();
    NAMES.empty_of_type.get(&name).map(String::as_str)
}

/// Returns the empty value of the type that this expression seems to have.
fn empty_like(value: Node) -> Option<&'static str> {
    if value.kind() != "call" {
        return empty_of_type(NAMES.type_of_kind.get(value.kind())?);
    }
    let function = value.child_text("function");
    let name = after_last_dot(&function);
    match NAMES.type_of_call.get(name) {
        Some(result_type) => empty_of_type(result_type),
        None => empty_of_type(name),
    }
}
