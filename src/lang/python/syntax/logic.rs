//! Which Python is logic, and what can stand in for a function's body.

use super::scope::{is_type_checking, parameter_of};
use super::shape::is_constant_text;
use crate::syntax::Splice;
use crate::syntax::{Node, NodeRole};

pub fn is_logic(token: Node) -> bool {
    let statement = token.upwards().find(|node| node.is_statement());
    if statement.is_none_or(|statement| {
        statement.is(NodeRole::Import) || is_docstring(statement) || stores_a_field(statement)
    }) {
        return false;
    }
    if let Some(function) = token.function() {
        return !is_stub(function);
    }
    // Outside functions, what decides or calls is logic. An import under a condition was ruled out above.
    let mut holders = token.upwards().take_while(|node| {
        !node.is(NodeRole::Function)
            && !node.is(NodeRole::Container)
            && !node.is(NodeRole::Attribute)
    });
    let acts = |node: Node| match node.kind() {
        "expression_statement" => node.only_child().is_some_and(|call| call.kind() == "call"),
        kind => {
            kind == "lambda"
                || node.is(NodeRole::Guard) && !is_type_checking(node) && !only_imports(node)
        }
    };
    holders.any(acts)
}

fn only_imports(guard: Node) -> bool {
    let mut statements = guard
        .descendants()
        .skip(1)
        .filter(|node| node.is_statement());
    statements
        .all(|statement| statement.is(NodeRole::Import) || statement.kind() == "pass_statement")
}

fn is_docstring(statement: Node) -> bool {
    statement.kind() == "expression_statement"
        && statement.only_child().is_some_and(is_constant_text)
}

/// `self.size = size` or `self.seen = []` in a constructor: Python's way to declare a field.
fn stores_a_field(statement: Node) -> bool {
    let is_bare = |value: Node| match value.kind() {
        "list" | "dictionary" | "tuple" => value.named_children().next().is_none(),
        "call" => value.bytes() == b"set()",
        kind => matches!(
            kind,
            "identifier" | "none" | "true" | "false" | "integer" | "string"
        ),
    };
    statement.function().is_some_and(|function| {
        function.child_text("name") == "__init__" && statement.parent() == function.child("body")
    }) && statement.only_child().is_some_and(|set| {
        set.kind() == "assignment"
            && set.child_text("left").starts_with("self.")
            && set.child("right").is_some_and(is_bare)
    })
}

fn statements(function: Node) -> impl Iterator<Item = Node> {
    function
        .child("body")
        .into_iter()
        .flat_map(Node::named_children)
        .filter(|statement| !is_docstring(*statement))
}

/// An abstract method, overload or protocol member: it has no body to test.
pub fn is_stub(function: Node) -> bool {
    statements(function).all(|statement| {
        matches!(statement.bytes(), b"pass" | b"...")
            || statement.bytes().starts_with(b"raise NotImplementedError")
    })
}

pub fn stand_ins(function: Node) -> Option<Vec<Splice>> {
    let (first, last) = (
        statements(function)
            .next()
            .filter(|_| function.is(NodeRole::Function))?,
        statements(function).last()?,
    );
    let own = || {
        function
            .descendants()
            .filter(move |node| node.function() == Some(function))
    };
    let returned: Vec<Node> = own()
        .filter(|node| node.kind() == "return_statement")
        .filter_map(Node::only_child)
        .collect();
    let declared = function
        .child("return_type")
        .map(|annotation| annotation.text().replace(['"', '\'', ' '], ""));

    let values: Vec<String> = if own().any(|node| node.kind() == "yield") {
        return Some(vec![Splice::new(
            first.range().start..last.code_range().end,
            "return; yield",
        )]);
    } else if declared.as_deref() == Some("bool")
        || declared.is_none() && returned.iter().any(|value| is_boolean(*value))
    {
        vec!["True".into(), "False".into()]
    } else if returned.iter().all(|value| value.kind() == "none") {
        vec!["None".into()]
    } else {
        let empty = match &declared {
            Some(annotation) => empty_of_type(annotation),
            None => returned.iter().find_map(|value| empty_like(*value)),
        };
        let mut values = arguments(function, declared.as_deref());
        values.push(empty.unwrap_or("None").into());
        values
    };
    Some(
        values
            .iter()
            .map(|value| {
                Splice::new(
                    first.range().start..last.code_range().end,
                    format!("return {value}"),
                )
            })
            .collect(),
    )
}

/// The parameters that could pass for the result.
fn arguments(function: Node, result: Option<&str>) -> Vec<String> {
    let names = function
        .child("parameters")
        .into_iter()
        .flat_map(Node::descendants);
    let fits = |name: &Node| {
        let declared = name
            .parent()
            .and_then(|parameter| parameter.child("type"))
            .map(|annotation| annotation.text().replace(['"', '\'', ' '], ""));
        !matches!(name.bytes(), b"self" | b"cls")
            && !name.parent_kind().ends_with("_splat_pattern")
            && declared.zip(result).is_none_or(|(declared, result)| {
                result.split('|').any(|choice| choice == declared) || result == declared
            })
    };
    (names.filter(|name| name.kind() == "identifier" && parameter_of(*name) == Some(function)))
        .filter(fits)
        .map(|name| name.text().into_owned())
        .collect()
}

fn is_boolean(value: Node) -> bool {
    match value.kind() {
        "boolean_operator" => value.named_children().all(is_boolean),
        "parenthesized_expression" => value.only_child().is_some_and(is_boolean),
        "call" => {
            let name = value.child_text("function");
            matches!(
                name.rsplit('.').next(),
                Some("bool" | "any" | "all" | "isinstance" | "hasattr" | "startswith" | "endswith")
            )
        }
        kind => matches!(
            kind,
            "true" | "false" | "comparison_operator" | "not_operator"
        ),
    }
}

fn empty_of_type(annotation: &str) -> Option<&'static str> {
    if annotation.split('|').any(|choice| choice == "None") {
        return None;
    }
    Some(
        match &*annotation
            .split('[')
            .next()?
            .rsplit('.')
            .next()?
            .to_lowercase()
        {
            "int" => "0",
            "float" => "0.0",
            "str" => "\"\"",
            "bytes" => "b\"\"",
            "list" | "sequence" | "iterable" | "collection" => "[]",
            "dict" | "mapping" => "{}",
            "set" => "set()",
            "frozenset" => "frozenset()",
            "tuple" => "()",
            "iterator" => "iter(())",
            _ => return None,
        },
    )
}

fn empty_like(value: Node) -> Option<&'static str> {
    empty_of_type(match value.kind() {
        "integer" => "int",
        "float" => "float",
        "string" | "concatenated_string" => "str",
        "list" | "list_comprehension" => "list",
        "dictionary" | "dictionary_comprehension" => "dict",
        "set" | "set_comprehension" => "set",
        "call" => match value.child_text("function").rsplit('.').next()? {
            "sorted" => "list",
            "len" | "sum" => "int",
            "join" | "format" => "str",
            name => return empty_of_type(name),
        },
        _ => return None,
    })
}
