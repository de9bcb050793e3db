//! Finds the attributes that apply to a node, and reads their parts.

use std::borrow::Cow;

use crate::lang::rust::lists::NAMES;
use crate::syntax::{Node, NodeRole};

/// The parts of `#[cfg(unix)]` or `#[path = "a.rs"]`.
pub struct AttributeParts<'a> {
    pub name: Cow<'a, str>,
    /// This is what follows the name: `(unix)` or `"a.rs"`.
    pub argument: Option<Node<'a>>,
}

impl<'a> AttributeParts<'a> {
    pub fn of(item: Node<'a>) -> Option<Self> {
        let attribute = item.named_children().next()?;
        Some(Self {
            name: attribute.named_children().next()?.text(),
            argument: attribute.child("arguments").or(attribute.child("value")),
        })
    }
}

/// Returns the attributes that apply to this node, whether they stand before it or inside it.
pub fn attributes_of(node: Node) -> Vec<Node> {
    let mut attributes = Vec::new();
    if !node.is(NodeRole::Attribute) {
        attributes.extend(node.attributes());
    }
    for child in node.child("body").unwrap_or(node).children() {
        let applies = match child.kind() {
            // Those in the braces of a module apply to the module, and not to the braces too.
            "inner_attribute_item" => node.kind() != "declaration_list",
            "attribute_item" => NAMES.holders_of_own_attributes.contains(node.kind()),
            _ => false,
        };
        if applies {
            attributes.push(child);
        }
    }
    attributes
}

/// Returns the argument of each attribute of this name that applies to the node.
pub fn arguments_of<'a>(node: Node<'a>, name: &'static str) -> impl Iterator<Item = Node<'a>> {
    attributes_of(node)
        .into_iter()
        .filter_map(AttributeParts::of)
        .filter(move |parts| parts.name == name)
        .filter_map(|parts| parts.argument)
}
