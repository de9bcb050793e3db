//! Finds names that a file uses and nowhere binds, where nothing else could bring them in.
//!
//! This only spares a build that would fail. So whatever is in doubt is left to the compiler.

use std::collections::BTreeSet;

use super::body::leaves_bodies_alone;
use super::cfg::{has_condition, is_conditional_macro_block};
use super::imports::imports;
use super::names::mention;
use crate::lang::rust::lists::NAMES;
use crate::syntax::notation::GLOB_IMPORT;
use crate::syntax::{Mention, Node, NodeRole, SyntaxTree};

pub fn unbound(tree: &SyntaxTree) -> BTreeSet<String> {
    let mut bound = BTreeSet::new();
    let mut used = Vec::new();
    // Any name may come into these scopes from a glob or a macro.
    let mut open_scopes = Vec::new();
    for node in tree.root().descendants() {
        if node.is(NodeRole::Import) {
            bound.extend(imports(node).into_iter().map(|import| import.name));
        }
        if may_bring_any_name(node) {
            let mut holders = node.ancestors();
            open_scopes.extend(holders.find(|holder| holder.kind() != "expression_statement"));
        }
        match mention(node) {
            Some(Mention::Reads) if must_resolve(node) => used.push(node),
            Some(Mention::Reads) if is_binding_in_doubt(node) => {
                bound.insert(node.text().into_owned());
            }
            Some(Mention::Declares | Mention::Local) if node.kind() != "field_identifier" => {
                bound.insert(node.text().into_owned());
            }
            _ => {}
        }
    }
    used.retain(|name| {
        !bound.contains(&*name.text())
            && !NAMES.always_in_scope.contains(&name.text())
            && !open_scopes.iter().any(|scope| scope.holds(*name))
            && !name
                .upwards()
                .any(|node| has_condition(node) || is_conditional_macro_block(node))
            && name
                .upwards()
                .flat_map(Node::attributes)
                .all(leaves_names_alone)
    });
    used.into_iter()
        .map(|name| name.text().into_owned())
        .collect()
}

fn may_bring_any_name(node: Node) -> bool {
    if node.is(NodeRole::Import) {
        return imports(node)
            .iter()
            .any(|import| import.name.ends_with(GLOB_IMPORT));
    }
    node.kind() == "macro_invocation" && node.function().is_none()
}

/// A macro may bind any name that it is given, and a parameter of a type binds its own.
fn is_binding_in_doubt(name: Node) -> bool {
    matches!(
        name.parent_kind(),
        "token_tree" | "type_parameter" | "const_parameter"
    )
}

/// Whether this is a type, a called function or a plain value. A path that starts in lower case may
/// name a crate, and an unknown name in a pattern only binds a variable.
fn must_resolve(name: Node) -> bool {
    let parent = name.parent_kind();
    if is_binding_in_doubt(name) || name.ancestors().any(|node| node.is(NodeRole::Attribute)) {
        return false;
    }
    match (name.kind(), name.field()) {
        (_, "path") => name.text().starts_with(char::is_uppercase),
        ("type_identifier", field) => {
            field != "name" || !matches!(parent, "type_binding" | "associated_type")
        }
        _ => {
            parent == "arguments"
                || (parent.ends_with("_expression") && parent != "match_expression")
        }
    }
}

fn leaves_names_alone(attribute: Node) -> bool {
    leaves_bodies_alone(attribute) || attribute.bytes().starts_with(b"#[derive")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::rust::syntax::RustDialect;
    use crate::syntax::Source;

    fn names(code: &str) -> Vec<String> {
        Vec::from_iter(unbound(&Source::parse(&RustDialect, code.into())))
    }

    #[test]
    fn a_type_a_call_and_a_value_need_their_names() {
        let code = "fn f(a: Kind) -> u8 { helper(a, LIMIT) + Table::size() + total }";
        assert_eq!(names(code), ["Kind", "LIMIT", "Table", "helper", "total"]);
    }

    #[test]
    fn what_the_compiler_may_yet_find_is_left_to_it() {
        for code in [
            "use a::{b::Kind, helper as h}; fn f(k: Kind) { h(k) }",
            "use a::*; fn f() { helper() }",
            "fn f() { use Kind::*; g(One) } fn g(_: u8) {}",
            "define!(); fn f() { helper() }",
            "fn f() { bind!(x); drop(x) }",
            "fn f<T, const N: usize>(t: T) -> impl Iterator<Item = usize> { Some(N).into_iter() }",
            "fn f(x: u8) -> Result<u8, ()> { match x { LIMIT => serde::g(), _ => Ok(x) } }",
            "fn f(p: (u8, u8)) -> u8 { let (a, ref b) = p; (|c| a + b + c)(1) }",
            "trait T { type Out; }",
            "#[cfg(windows)] fn f() { helper() }",
            "#[rewrite] fn f() { helper() }",
        ] {
            assert_eq!(names(code), [""; 0], "{code}");
        }
    }
}
