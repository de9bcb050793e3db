//! Reads a piece of a test as code, with a slot for each literal and each argument that it could add.

use super::keywords::Keywords;
use super::{LISTS, literal};
use crate::lang::python::syntax::{Usage, usage};
use crate::syntax::{Node, NodeRole};
use crate::variation::{Code, CodePart, Slot, TestModule};

pub struct PythonTestReader<'a> {
    pub module: &'a TestModule<'a>,
    keywords: Keywords<'a>,
}

/// Returns `f` for `f()` and `a.f()`, and nothing for what is no call.
pub fn callee(call: Node) -> String {
    match call.child("function") {
        Some(function) => function
            .child("attribute")
            .unwrap_or(function)
            .text()
            .into_owned(),
        None => String::new(),
    }
}

pub fn arguments(call: Node) -> Vec<Node> {
    let list = call
        .child("arguments")
        .filter(|list| list.kind() == "argument_list");
    list.into_iter().flat_map(Node::named_children).collect()
}

impl<'a> PythonTestReader<'a> {
    pub fn new(module: &'a TestModule<'a>) -> Self {
        Self {
            module,
            keywords: Keywords::new(module),
        }
    }

    pub fn code(&self, node: Node) -> Code {
        let code = Code::read(&[node], node.tree.text(), &|inner| self.parts(inner));
        // An expression may run over several lines only because of the brackets around it.
        let needs_brackets =
            !node.is_statement() && node.lines().len() > 1 && !LISTS.primary.contains(node.kind());
        if needs_brackets {
            parenthesized(code)
        } else {
            code
        }
    }

    /// Returns code that can stand wherever a name can.
    pub fn operand(&self, node: Node) -> Code {
        let is_closed = LISTS.primary.contains(node.kind())
            || literal::read(node).is_some()
            || node.lines().len() > 1;
        if is_closed {
            self.code(node)
        } else {
            parenthesized(self.code(node))
        }
    }

    pub fn parts(&self, node: Node) -> Option<Vec<CodePart>> {
        let text = || CodePart::Text(node.text().into_owned());
        if let Some(value) = literal::read(node) {
            return Some(vec![if is_fixed(node) {
                text()
            } else {
                CodePart::Slot(Slot {
                    is_count: is_count(node),
                    ..Slot::of(value)
                })
            }]);
        }
        match node.kind() {
            "identifier" if usage(node) == Usage::Reads => {
                let name = node.text().into_owned();
                let is_in_text = node
                    .ancestors()
                    .any(|holder| holder.kind() == "interpolation");
                Some(if is_in_text {
                    vec![text(), CodePart::Needs(name)]
                } else {
                    vec![CodePart::Variable(name)]
                })
            }
            "identifier"
                if node.field() == "attribute"
                    && (node.bytes().starts_with(b"_")
                        || node.parent()?.child_text("object") == "self") =>
            {
                Some(vec![text(), CodePart::Needs(format!(".{}", node.text()))])
            }
            ")" if node.parent_kind() == "argument_list" => {
                let added = self.keywords.left_out(node.parent()?.parent()?);
                Some(
                    added
                        .into_iter()
                        .map(CodePart::Slot)
                        .chain([text()])
                        .collect(),
                )
            }
            _ => None,
        }
    }
}

fn parenthesized(code: Code) -> Code {
    Code::joined([Code::text("("), code, Code::text(")")])
}

/// Whether only a literal can stand here, or this one names something.
fn is_fixed(literal: Node) -> bool {
    let call = literal.parent().and_then(Node::parent);
    let is_named_by_text = literal.kind() == "string"
        && call.is_some_and(|call| LISTS.replaces.contains(&callee(call)));
    let needs_literal =
        |holder: Node| matches!(holder.kind(), "interpolation" | "case_pattern" | "type");
    let is_called_on = literal.field() == "object" && literal.kind() != "string";
    is_named_by_text
        || is_called_on
        || literal.is(NodeRole::Docstring)
        || literal.ancestors().any(needs_literal)
}

/// Whether this is a bound of a `range`, or may repeat a text or a list.
fn is_count(literal: Node) -> bool {
    let call = literal.parent().and_then(Node::parent);
    let is_factor = literal
        .parent()
        .is_some_and(|parent| parent.child_text("operator") == "*");
    is_factor || call.is_some_and(|call| callee(call) == "range")
}
