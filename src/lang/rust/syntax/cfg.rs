//! Reads the conditions of `cfg`: whether one means a test build, and which features it asks for.
//!
//! They are read from the syntax tree, since one may hold comments or the variables of a macro.

use super::attribute::arguments_of;
use crate::syntax::{LineRange, Node, NodeRole, SyntaxTree};

/// Conditions are followed only this deep, so that no source can overflow the stack.
const DEEPEST_NESTING: usize = 16;

/// One term of a condition: `unix`, `feature = "a"` or `all(..)`.
struct CfgTerm<'a> {
    name: Node<'a>,
    /// This is the string or the parenthesised list that follows the name.
    argument: Option<Node<'a>>,
}

/// Returns the parenthesised condition of each `cfg` attribute on this node.
pub fn conditions(node: Node) -> impl Iterator<Item = Node> {
    arguments_of(node, "cfg")
}

pub fn has_condition(node: Node) -> bool {
    conditions(node).next().is_some()
}

/// Whether this condition can hold only in a build for tests.
pub fn needs_test(condition: Node) -> bool {
    terms(condition).iter().any(|term| term.needs_test(0))
}

fn terms(list: Node) -> Vec<CfgTerm> {
    let mut terms = Vec::new();
    for name in list.children().filter(|node| node.kind() == "identifier") {
        let mut rest_of_term = name.later().take_while(|node| node.kind() != ",");
        let argument = rest_of_term.find(|node| node.is_named() && !node.is(NodeRole::Comment));
        terms.push(CfgTerm { name, argument });
    }
    terms
}

impl CfgTerm<'_> {
    fn needs_test(&self, depth: usize) -> bool {
        let Some(list) = self.argument else {
            return matches!(self.name.bytes(), b"test" | b"doctest");
        };
        if depth >= DEEPEST_NESTING {
            return false;
        }
        let inner = terms(list);
        let needs_test = |term: &CfgTerm| term.needs_test(depth + 1);
        match self.name.bytes() {
            b"all" => inner.iter().any(needs_test),
            b"any" => !inner.is_empty() && inner.iter().all(needs_test),
            _ => false,
        }
    }
}

/// Returns the features that would make this condition hold. Of the choices in an `any`, only the
/// first is taken.
pub fn features(condition: Node) -> Vec<String> {
    let mut features = Vec::new();
    for key in condition.descendants() {
        if is_feature_key(key)
            && is_asked_for(key, condition)
            && let Some(equals_sign) = key.next()
            && let Some(name) = equals_sign.next()
        {
            features.push(name.text().trim_matches('"').to_owned());
        }
    }
    features
}

fn is_feature_key(node: Node) -> bool {
    node.bytes() == b"feature"
}

/// Whether this feature stands in no `not`, and after no other feature of an `any`.
fn is_asked_for(key: Node, condition: Node) -> bool {
    for list in key.ancestors().take_while(|list| *list != condition) {
        let mut before_key = list.descendants().take_while(|node| *node != key);
        match list.previous().map(Node::bytes) {
            Some(b"not") => return false,
            Some(b"any") if before_key.any(is_feature_key) => return false,
            _ => {}
        }
    }
    true
}

/// Returns the features that these lines sit behind, or that they ask for themselves.
pub fn features_around(tree: &SyntaxTree, lines: &LineRange) -> Vec<String> {
    let around = || tree.node_on(lines.start).upwards();
    let inside = || tree.nodes_in(tree.lines.bytes_of(lines));

    let mut found: Vec<Node> = around().chain(inside()).flat_map(conditions).collect();
    found.extend(inside().filter(|node| is_condition_in_macro(*node)));
    for block in around().filter(|node| is_conditional_macro_block(*node)) {
        // In `cfg_if!`, the condition of a branch stands just before its braces.
        if let Some(attribute) = block.previous()
            && attribute.bytes().starts_with(b"[cfg")
        {
            found.push(attribute);
        }
    }
    found.into_iter().flat_map(features).collect()
}

/// In a macro, `#[cfg(..)]` is only tokens.
fn is_condition_in_macro(node: Node) -> bool {
    node.kind() == "token_tree"
        && node.parent_kind() == "token_tree"
        && node.previous().is_some_and(|name| name.bytes() == b"cfg")
}

/// Whether these are braces in `cfg_if!`, or in another macro that wraps items in a condition.
pub fn is_conditional_macro_block(node: Node) -> bool {
    if node.kind() != "token_tree" || !node.bytes().starts_with(b"{") {
        return false;
    }
    let Some(call) = node
        .ancestors()
        .find(|holder| holder.kind() != "token_tree")
    else {
        return false;
    };
    let path = call.child_text("macro");
    let name = path.rsplit("::").next().unwrap_or_default();
    name.starts_with("cfg_")
}
