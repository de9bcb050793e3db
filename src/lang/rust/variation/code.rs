//! Reads a piece of a test as code, with a slot for each literal that may be varied.

use std::sync::LazyLock;

use regex::Regex;

use super::macros::ReadableText;
use super::{LISTS, literal};
use crate::lang::rust::syntax::is_binding;
use crate::syntax::Node;
use crate::variation::{Code, CodePart, Slot};

static CAPTURED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{(\w+)[:}]").expect("a fixed pattern"));

#[derive(Clone, Copy)]
pub struct RustTestReader<'a> {
    /// The nodes come from this, which is the module or the expansion of a macro.
    pub text: &'a ReadableText,
    pub module: &'a ReadableText,
}

/// Returns the array in what is written as `vec![..]` or `&[..]`, and what stands before it.
pub fn behind_prefix(node: Node) -> Option<(&'static str, Node)> {
    let prefix = match node.bytes() {
        text if text.starts_with(b"!!!![") && node.kind() == "unary_expression" => "vec!",
        text if text.starts_with(b"&[") && node.kind() == "reference_expression" => "&",
        _ => return None,
    };
    let is_only_prefix =
        |inner: &Node| matches!(inner.kind(), "unary_expression" | "reference_expression");
    let inner = node
        .descendants()
        .find(|inner| inner.is_named() && !is_only_prefix(inner))?;
    (inner.kind() == "array_expression").then_some((prefix, inner))
}

impl RustTestReader<'_> {
    pub fn code(&self, node: Node) -> Code {
        let mut nodes: Vec<Node> = node.attributes().collect();
        nodes.reverse();
        nodes.push(node);
        Code::read(&nodes, &self.text.written, &|inner| self.parts(inner))
    }

    /// Returns code that a method can be called on.
    pub fn operand(&self, node: Node) -> Code {
        if LISTS.primary.contains(node.kind()) || node.bytes().starts_with(b"!!!![") {
            return self.code(node);
        }
        Code::joined([Code::text("("), self.code(node), Code::text(")")])
    }

    fn parts(&self, node: Node) -> Option<Vec<CodePart>> {
        let written = || self.text.written(node);
        if let Some(slot) = self.slot(node) {
            return Some(vec![CodePart::Slot(slot)]);
        }
        let is_member = node.kind() == "field_identifier"
            || node
                .previous()
                .is_some_and(|before| matches!(before.kind(), "::" | "."));
        let needs = match node.kind() {
            // A scenario returns nothing, so it has no error to hand on.
            "?" if node.parent_kind() == "try_expression" => {
                return Some(vec![CodePart::Text(".unwrap()".to_owned())]);
            }
            "string_literal" | "raw_string_literal" => CAPTURED_NAME
                .captures_iter(&written())
                .map(|found| found[1].to_owned())
                .collect(),
            "identifier" | "type_identifier" | "field_identifier" if is_member => {
                vec![format!(".{}", written())]
            }
            "identifier" if is_binding(node) => return None,
            "identifier"
                if !matches!(
                    node.parent_kind(),
                    "token_tree" | "shorthand_field_initializer" | "scoped_identifier"
                ) =>
            {
                return Some(vec![CodePart::Variable(written())]);
            }
            "identifier" | "type_identifier" => vec![written()],
            _ => return None,
        };
        Some(
            needs
                .into_iter()
                .map(CodePart::Needs)
                .chain([CodePart::Text(written())])
                .collect(),
        )
    }

    fn slot(&self, node: Node) -> Option<Slot> {
        let slot = match behind_prefix(node) {
            Some((prefix, array)) => Slot {
                prefix: prefix.to_owned(),
                ..Slot::of(literal::read_list(array)?)
            },
            None => literal::read(node)?,
        };
        let needs_constant = |holder: Node| {
            LISTS.needs_constants.contains(holder.kind())
                || holder.field() == "pattern"
                || holder.field() == "length"
        };
        let call = node
            .parent()
            .and_then(Node::parent)
            .filter(|call| call.kind() == "call_expression");
        let function = call
            .map(|call| call.child_text("function"))
            .unwrap_or_default();
        let is_first = node.previous().is_some_and(|before| before.kind() == "(");
        let is_message = function.ends_with(".expect") || (function == "format_" && is_first);
        let is_fixed = node.field() == "field"
            || node.bytes().starts_with(b"b'")
            || is_message
            || node.upwards().any(needs_constant);
        (!is_fixed).then_some(slot)
    }
}
