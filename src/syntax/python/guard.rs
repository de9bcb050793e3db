//! Python's guards, and how to take one away.

use crate::syntax::node::{Node, Role};
use crate::syntax::{Guard, Splice};

pub fn guard(node: Node) -> Option<Guard> {
    if !node.is(Role::Guard) {
        return None;
    }
    let text = &node.source.lines;
    let lines = text.lines_of(&node.code_range());
    let removal = match node.kind() {
        "elif_clause" => Splice::new(text.bytes_of(&lines), ""),
        _ => Splice::new(node.code_range(), "pass"),
    };
    Some(Guard { lines, removal })
}
