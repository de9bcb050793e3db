//! Finds the names that a file reads and nowhere binds. Nothing else would, until the line runs.

use std::collections::{BTreeSet, HashMap};

use super::RULES;
use crate::syntax::{Dialect, Mention, Node, NodeRole, SyntaxTree};

/// Stand-ins and traps use these. Any other global is known by its use in the commit or its parent.
const USED_BY_MUTANTS: [&str; 2] = ["Error", "undefined"];

pub fn in_file(tree: &SyntaxTree, dialect: &dyn Dialect) -> BTreeSet<String> {
    let mut scopes: HashMap<&[u8], Vec<Node>> = HashMap::new();
    let mut reads = Vec::new();
    for token in tree
        .root()
        .descendants()
        .filter(|node| RULES.identifiers.contains(node.kind()))
    {
        match dialect.mention(token) {
            Some(Mention::Reads) => reads.push(token),
            Some(Mention::Declares | Mention::Local | Mention::Imports) => {
                scopes
                    .entry(token.bytes())
                    .or_default()
                    .extend(scope_of(token));
            }
            _ => {}
        }
    }
    let is_bound = |read: &Node| {
        let mut scopes = scopes.get(read.bytes()).into_iter().flatten();
        scopes.any(|scope| scope.holds(*read)) || USED_BY_MUTANTS.contains(&&*read.text())
    };
    reads
        .iter()
        .filter(|read| !is_bound(read))
        .map(|read| read.text().into_owned())
        .collect()
}

fn scope_of(name: Node) -> Option<Node> {
    let is_callable = |node: Node| {
        (node.is(NodeRole::Function) && !node.is(NodeRole::Test))
            || RULES.closures.contains(node.kind())
    };
    // The name of a declared function is known around it.
    let own = name
        .parent()
        .filter(|holder| name.field() == "name" && holder.kind().ends_with("_declaration"));
    let mut holders = own.unwrap_or(name).ancestors();
    let declaration = name
        .ancestors()
        .find(|node| node.kind().ends_with("_declaration") || is_callable(*node));
    let is_hoisted = declaration.is_some_and(|node| node.kind() == "variable_declaration")
        || name.previous().is_some_and(|word| word.kind() == "var");
    holders.find(|node| {
        let is_block = node.is(NodeRole::List)
            || matches!(
                node.kind(),
                "for_statement" | "for_in_statement" | "catch_clause"
            );
        node.is_root() || is_callable(*node) || (is_block && !is_hoisted)
    })
}
