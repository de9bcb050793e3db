//! Tells expressions that only look at values from those that may change something.

use super::lists::EXCUSES;
use crate::lang::python::syntax::spelling::last_name;
use crate::syntax::Node;

pub fn is_pure(expression: Node) -> bool {
    !expression.descendants().any(may_have_effect)
}

fn may_have_effect(node: Node) -> bool {
    if node.kind() != "call" {
        return node.is_named() && EXCUSES.has_effects.contains(node.kind());
    }
    let only_looks = |function: Node| EXCUSES.pure_functions.contains(&last_name(function));
    !node.child("function").is_some_and(only_looks)
}
