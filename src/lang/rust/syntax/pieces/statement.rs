//! Says which Rust statements and items are pieces, and how to take one away.

use super::LISTS;
use super::value::expression_of;
use crate::lang::rust::syntax::flow::{gives_value, is_idle_jump};
use crate::lang::rust::syntax::guard::guard;
use crate::lang::rust::syntax::names::is_binding;
use crate::syntax::{Node, NodeRole, Splice};

pub fn acts(node: Node) -> bool {
    if node.is(NodeRole::Function) {
        let only = node.child("body").and_then(Node::only_child);
        return !only.is_some_and(|only| LISTS.stub_macros.has_prefix_of(only.bytes()));
    }
    // An attribute of a new item mostly tells the compiler or a derive how to treat it.
    if node.is(NodeRole::Attribute) || node.is(NodeRole::Import) || only_declares(node) {
        return false;
    }
    match node.kind() {
        "let_declaration" => node.child("value").is_some(),
        "match_arm" | "block" => true,
        _ => !is_idle_jump(expression_of(node)) && !LISTS.empty_results.contains(&node.text()),
    }
}

pub fn only_declares(item: Node) -> bool {
    match item.kind() {
        "enum_variant" => item.child("value").is_none(),
        kind if LISTS.items_with_values.contains(kind) => false,
        kind => {
            let is_item = kind.ends_with("_item") && !item.is(NodeRole::Attribute);
            is_item || LISTS.declarations.contains(kind)
        }
    }
}

/// Leaves out the removals that surely do not compile.
pub fn removals(statement: Node) -> Vec<Splice> {
    let expression = expression_of(statement);
    if let Some(guard) = guard(expression) {
        return guard.edits;
    }
    let can_go = match statement.kind() {
        "let_declaration" => binds_nothing_new(statement),
        "macro_invocation" if statement.function().is_none() => true,
        _ => {
            let is_an_item = statement.is(NodeRole::Declaration);
            statement.parent_kind() == "block" && !is_an_item && !gives_value(expression)
        }
    };
    if can_go {
        vec![Splice::removing(statement)]
    } else {
        Vec::new()
    }
}

/// Whether each name that it binds is unused, or only takes the place of one that it reads.
fn binds_nothing_new(declaration: Node) -> bool {
    let (Some(pattern), Some(value)) = (declaration.child("pattern"), declaration.child("value"))
    else {
        return false;
    };
    let mut names = pattern.descendants().filter(|name| is_binding(*name));
    names.all(|name| {
        name.bytes().starts_with(b"_")
            || value.descendants().any(|read| read.bytes() == name.bytes())
    })
}

/// Whether this is the `impl` of a trait, or a function of one.
pub fn implements_a_trait(definition: Node) -> bool {
    let holder = definition.parent().and_then(Node::parent);
    let mut nearest = [definition].into_iter().chain(holder);
    nearest.any(|node| node.kind() == "impl_item" && node.child("trait").is_some())
}
