//! Finds the scope that binds each Python name.

use std::collections::HashSet;

use super::usage::{Usage, identifiers, parameter_of, usage};
use crate::syntax::{Node, NodeRole, SyntaxTree};

/// Returns the functions, classes and comprehensions that this name is inside, innermost first.
fn scopes(name: Node) -> impl Iterator<Item = Node> {
    // `:=` binds outside the comprehension that it stands in.
    let skips_comprehensions = name.parent_kind() == "named_expression" && name.field() == "name";
    let around = name.upwards().filter_map(move |inner| {
        let holder = inner.parent()?;
        let is_scope = match holder.kind() {
            "function_definition" | "class_definition" | "lambda" => inner.field() == "body",
            kind => is_comprehension(kind) && !skips_comprehensions,
        };
        is_scope.then_some(holder)
    });
    // A parameter belongs to its function, though it is not in the body.
    parameter_of(name).into_iter().chain(around)
}

fn is_comprehension(kind: &str) -> bool {
    kind.ends_with("_comprehension") || kind == "generator_expression"
}

/// Whether this name is inside no function, class or comprehension.
pub fn is_at_module_level(name: Node) -> bool {
    scopes(name).next().is_none()
}

/// Whether the innermost scope that this name is inside is a class.
pub fn is_at_class_level(name: Node) -> bool {
    innermost_scope(name).is(NodeRole::Container)
}

/// Returns the class in whose own body this statement or definition stands.
pub fn class_of_member(member: Node) -> Option<Node> {
    let scope = innermost_scope(member);
    scope.is(NodeRole::Container).then_some(scope)
}

/// Returns the innermost scope that this name is inside, which may be the root.
fn innermost_scope(name: Node) -> Node {
    scopes(name).next().unwrap_or(name.tree.root())
}

/// Every name that a file binds, and in which scope.
pub struct Bindings<'a> {
    bound: HashSet<ScopedName<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
struct ScopedName<'a> {
    /// This is the index of the scope's node.
    scope: usize,
    name: &'a [u8],
}

impl<'a> ScopedName<'a> {
    fn new(scope: Node, name: Node<'a>) -> Self {
        Self {
            scope: scope.index,
            name: name.bytes(),
        }
    }
}

impl<'a> Bindings<'a> {
    pub fn of(tree: &'a SyntaxTree) -> Self {
        let globals = declared_by(tree, "global_statement");
        let nonlocals = declared_by(tree, "nonlocal_statement");
        let mut bound = HashSet::new();
        for name in identifiers(tree.root()).filter(|name| usage(*name) == Usage::Binds) {
            let here = ScopedName::new(innermost_scope(name), name);
            if nonlocals.contains(&here) {
                // An outer function binds it too.
                continue;
            }
            if globals.contains(&here) {
                bound.insert(ScopedName::new(tree.root(), name));
            } else {
                bound.insert(here);
            }
        }
        Self { bound }
    }

    /// Returns the scope that binds this name, which is the root for a global. A name that is built
    /// in or unbound has none.
    pub fn scope_of(&self, name: Node<'a>) -> Option<Node<'a>> {
        let mut is_in_function = false;
        for scope in scopes(name).chain([name.tree.root()]) {
            // A function cannot see the names of the class around it.
            let is_hidden = is_in_function && scope.is(NodeRole::Container);
            if !is_hidden && self.bound.contains(&ScopedName::new(scope, name)) {
                return Some(scope);
            }
            if matches!(scope.kind(), "function_definition" | "lambda") {
                is_in_function = true;
            }
        }
        None
    }
}

/// Returns the names that statements of this kind list.
fn declared_by<'a>(tree: &'a SyntaxTree, kind: &str) -> HashSet<ScopedName<'a>> {
    identifiers(tree.root())
        .filter(|name| name.parent_kind() == kind)
        .map(|name| ScopedName::new(innermost_scope(name), name))
        .collect()
}
