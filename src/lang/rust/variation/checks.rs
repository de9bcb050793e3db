//! Finds the expressions whose values a test looks at.

use bstr::ByteSlice;
use itertools::Itertools;

use super::LISTS;
use super::code::RustTestReader;
use super::tables::method_call;
use crate::syntax::Node;
use crate::variation::{Code, Step};

pub fn holds_a_check(node: Node) -> bool {
    node.bytes().contains_str("assert")
}

/// Whether this is a call of a macro such as `assert_eq!`, as the readable text has that.
pub fn is_assertion(node: Node) -> bool {
    let name = node.child_text("function");
    name.ends_with('_') && (name.starts_with("assert") || name == "matches_")
}

/// What is made of an error may be only its wording.
pub fn takes_an_error(node: Node) -> bool {
    let mut calls = node.descendants().filter_map(method_call);
    calls.any(|(method, _)| matches!(&*method, "unwrap_err" | "expect_err" | "err" | "map_err"))
}

impl RustTestReader<'_> {
    /// Returns the steps for an assertion, or for a part of its condition.
    pub fn checks_in(&self, node: Node) -> Vec<Step> {
        let is_operator = |names: &[&str]| node.children().any(|part| names.contains(&part.kind()));
        let parts = match node.kind() {
            _ if is_assertion(node) => {
                let count = if node.child_text("function") == "assert_" {
                    1
                } else {
                    2
                };
                node.child("arguments")
                    .into_iter()
                    .flat_map(Node::named_children)
                    .take(count)
                    .collect_vec()
            }
            "binary_expression" if is_operator(&["&&", "||", "==", "!=", "<", ">", "<=", ">="]) => {
                node.named_children().collect()
            }
            "unary_expression" if !node.bytes().starts_with(b"!!!!") => {
                node.named_children().collect()
            }
            "parenthesized_expression" | "reference_expression" => node.named_children().collect(),
            _ => {
                let mut steps = self.observations(node);
                let subject = self
                    .code(node)
                    .names()
                    .next()
                    .map(|name| format!("mut {name}"));
                let function = node.function().map(Node::bytes).unwrap_or_default();
                if method_call(node).is_some()
                    && subject.is_some_and(|subject| function.contains_str(subject))
                {
                    steps.push(Step::Optional(Code::joined([
                        self.code(node),
                        Code::text(";"),
                    ])));
                }
                return steps;
            }
        };
        parts
            .into_iter()
            .flat_map(|part| self.checks_in(part))
            .collect()
    }

    /// Observes an expression, and what it unwraps. Another input would often fail on the way from
    /// one to the other.
    pub fn observations(&self, node: Node) -> Vec<Step> {
        let node = displayed(node)
            .filter(|value| !is_only_data(*value))
            .unwrap_or(node);
        let chain = std::iter::successors(Some(node), |outer| looked_into(*outer)).collect_vec();
        let unwrapped = chain
            .windows(2)
            .filter(|pair| is_unwrapping(pair[0]))
            .map(|pair| pair[1]);
        let observed = std::iter::once(node).chain(unwrapped);
        let worthwhile = observed
            .filter(|&one| !is_unwrapping(one) && !is_only_data(one) && !takes_an_error(one));
        worthwhile
            .map(|one| Step::value(self.operand(one)))
            .collect()
    }
}

/// Returns what this only turns into text. Its type then shows whether that text is a message.
fn displayed(node: Node) -> Option<Node> {
    if let Some((method, value)) = method_call(node) {
        return (method == "to_string").then_some(value);
    }
    let [template, value] = node.child("arguments")?.named_children().collect_array()?;
    (node.child_text("function") == "format_" && template.bytes() == b"\"{}\"").then_some(value)
}

fn looked_into(node: Node) -> Option<Node> {
    match node.kind() {
        "try_expression" | "index_expression" | "field_expression" => node.named_children().next(),
        _ => method_call(node).map(|(_, inner)| inner),
    }
}

fn is_unwrapping(node: Node) -> bool {
    node.kind() == "try_expression"
        || method_call(node).is_some_and(|(method, _)| LISTS.unwraps.contains(&method))
}

/// Whether this only builds a value, as an expected one is built, and so runs none of the product.
fn is_only_data(node: Node) -> bool {
    let is_call = |inner: Node| {
        let name = inner.child_text("function");
        let is_constructor = name
            .rsplit("::")
            .next()
            .is_some_and(|last| last.starts_with(char::is_uppercase) && !last.contains('.'));
        inner.kind() == "macro_invocation"
            || inner.kind() == "binary_expression"
            || (inner.kind() == "call_expression" && !is_constructor)
    };
    let names_a_variable = matches!(
        node.kind(),
        "identifier" | "field_expression" | "index_expression"
    );
    node.kind() == "closure_expression" || (!names_a_variable && !node.descendants().any(is_call))
}
