//! Edits that show whether a piece of Rust runs.

use super::LISTS;
use super::value::left_by_return;
use crate::lang::rust::syntax::reach::{
    insert, is_const, put_first_in, statement_creating, wrap_in_block,
};
use crate::syntax::{Node, NodeRole, Probe, Splice, TRAP_MESSAGE};

/// What a `?` hands on.
pub enum HandedOn {
    Error,
    None,
}

pub fn at(node: Node, probe: Probe) -> Option<Vec<Splice>> {
    let function = node.function()?;
    let code = match probe {
        // A `const fn` can write no file.
        Probe::Mark(_) if is_const(function) => return None,
        Probe::Mark(path) => statement_creating(path),
        // Unlike a bare panic, this leaves the code after it reachable in the compiler's eyes.
        Probe::Trap => format!(" assert!(false, \"{TRAP_MESSAGE}\"); "),
    };
    if node.is(NodeRole::Branch) {
        // A trap is shown to users, so it gets a line of its own where the statements have theirs.
        let first = node.named_children().next();
        let indent = first.map(|first| node.tree.lines.before(first.attributed_range().start));
        if let (Probe::Trap, Some(indent)) = (probe, indent)
            && indent.trim_ascii().is_empty()
        {
            let indent = String::from_utf8_lossy(indent);
            return put_first_in(node, &format!("\n{indent}{}", code.trim()));
        }
        return put_first_in(node, code.trim_end());
    }
    if node.is(NodeRole::Arm) {
        return Some(wrap_in_block(node.child("value")?, code.trim_start()));
    }
    if node.is_statement() {
        return Some(vec![insert(
            node.attributed_range().start,
            code.trim_start(),
        )]);
    }
    None
}

/// Puts the probe where this `?` is about to leave its function.
pub fn at_error_exit(node: Node, probe: Probe) -> Option<Vec<Splice>> {
    let code = match probe {
        Probe::Mark(path) => statement_creating(path),
        Probe::Trap => format!("assert!(false, \"{TRAP_MESSAGE}\"); "),
    };
    let call = match error_exit(node)? {
        HandedOn::Error => format!(".map_err(|error| {{ {code}error }})"),
        HandedOn::None => format!(".or_else(|| {{ {code}None }})"),
    };
    Some(vec![insert(node.only_child()?.range().end, &call)])
}

/// Says what this node hands on, if it is a `?` whose error a test can be asked to provoke. That of
/// a formatter or a writer is not.
pub fn error_exit(node: Node) -> Option<HandedOn> {
    if node.kind() != "try_expression" || LISTS.writing_macros.has_prefix_of(node.bytes()) {
        return None;
    }
    let function = left_by_return(node)?;
    let returned = function.child_text("return_type");
    let path = returned.split('<').next().unwrap_or_default();
    if function.child_text("name") == "fmt" || path.ends_with("fmt::Result") {
        None
    } else if path.ends_with("Result") {
        Some(HandedOn::Error)
    } else if path.ends_with("Option") {
        Some(HandedOn::None)
    } else {
        None
    }
}
