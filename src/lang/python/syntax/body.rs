//! Reads what kind of function one is, and its body apart from its docstring.

use super::string::is_docstring;
use crate::syntax::{Node, NodeRole};

pub fn statements(function: Node) -> impl Iterator<Item = Node> {
    function
        .child("body")
        .into_iter()
        .flat_map(Node::named_children)
        .filter(|statement| !is_docstring(*statement))
}

/// Whether the function has no body to test, as an abstract method or an overload has none.
pub fn is_stub(function: Node) -> bool {
    statements(function).all(|statement| {
        matches!(statement.bytes(), b"pass" | b"...")
            || statement.bytes().starts_with(b"raise NotImplementedError")
    })
}

/// Whether a test runner would take this node for a test.
pub fn is_test(function: Node) -> bool {
    let name = function.child_text("name");
    let has_test_name = name.starts_with("test") || function.tree.rules.test_names.is_match(&*name);
    function.is(NodeRole::Function) && has_test_name && function.function().is_none()
}
