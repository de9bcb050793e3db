//! Follows a name back to the import that binds it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::lists::EXCUSES;
use crate::lang::python::syntax::names::imports;
use crate::lang::python::syntax::spelling::last_name;
use crate::lang::python::syntax::usage::{Usage, identifiers, usage};
use crate::syntax::{NameList, Node, NodeRole, SyntaxTree};

/// The path of each name that a file imports.
struct ImportedNames(HashMap<String, Vec<String>>);

fn imported_names(tree: &SyntaxTree) -> Arc<ImportedNames> {
    tree.remember(|| {
        let mut origins = HashMap::new();
        for statement in tree.root().descendants() {
            if statement.is(NodeRole::Import) {
                for import in imports(statement) {
                    origins.insert(import.name, import.origin);
                }
            }
        }
        ImportedNames(origins)
    })
}

/// Returns `a.b.c` for the expression `x.c`, after `from a import b as x`.
pub fn origin(expression: Node) -> Option<String> {
    let text = expression.text();
    let mut parts = text.split('.');
    let names = imported_names(expression.tree);
    let mut path = names.0.get(parts.next()?)?.clone();
    path.extend(parts.map(str::to_owned));
    Some(path.join("."))
}

/// Whether this expression is taken from one of these packages.
pub fn comes_from(expression: Node, packages: &NameList) -> bool {
    let origin = origin(expression).unwrap_or_default();
    packages.contains(origin.split('.').next().unwrap_or_default())
}

/// Whether this name may be the one that `typing` has. A project may hand it on through a module of
/// its own, and undoing one statement may bring back a use without its import.
pub fn may_come_from_typing(expression: Node) -> bool {
    let Some(path) = origin(expression) else {
        let text = expression.text();
        let first = text.split('.').next().unwrap_or_default();
        return !defined_names(expression.tree).0.contains(first);
    };
    let mut modules = path.rsplit('.').skip(1);
    modules.any(|module| EXCUSES.typing_sources.contains(module.trim_matches('_')))
}

/// The names that a file binds in any scope.
struct DefinedNames(HashSet<String>);

fn defined_names(tree: &SyntaxTree) -> Arc<DefinedNames> {
    tree.remember(|| {
        let bound = identifiers(tree.root()).filter(|name| usage(*name) == Usage::Binds);
        DefinedNames(bound.map(|name| name.text().into_owned()).collect())
    })
}

pub fn imports_any_of(tree: &SyntaxTree, packages: &NameList) -> bool {
    let names = imported_names(tree);
    let mut top_packages = names.0.values().filter_map(|origin| origin.first());
    top_packages.any(|package| packages.contains(package))
}

/// Whether this is a call of a function that is listed by its last name, or with its module.
pub fn calls_one_of(call: Node, functions: &NameList) -> bool {
    let Some(function) = call.child("function") else {
        return false;
    };
    let name = last_name(function);
    functions.contains(&name) || origin(function).is_some_and(|path| functions.contains(&path))
}
