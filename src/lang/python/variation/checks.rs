//! Finds the expressions whose values a test looks at.

use itertools::Itertools;

use super::LISTS;
use super::code::{PythonTestReader, arguments, callee};
use crate::syntax::Node;
use crate::variation::{Code, Step};

/// Whether this is a call such as `self.assertEqual(..)` or `assert_equal(..)`.
pub fn is_assertion_call(node: Node) -> bool {
    callee(node).trim_start_matches('_').starts_with("assert")
}

pub fn holds_a_check(node: Node) -> bool {
    node.descendants().any(|inner| {
        inner.kind() == "assert_statement"
            || is_assertion_call(inner)
            || LISTS.expects_error.contains(&callee(inner))
    })
}

impl PythonTestReader<'_> {
    /// Returns the steps for one condition or argument of an assertion.
    pub fn checks_in(&self, node: Node) -> Vec<Step> {
        match node.kind() {
            "comparison_operator"
            | "boolean_operator"
            | "not_operator"
            | "parenthesized_expression" => {
                let mut steps = node
                    .named_children()
                    .flat_map(|part| self.checks_in(part))
                    .collect_vec();
                // The product's own operator may be what is tested.
                if node.kind() == "comparison_operator"
                    && node.named_children().all(may_be_an_object)
                {
                    steps.insert(0, Step::value(self.operand(node)));
                }
                steps
            }
            "keyword_argument" | "list_splat" | "dictionary_splat" => Vec::new(),
            _ => {
                let mut steps = self.observations(node);
                if node.descendants().any(|inner| inner.kind() == "call") {
                    steps.push(Step::Optional(self.code(node)));
                }
                steps
            }
        }
    }

    /// Observes an expression, and also the call that it only looks into. Another input would often
    /// fail on the way from one to the other.
    pub fn observations(&self, node: Node) -> Vec<Step> {
        let source = std::iter::successors(Some(node), |outer| looked_into(*outer));
        let first_call = source
            .filter(|inner| inner.kind() == "call" || *inner == node)
            .last();
        let nodes = [Some(node), first_call].into_iter().flatten().dedup();
        nodes.map(|node| Step::value(self.operand(node))).collect()
    }

    pub fn assertion_steps(&self, call: Node) -> Vec<Step> {
        let given = arguments(call);
        if !LISTS.expects_error.contains(&callee(call)) {
            return given
                .iter()
                .take(2)
                .flat_map(|&argument| self.checks_in(argument))
                .collect();
        }
        let before_function = if callee(call).ends_with(['x', 'e']) {
            2
        } else {
            1
        };
        let Some([function, passed @ ..]) = given.get(before_function..) else {
            return Vec::new();
        };
        if function.kind() == "lambda" {
            return Vec::from_iter(
                function
                    .child("body")
                    .map(|body| Step::value(self.operand(body))),
            );
        }
        let passed =
            Itertools::intersperse(passed.iter().map(|one| self.code(*one)), Code::text(", "));
        let call = [
            self.code(*function),
            Code::text("("),
            Code::joined(passed),
            Code::text(")"),
        ];
        vec![Step::value(Code::joined(call))]
    }
}

fn may_be_an_object(node: Node) -> bool {
    matches!(node.kind(), "call" | "identifier")
}

/// Returns the expression that this one only takes a part or a measure of.
fn looked_into(node: Node) -> Option<Node> {
    match node.kind() {
        "attribute" => node.child("object"),
        "subscript" => node.child("value"),
        "call"
            if LISTS
                .looks_at_argument
                .contains(&node.child_text("function")) =>
        {
            arguments(node).first().copied()
        }
        "call" => node.child("function")?.child("object"),
        _ => None,
    }
}
