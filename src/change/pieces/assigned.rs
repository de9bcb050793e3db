//! Says which names a statement gives a value.

use std::collections::HashSet;

use super::item::Item;
use crate::syntax::{Mention, Node, NodeRole};

/// Returns the names that a statement sets, unless it decides whether other code runs.
pub fn names_set(statement: Item<'_>) -> Vec<Node<'_>> {
    let head = statement.node.only_child().unwrap_or(statement.node);
    let is_a_guard =
        statement.is(NodeRole::Guard) || head.is(NodeRole::Guard) || head.is(NodeRole::Block);
    if is_a_guard || statement.is(NodeRole::Arm) || statement.is(NodeRole::Function) {
        return Vec::new();
    }
    let mut tokens = statement.node.descendants().filter(|node| node.is_leaf());
    if statement.is(NodeRole::Entry) {
        return Vec::from_iter(tokens.next());
    }
    let dialect = statement.version.source.dialect;
    let mut names = Vec::new();
    // A name after the sign is bound by a comprehension or a closure, and ends with it.
    for token in tokens {
        match dialect.mention(token) {
            Some(Mention::Local | Mention::Sets | Mention::Declares) => names.push(token),
            _ if token.bytes().ends_with(b"=") => return names,
            _ if token.parent().is_some_and(|list| list.is(NodeRole::Block)) => break,
            _ => {}
        }
    }
    Vec::new()
}

/// Returns the names that a statement, or any inside it, sets.
pub fn names_set_within(statement: Item<'_>) -> impl Iterator<Item = &[u8]> {
    let statements = statement.inner_statements().chain([statement]);
    statements.flat_map(names_set).map(Node::bytes)
}

/// Returns the names that these statements set with no regard to what they held before.
pub fn names_overwritten<'a>(statements: &[Item<'a>]) -> HashSet<&'a [u8]> {
    let mut found = HashSet::new();
    for &statement in statements {
        for inner in statement.inner_statements().chain([statement]) {
            let is_read_too = |name: &Node| {
                let mut tokens = inner.node.descendants();
                tokens
                    .any(|token| token != *name && token.is_leaf() && token.bytes() == name.bytes())
            };
            let names = names_set(inner).into_iter();
            found.extend(names.filter(|name| !is_read_too(name)).map(Node::bytes));
        }
    }
    found
}
