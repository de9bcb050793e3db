//! Reads the body of a function, apart from its docstring.

use super::string::is_docstring;
use crate::syntax::Node;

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
