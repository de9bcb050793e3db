//! Says which imports, and which of their attributes, only bring names into scope.

use crate::lang::rust::syntax::attribute::AttributeParts;
use crate::lang::rust::syntax::imports::imports;
use crate::syntax::notation::GLOB_IMPORT;
use crate::syntax::{Node, NodeRole};

/// Whether this is an import, and not one like `use panic_halt as _`, which only links a crate.
pub fn only_brings_names(node: Node) -> bool {
    node.is(NodeRole::Import) && !only_links_a_crate(node)
}

fn only_links_a_crate(import: Node) -> bool {
    let clause = import.child("argument").unwrap_or(import);
    let path = clause.child("path").or(clause.child("name"));
    clause.child_text("alias") == "_" && path.is_some_and(|path| path.kind() == "identifier")
}

/// Whether this attribute of a statement is a `cfg` on the only import of some names. Where there
/// are several, or a glob, the conditions choose what a name means.
pub fn is_condition_of_sole_import(attribute: Node, statement: Node) -> bool {
    let is_condition = AttributeParts::of(attribute).is_some_and(|parts| parts.name == "cfg");
    if !is_condition || !only_brings_names(statement) {
        return false;
    }
    let mut rivals = vec![GLOB_IMPORT.to_owned()];
    for other in statement.earlier().chain(statement.later()) {
        if other.is(NodeRole::Import) {
            rivals.extend(imports(other).into_iter().map(|import| import.name));
        }
    }
    let own = imports(statement);
    own.iter().all(|import| !rivals.contains(&import.name))
}
