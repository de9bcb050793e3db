//! Edits that show whether a piece of Python runs, and what types a value has.

use crate::lang::python::syntax::reach::{
    bytes_literal, expression_creating, insert, insert_before,
};
use crate::lang::python::syntax::string::is_docstring;
use crate::syntax::{Node, NodeRole, Probe, Splice, TRAP_MESSAGE};

/// Puts the probe before this statement, or first in this block.
pub fn before(node: Node, probe: Probe) -> Option<Splice> {
    let statement = if node.is(NodeRole::Block) {
        node.named_children().find(|one| !is_docstring(*one))?
    } else {
        node
    };
    if !statement.is_statement() || statement.kind() == "case_clause" {
        return None;
    }
    let code = match probe {
        Probe::Mark(path) => expression_creating(&bytes_literal(path)),
        Probe::Trap => format!("assert False, \"{TRAP_MESSAGE}\""),
    };
    Some(insert_before(statement, &code))
}

/// Passes the value through a function that notes its type. That function names no built-in, since
/// the code around it may have its own `type`.
pub fn around_value(value: Node, mark: &str) -> Vec<Splice> {
    let type_name = "().__class__.__class__(v).__name__[:40].replace('/', '').encode()";
    let path = format!("{} + {type_name}", bytes_literal(mark));
    let note = format!("(lambda path: {})({path})", expression_creating("path"));
    vec![
        insert(value.range().start, format!("(lambda v: {note} and v)((")),
        insert(value.range().end, "))".to_owned()),
    ]
}
