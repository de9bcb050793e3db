//! Finds the values that a Rust statement computes, and the values that each is made of.

use super::LISTS;
use crate::lang::rust::lists::NAMES;
use crate::lang::rust::syntax::flow::gives_value;
use crate::syntax::{Node, NodeRole};

/// Returns the expression that a statement consists of, or else the node itself.
pub fn expression_of(statement: Node) -> Node {
    match statement.only_child() {
        Some(expression) if statement.kind() == "expression_statement" => expression,
        _ => statement,
    }
}

pub fn values_of(node: Node) -> Vec<Node> {
    match node.kind() {
        "let_declaration" | "const_item" | "static_item" | "field_initializer" | "enum_variant" => {
            Vec::from_iter(node.child("value"))
        }
        "match_arm" => node.child("value").map(computed_by).unwrap_or_default(),
        "macro_definition" => {
            let rules = node.named_children();
            rules.filter_map(|rule| rule.child("right")).collect()
        }
        kind if kind.ends_with("_item") => Vec::new(),
        _ => computed_by(expression_of(node)),
    }
}

/// Returns an expression itself if its value is used, and else the values that it works with.
fn computed_by(expression: Node) -> Vec<Node> {
    match expression.kind() {
        "return_expression" | "break_expression" => {
            let operands = expression.named_children();
            operands
                .filter(|operand| operand.kind() != "label")
                .collect()
        }
        "assignment_expression" | "compound_assignment_expr" => {
            Vec::from_iter(expression.child("right"))
        }
        "block" | "unsafe_block" => Vec::new(),
        _ if gives_value(expression) => vec![expression],
        "try_expression" | "await_expression" => expression
            .only_child()
            .map(inner_values)
            .unwrap_or_default(),
        // The literals of a macro that gives nothing are mostly a message.
        "macro_invocation" => Vec::new(),
        _ => inner_values(expression),
    }
}

pub fn inner_values(value: Node) -> Vec<Node> {
    let mut found = match value.kind() {
        "call_expression" => {
            let receiver = value
                .child("function")
                .and_then(|function| function.child("value"));
            let receiver =
                receiver.filter(|one| !one.is_leaf() && one.kind() != "field_expression");
            arguments(value).into_iter().chain(receiver).collect()
        }
        "struct_expression" => {
            let fields = value
                .child("body")
                .into_iter()
                .flat_map(Node::named_children);
            let fields = fields.filter(|field| field.is(NodeRole::Entry));
            fields
                .map(|field| field.child("value").unwrap_or(field))
                .collect()
        }
        "if_expression" | "while_expression" => Vec::from_iter(value.child("condition")),
        "let_condition" => Vec::from_iter(value.child("value")),
        "closure_expression" => Vec::from_iter(value.child("body")),
        "index_expression" => value.named_children().skip(1).collect(),
        "macro_invocation" | "token_tree" => {
            let is_number_or_boolean =
                |token: &Node| token.is(NodeRole::Literal) && !token.kind().contains("string");
            value.descendants().filter(is_number_or_boolean).collect()
        }
        kind if LISTS.value_holders.contains(kind) => Vec::from_iter(value.child("value")),
        kind if LISTS.made_of_values.contains(kind) => value.named_children().collect(),
        _ => Vec::new(),
    };
    found.retain(|inner| !inner.is(NodeRole::Block) && inner.field() != "length");
    found
}

fn arguments(call: Node) -> Vec<Node> {
    if makes_a_message(call) {
        return Vec::new();
    }
    let list = call.child("arguments");
    list.into_iter().flat_map(Node::named_children).collect()
}

/// Whether this call makes an error, or takes the text of one.
pub fn makes_a_message(call: Node) -> bool {
    let Some(function) = call.child("function") else {
        return false;
    };
    let name = function
        .child("field")
        .unwrap_or(function)
        .text()
        .to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphanumeric());
    name.starts_with("ok_or")
        || words.any(|word| LISTS.message_callees.contains(word) || word.ends_with("error"))
}

pub fn is_in_a_message(token: Node) -> bool {
    let mut holders = token
        .ancestors()
        .take_while(|holder| !holder.is(NodeRole::Block));
    holders
        .any(|holder| holder.kind() == "arguments" && holder.parent().is_some_and(makes_a_message))
}

/// Returns the last name in what a call or a macro invokes.
pub fn callee(call: Node) -> String {
    let Some(mut function) = call.child("function").or(call.child("macro")) else {
        return String::new();
    };
    if function.kind() == "generic_function" {
        function = function.child("function").unwrap_or(function);
    }
    let name = function.child("field").or(function.child("name"));
    name.unwrap_or(function).text().into_owned()
}

pub fn is_returned(value: Node) -> bool {
    function_returning(value).is_some()
}

/// Returns the function, closure or async block that a `return` or `?` at this node would leave.
pub fn left_by_return(node: Node) -> Option<Node> {
    node.ancestors().find(|holder| {
        holder.is(NodeRole::Function)
            || matches!(holder.kind(), "closure_expression" | "async_block")
    })
}

/// Returns the function whose result this value is.
pub fn function_returning(value: Node) -> Option<Node> {
    let function = left_by_return(value)?;
    if !function.is(NodeRole::Function) || function.child("return_type").is_none() {
        return None;
    }
    for node in value.upwards() {
        let passes_it_on = match (node.parent_kind(), node.field()) {
            ("return_expression", _) | ("function_item", "body") => return Some(function),
            ("if_expression", "consequence" | "alternative")
            | ("match_arm", "value")
            | ("match_expression", "body") => true,
            (kind, _) => NAMES.value_wrappers.contains(kind) && gives_value(node),
        };
        if !passes_it_on {
            return None;
        }
    }
    None
}
