//! Makes wrong but plausible code to stand in for a function's body, an arm or a field's value.
//!
//! Types are known only as they are spelled, so some stand-ins will not compile.

use std::ops::Range;

use super::excuses::has_nothing_to_test;
use super::tokens::last_name;
use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole, Splice};

pub fn stand_ins(node: Node) -> Vec<Splice> {
    if node.is(NodeRole::Function) {
        return for_function(node);
    }
    match node.kind() {
        "match_arm" if has_nothing_to_test(node) => Vec::new(),
        "match_arm" => for_value(
            node,
            &["Default::default()", "Ok(Default::default())", "true"],
        ),
        "field_initializer" => for_value(node, &["Default::default()", "true"]),
        _ => Vec::new(),
    }
}

/// Replaces the value of an arm or a field. `guesses` are for a value whose type does not show.
fn for_value(holder: Node, guesses: &[&str]) -> Vec<Splice> {
    let Some(value) = holder.child("value") else {
        return Vec::new();
    };
    let replacements: &[&str] = match &*value.text() {
        "false" => &["true"],
        "true" => &["false"],
        text if NAMES.empty_values.contains(text) => &[],
        _ => guesses,
    };
    let mut splices = Vec::new();
    for &text in replacements {
        // A block has no comma after it, so what takes its place must be a block too.
        if value.bytes().ends_with(b"}") {
            splices.push(Splice::new(value.range(), format!("{{ {text} }}")));
        } else {
            splices.push(Splice::new(value.range(), text));
        }
    }
    splices
}

fn for_function(function: Node) -> Vec<Splice> {
    let Some(range) = range_of_statements(function) else {
        return Vec::new();
    };
    let bodies = bodies(function).into_iter();
    bodies
        .map(|body| Splice::new(range.clone(), body))
        .collect()
}

fn range_of_statements(function: Node) -> Option<Range<usize>> {
    let body = function.child("body")?;
    let first = body.named_children().next()?;
    let last = body.named_children().last()?;
    Some(first.attributed_range().start..last.range().end)
}

/// Returns expressions that may have the function's return type.
fn bodies(function: Node) -> Vec<String> {
    let Some(returned) = function.child("return_type") else {
        return vec!["()".to_owned()];
    };
    if !last_name(returned).ends_with("Result") {
        return values_of(returned, function);
    }
    let successes = match first_type_argument(returned) {
        Some(success) => values_of(success, function),
        None => vec!["()".to_owned()],
    };
    let mut bodies: Vec<String> = successes
        .iter()
        .map(|value| format!("Ok({value})"))
        .collect();
    bodies.extend(parameters_as(returned, function));
    bodies
}

fn values_of(wanted: Node, function: Node) -> Vec<String> {
    let mut values = parameters_as(wanted, function);
    values.extend(constants_of(wanted).iter().map(ToString::to_string));
    values
}

/// Returns an expression for each parameter that can be handed back as a value of this type.
fn parameters_as(wanted: Node, function: Node) -> Vec<String> {
    let Some(parameters) = function.child("parameters") else {
        return Vec::new();
    };
    let written = spelled(wanted);
    let wanted = if self_type(function).as_ref() == Some(&written) {
        "Self"
    } else {
        &written
    };
    let mut values = Vec::new();
    for parameter in parameters.named_children() {
        if parameter.kind() != "self_parameter" {
            values.extend(parameter_as(parameter, wanted, &written));
        } else if let ("self" | "mutself", "Self") | ("&mutself", "&mutSelf") =
            (spelled(parameter).as_str(), wanted)
        {
            values.push("self".to_owned());
        }
    }
    values
}

/// `wanted` differs from `written` only in that it says `Self` for the type of the `impl`.
fn parameter_as(parameter: Node, wanted: &str, written: &str) -> Option<String> {
    let pattern = parameter.child("pattern")?;
    if pattern.kind() != "identifier" {
        return None;
    }
    let name = pattern.text();
    let given = spelled(parameter.child("type")?);
    if given == wanted || given == written {
        Some(name.into_owned())
    } else if given == "&str" && matches!(wanted, "String" | "Cow<,str>" | "Cow<str>") {
        Some(format!("{name}.into()"))
    } else if wanted == format!("Option<{given}>") {
        Some(format!("Some({name})"))
    } else {
        None
    }
}

/// Returns the plainest values of a type.
fn constants_of(wanted: Node) -> &'static [&'static str] {
    let whole = spelled(wanted);
    let is_integer = wanted.kind() == "primitive_type" && whole.starts_with(['u', 'i']);
    match (last_name(wanted).as_str(), whole.as_str()) {
        (_, "bool") => &["true", "false"],
        (_, "()") => &["()"],
        (_, "&str") => &["\"\""],
        (_, "f32" | "f64") => &["0.0"],
        (_, "Option<bool>") => &["None", "Some(true)", "Some(false)"],
        ("Option", _) => &["None"],
        ("String", _) => &["String::new()"],
        ("Vec", _) => &["Vec::new()"],
        ("Ordering", _) => &["::core::cmp::Ordering::Equal"],
        _ if whole.starts_with("implIterator") => &["::core::iter::empty()"],
        _ if is_integer => &["0"],
        // In `default` itself, and in the `new` that it calls, the default would only recurse.
        (_, "Self" | "!") => &[],
        _ => &["Default::default()"],
    }
}

/// Returns the spelling of the type whose `impl` holds this function.
fn self_type(function: Node) -> Option<String> {
    let block = function
        .ancestors()
        .find(|node| node.kind() == "impl_item")?;
    Some(spelled(block.child("type")?))
}

pub fn first_type_argument(type_node: Node) -> Option<Node> {
    let mut arguments = type_node.child("type_arguments")?.named_children();
    arguments.find(|argument| argument.kind() != "lifetime")
}

/// Returns the text without lifetimes and spaces: `&mutSelf` for `&'a mut Self`.
fn spelled(node: Node) -> String {
    node.descendants()
        .filter(|token| token.is_leaf() && token.parent_kind() != "lifetime")
        .map(Node::text)
        .collect()
}
