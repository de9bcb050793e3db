//! Finds the values that a statement computes.

use std::iter::successors;

use super::Braces;
use super::statement::first_word;
use crate::syntax::{Node, NodeRole};

impl Braces {
    pub(super) fn values_in(self, node: Node) -> Vec<Node> {
        if self.is_value(node) {
            vec![node]
        } else {
            self.values_below(node)
        }
    }

    /// Returns the outermost values inside this node, outside its blocks.
    pub(super) fn values_below(self, node: Node) -> Vec<Node> {
        let mut found = Vec::new();
        let mut passed: Option<Node> = None;
        if self.is_message(node) {
            return found;
        }
        for inner in node.descendants().skip(1) {
            if passed.is_some_and(|passed| passed.holds(inner)) {
                continue;
            }
            if self.holds_no_value(inner) {
                passed = Some(inner);
            } else if self.is_value(inner) {
                found.push(inner);
                passed = Some(inner);
            } else if self.is_message(inner) {
                passed = Some(inner);
            }
        }
        found
    }

    fn holds_no_value(self, node: Node) -> bool {
        let rules = self.rules();
        node.is(NodeRole::Block)
            || node.is(NodeRole::Arm)
            || rules.types.contains(node.kind())
            || rules.is_at(node, &rules.without_values)
    }

    fn is_value(self, node: Node) -> bool {
        let rules = self.rules();
        let is_discarded = node.is_statement() && !self.0.gives_value(node);
        node.is_named()
            && rules.values.contains(node.kind())
            && !is_discarded
            && !rules.is_at(node, &rules.unused_values)
    }

    fn is_message(self, node: Node) -> bool {
        let rules = self.rules();
        let may_be_one = node.is(NodeRole::Guard) || rules.calls.contains(node.kind());
        may_be_one
            && (rules.messages.matches(node.bytes()) || rules.log_calls.matches(node.bytes()))
    }

    pub(super) fn is_in_message(self, token: Node) -> bool {
        let mut holders = token
            .ancestors()
            .take_while(|node| !node.is(NodeRole::Block));
        holders.any(|node| self.is_message(node))
    }

    /// Whether this is a function, or a closure that one gives as its result. The result of any other
    /// closure goes to code that is graded by itself.
    pub(super) fn is_called_from_outside(self, callable: Node) -> bool {
        let mut givers = successors(Some(callable), |&closure| Some(self.result_of(closure)?.0));
        givers.any(|one| one.is(NodeRole::Function))
    }

    /// Returns the function or closure that this value is a result of, and which of its results.
    pub(super) fn result_of(self, value: Node) -> Option<(Node, usize)> {
        let function = self.callable_around(value)?;
        let is_yielded = value.parent().is_some_and(|one| one.has_child("yield"));
        if is_yielded || self.0.gives_value(value) || function.child("body") == Some(value) {
            return Some((function, 0));
        }
        let is_listed = self.rules().sequences.contains(value.parent_kind());
        let (statement, place) = if is_listed {
            let before = value
                .earlier()
                .filter(|one| one.is_named() && !one.is(NodeRole::Comment));
            (value.parent()?.parent()?, before.count())
        } else {
            (value.parent()?, 0)
        };
        (statement.is(NodeRole::Guard) && first_word(statement) == b"return")
            .then_some((function, place))
    }
}
