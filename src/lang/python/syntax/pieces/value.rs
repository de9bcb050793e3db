//! Finds the values that a Python statement computes, and the values that each is made of.

use super::LISTS;
use super::statement::bases_around;
use crate::lang::python::syntax::spelling::{decorator_name, last_name};
use crate::syntax::{Node, NodeRole};

/// A sentence has at least this many plain words.
const WORDS_OF_A_SENTENCE: usize = 4;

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
            let is_message =
                right.is_some_and(|right| is_message_in(right, &expression.child_text("left")));
            if is_message || is_enum_member(expression) {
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
    let Some(arguments) = call.child("arguments") else {
        return Vec::new();
    };
    if takes_a_message(call) {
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
    entry
        .child("value")
        .filter(|&value| !is_message_in(value, &key.text()))
}

fn is_enum_member(assignment: Node) -> bool {
    let is_an_enum = |base: &String| LISTS.enum_bases.contains(base);
    assignment.function().is_none() && bases_around(assignment).iter().any(is_an_enum)
}

/// Whether this value, which is given to that name, is a message. `MAX_MESSAGE_SIZE = 9` is none.
fn is_message_in(value: Node, target: &str) -> bool {
    let is_a_number = |node: Node| matches!(node.kind(), "integer" | "float" | "true" | "false");
    let is_a_text = |node: Node| node.kind() == "string";
    let only_counts = value.descendants().any(is_a_number) && !value.descendants().any(is_a_text);
    names_a_message(target) && !only_counts
}

pub fn is_in_a_message(token: Node) -> bool {
    let mut holders = token
        .ancestors()
        .take_while(|holder| !holder.is(NodeRole::Block));
    holders.any(|holder| match holder.kind() {
        "argument_list" => holder.parent().is_some_and(takes_a_message),
        "assignment" => names_a_message(&holder.child_text("left")),
        // `raise error` needs the value itself.
        "raise_statement" => token.parent() != Some(holder),
        _ => false,
    })
}

fn takes_a_message(call: Node) -> bool {
    let callee = call.child("function").map(last_name).unwrap_or_default();
    LISTS
        .message_callees
        .iter()
        .any(|ending| callee.ends_with(ending))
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

/// A sentence is taken for a message, unless it is what a function gives. A query or a command has
/// more capitals and signs than a sentence does.
fn is_sentence(node: Node) -> bool {
    if !node.is(NodeRole::Literal) {
        return false;
    }
    let text = node.text();
    let plain_words = text.split(' ').filter(|word| {
        let letters = word.trim_matches(|sign: char| "\"'.,:!".contains(sign));
        !letters.is_empty()
            && letters.chars().skip(1).all(char::is_lowercase)
            && letters.starts_with(char::is_alphabetic)
    });
    let (plain, all) = (plain_words.count(), text.split(' ').count());
    let mut holders = node
        .ancestors()
        .take_while(|holder| !holder.is(NodeRole::Block));
    plain >= WORDS_OF_A_SENTENCE
        && 3 * plain >= 2 * all
        && !holders.any(|holder| holder.kind() == "return_statement")
}
