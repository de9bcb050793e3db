//! Finds the functions in whose bodies two versions of a file differ.

use super::Braces;
use crate::syntax::{Node, NodeRole, SyntaxTree};

impl Braces {
    /// Returns each outermost function whose body differs, with its other version. Returns `None` if any
    /// other code differs, or if either version of one is a stub, which is known only by its text.
    pub fn changed_functions<'a>(
        self,
        original: &'a SyntaxTree,
        edited: &'a SyntaxTree,
    ) -> Option<Vec<(Node<'a>, Node<'a>)>> {
        let (old_functions, old_rest) = split(original);
        let (new_functions, new_rest) = split(edited);
        if !original.parsed_cleanly || !edited.parsed_cleanly || old_rest != new_rest {
            return None;
        }
        let mut pairs = Vec::from_iter(old_functions.into_iter().zip(new_functions));
        pairs.retain(|(old, new)| {
            old.child("body").map(Node::bytes) != new.child("body").map(Node::bytes)
        });
        let has_stub = pairs
            .iter()
            .any(|&(old, new)| self.is_stub(old) || self.is_stub(new));
        (!has_stub).then_some(pairs)
    }
}

/// Returns the outermost functions, and the kind and any own text of each node outside their bodies.
fn split(tree: &SyntaxTree) -> (Vec<Node<'_>>, Vec<(&str, &[u8])>) {
    let (mut functions, mut rest) = (Vec::new(), Vec::new());
    let mut waiting = vec![tree.root()];
    while let Some(node) = waiting.pop() {
        let function = node.parent().filter(|one| one.is(NodeRole::Function));
        match function {
            Some(function) if node.field() == "body" => functions.push(function),
            _ => {
                let text = if node.is_leaf() { node.bytes() } else { b"" };
                rest.push((node.kind(), text));
                waiting.extend(node.children());
            }
        }
    }
    (functions, rest)
}
