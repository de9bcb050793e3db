//! Finds the values that a Python statement computes, and the values that each is made of.

use super::LISTS;
use crate::lang::python::syntax::spelling::{decorator_name, last_name};
use crate::syntax::{Node, NodeRole};

/// A text with this many spaces is a sentence.
const SPACES_OF_A_SENTENCE: usize = 3;

pub fn values_of(node: Node) -> Vec<Node> {
    let found = match node.kind() {
        "expression_statement" | "decorator" => {
            node.named_children().flat_map(computed_by).collect()
        }
        "return_statement" => node.named_children().collect(),
        "if_statement" | "while_statement" => {
            let clauses = [node].into_iter().chain(node.named_children());
            clauses
                .filter_map(|clause| clause.child("condition"))
                .collect()
        }
        "assert_statement" => node.named_children().take(1).collect(),
        "for_statement" => Vec::from_iter(node.child("right")),
        "with_statement" => {
            let items = node.named_children().take(1).flat_map(Node::descendants);
            items
                .filter(|item| item.kind() == "call")
                .take(1)
                .flat_map(arguments)
                .collect()
        }
        _ if node.is(NodeRole::Entry) => Vec::from_iter(entry_value(node)),
        "if_clause" => Vec::new(),
        _ if node.is_statement() || node.is(NodeRole::Function) || node.is(NodeRole::Container) => {
            Vec::new()
        }
        _ => vec![node],
    };
    only_values(found)
}

/// Returns the values of an expression whose own value is thrown away.
fn computed_by(expression: Node) -> Vec<Node> {
    match expression.kind() {
        "assignment" | "augmented_assignment" => {
            let mut right = expression.child("right");
            // `a = b = 1` has one value.
            while let Some(inner) = right.filter(|one| one.kind() == "assignment") {
                right = inner.child("right");
            }
            if names_a_message(&expression.child_text("left")) {
                return Vec::new();
            }
            match right {
                Some(right) if right.kind() == "yield" => yielded(right),
                _ => Vec::from_iter(right),
            }
        }
        "call" => arguments(expression),
        "await" => expression.only_child().map(arguments).unwrap_or_default(),
        "yield" => yielded(expression),
        _ => Vec::new(),
    }
}

fn yielded(expression: Node) -> Vec<Node> {
    let mut decorators = expression.function().into_iter().flat_map(Node::attributes);
    if decorators.any(|decorator| LISTS.context_managers.contains(&decorator_name(decorator))) {
        return Vec::new();
    }
    expression.named_children().collect()
}

pub fn inner_values(value: Node) -> Vec<Node> {
    let found = match value.kind() {
        "call" => {
            let receiver = value
                .child("function")
                .and_then(|function| function.child("object"));
            // A receiver that is a plain name is mostly a module or `self`.
            let receiver = receiver.filter(|one| one.kind() == "call");
            arguments(value).into_iter().chain(receiver).collect()
        }
        "subscript" => value.named_children().skip(1).collect(),
        kind if LISTS.displays.contains(kind) => {
            value.named_children().filter_map(item_value).collect()
        }
        kind if LISTS.made_of_values.contains(kind) => value.named_children().collect(),
        kind if is_comprehension(kind) => Vec::from_iter(value.child("body").and_then(item_value)),
        _ => Vec::new(),
    };
    only_values(found)
}

fn is_comprehension(kind: &str) -> bool {
    kind.ends_with("_comprehension") || kind == "generator_expression"
}

fn arguments(call: Node) -> Vec<Node> {
    let (Some(function), Some(arguments)) = (call.child("function"), call.child("arguments"))
    else {
        return Vec::new();
    };
    let callee = last_name(function);
    if LISTS
        .message_callees
        .iter()
        .any(|ending| callee.ends_with(ending))
    {
        return Vec::new();
    }
    // A generator that is the only argument has the call's own parentheses.
    let items = if is_comprehension(arguments.kind()) {
        Vec::from_iter(arguments.child("body"))
    } else {
        arguments.named_children().collect()
    };
    items.into_iter().filter_map(item_value).collect()
}

fn item_value(item: Node) -> Option<Node> {
    if item.is(NodeRole::Entry) {
        entry_value(item)
    } else {
        Some(item)
    }
}

fn entry_value(entry: Node) -> Option<Node> {
    let key = entry.named_children().next()?;
    if names_a_message(&key.text()) {
        return None;
    }
    entry.child("value")
}

fn names_a_message(target: &str) -> bool {
    let lower = target.to_lowercase();
    let mut words = lower.split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| LISTS.message_words.contains(word))
}

fn only_values(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.retain(|node| !LISTS.no_values.contains(node.kind()) && !is_sentence(*node));
    nodes
}

/// A sentence is taken for a message, unless it is what a function gives.
fn is_sentence(node: Node) -> bool {
    let spaces = node.bytes().iter().filter(|&&byte| byte == b' ');
    let mut holders = node
        .ancestors()
        .take_while(|holder| !holder.is(NodeRole::Block));
    node.is(NodeRole::Literal)
        && spaces.count() >= SPACES_OF_A_SENTENCE
        && !holders.any(|holder| holder.kind() == "return_statement")
}
