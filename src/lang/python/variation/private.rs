//! Finds the names by which a test module gets past the public API.

use std::collections::HashSet;

use crate::lang::python::syntax::{Usage, identifiers, usage};
use crate::syntax::{Node, NodeRole};
use crate::variation::TestModule;

fn is_private(name: &str) -> bool {
    name.starts_with('_') && !name.ends_with("__")
}

/// A member comes with a dot before its name.
pub fn private_names(module: &TestModule) -> Vec<String> {
    let (source, root) = (module.source, module.source.root());
    let text = |name: Node| name.text().into_owned();
    let mut private = HashSet::new();

    let packages = module
        .product
        .iter()
        .filter(|(path, _)| path.stem() == "__init__");
    let exported: HashSet<String> = packages
        .flat_map(|(_, source)| identifiers(source.root()).map(text))
        .collect();
    for statement in root.descendants().filter(|node| node.is(NodeRole::Import)) {
        for import in source.dialect.imports(statement) {
            let is_exported = import
                .origin
                .last()
                .is_some_and(|name| !is_private(name) && exported.contains(name));
            if import.origin.iter().any(|part| is_private(part)) && !is_exported {
                private.insert(import.name);
            }
        }
    }

    // A test class may have private members of its own.
    let is_on_self = |name: &Node| {
        name.parent()
            .is_some_and(|parent| parent.child_text("object") == "self")
    };
    let members = identifiers(root).filter(|name| name.field() == "attribute" && !is_on_self(name));
    private.extend(
        members
            .map(text)
            .filter(|name| is_private(name))
            .map(|name| format!(".{name}")),
    );

    let uses_private = |function: &Node| {
        identifiers(*function).any(|name| match usage(name) {
            Usage::Reads => private.contains(&text(name)),
            _ => private.contains(&format!(".{}", name.text())),
        })
    };
    let helpers = root
        .descendants()
        .filter(|node| node.is(NodeRole::Function))
        .filter(uses_private);
    let helpers: Vec<String> = helpers
        .map(|helper| helper.child_text("name"))
        .flat_map(|name| [format!(".{name}"), name.into_owned()])
        .collect();
    private.into_iter().chain(helpers).collect()
}
