//! Says what a Python file does with names: which it declares, imports, reads and leaves unbound.

use std::collections::{BTreeSet, HashSet};

use super::annotation::is_evaluated;
use super::lists::NAMES;
use super::scope::{Bindings, is_at_class_level, is_at_module_level};
use super::usage::{Usage, identifiers, usage};
use crate::syntax::{Import, Mention, Node, NodeRole, SyntaxTree};

/// A name that an import binds lies at most this far inside the statement.
const IMPORT_DEPTH: usize = 3;

pub fn mention(token: Node) -> Option<Mention> {
    if token.kind() != "identifier" {
        return None;
    }
    Some(match usage(token) {
        Usage::Binds => mention_of_binding(token),
        Usage::SetsMember => Mention::Sets,
        Usage::Reads if is_evaluated(token) => Mention::Reads,
        Usage::Reads | Usage::NamesMember => Mention::Refers,
    })
}

fn mention_of_binding(name: Node) -> Mention {
    let mut holders = name.ancestors().take(IMPORT_DEPTH);
    if holders.any(|node| node.is(NodeRole::Import)) {
        return Mention::Imports;
    }
    if is_at_module_level(name) || is_at_class_level(name) {
        Mention::Declares
    } else {
        Mention::Local
    }
}

pub fn imports(statement: Node) -> Vec<Import> {
    let module = source_module(statement);
    statement
        .named_children()
        .filter(|part| part.field() == "name" || part.kind() == "wildcard_import")
        .map(|part| import_from(&module, part))
        .collect()
}

/// Returns the parts of the module after `from`. Those of a relative one open with a single dot.
fn source_module(statement: Node) -> Vec<String> {
    let module = statement.child_text("module_name");
    if NAMES.typing_modules.contains(&module) {
        return vec!["typing".to_owned()];
    }
    let mut parts = Vec::new();
    if module.starts_with('.') {
        parts.push(".".to_owned());
    }
    parts.extend(
        module
            .split('.')
            .filter(|part| !part.is_empty())
            .map(str::to_owned),
    );
    parts
}

/// Reads one of the things that an import statement lists.
fn import_from(module: &[String], listed: Node) -> Import {
    let dotted = listed.child("name").unwrap_or(listed).text();
    let mut origin = module.to_vec();
    if let Some(alias) = listed.child("alias") {
        origin.extend(dotted.split('.').map(str::to_owned));
        let name = alias.text().into_owned();
        return Import { name, origin };
    }
    // `import a.b` binds `a`.
    let name = dotted.split('.').next().unwrap_or_default().to_owned();
    origin.push(name.clone());
    Import { name, origin }
}

/// Returns the names that the file reads and nowhere binds. A member of `self` that the file never
/// sets is listed as `.name`.
pub fn unbound(tree: &SyntaxTree) -> BTreeSet<String> {
    let root = tree.root();
    let bindings = Bindings::of(tree);
    // Such an import may bind any name.
    let has_star_import = root
        .descendants()
        .any(|node| node.kind() == "wildcard_import");
    let members: HashSet<&[u8]> = identifiers(root)
        .filter(|name| sets_member(*name))
        .map(Node::bytes)
        .collect();

    let mut unbound = BTreeSet::new();
    for name in identifiers(root) {
        match usage(name) {
            Usage::Reads if !has_star_import && is_unbound_read(name, &bindings) => {
                unbound.insert(name.text().into_owned());
            }
            Usage::NamesMember if is_own_member(name) && !members.contains(name.bytes()) => {
                unbound.insert(format!(".{}", name.text()));
            }
            _ => {}
        }
    }
    unbound
}

fn is_unbound_read<'a>(name: Node<'a>, bindings: &Bindings<'a>) -> bool {
    bindings.scope_of(name).is_none()
        && is_evaluated(name)
        && !NAMES.builtins.contains(&name.text())
}

/// Whether this name gives a class or an object a member.
fn sets_member(name: Node) -> bool {
    match usage(name) {
        Usage::Binds => is_at_class_level(name),
        Usage::SetsMember => true,
        Usage::Reads | Usage::NamesMember => false,
    }
}

/// Whether this is `x` in `self.x` or in `cls.x`.
fn is_own_member(name: Node) -> bool {
    let owner = name
        .parent()
        .and_then(|attribute| attribute.child("object"));
    owner.is_some_and(|owner| matches!(owner.bytes(), b"self" | b"cls"))
}
