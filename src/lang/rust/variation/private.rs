//! Finds the names by which unit tests get past the public API.

use std::collections::HashSet;

use crate::path::RepoPath;
use crate::syntax::{Node, NodeRole, Source};
use crate::variation::TestModule;

fn is_public(item: Node) -> bool {
    item.children()
        .any(|part| part.is(NodeRole::Visibility) && part.bytes() == b"pub")
}

/// A member, or the last name of a path, comes with a dot before it.
pub fn private_names(module: &TestModule) -> Vec<String> {
    // The compiler keeps any other test to the public API.
    if !module.path.folders().any(|folder| folder.name() == "src") {
        return Vec::new();
    }
    let product = module
        .product
        .iter()
        .map(|(path, source)| (path, &**source));
    let (mut public, mut private) = (HashSet::new(), HashSet::new());
    for (path, source) in product.chain([(module.path, module.source)]) {
        if path.stem().starts_with("test") {
            continue;
        }
        let (is_test, is_hidden) = (source.test_mask(), is_hidden_module(module, path));
        for item in source
            .root()
            .descendants()
            .filter(|item| !item.is_root() && item.function().is_none())
        {
            let name = item.child_text("name");
            let holder = item.parent().and_then(Node::parent);
            let is_of_a_trait = holder
                .is_some_and(|one| one.kind() == "trait_item" || one.child("trait").is_some());
            let is_member = item.kind() == "field_declaration"
                || holder.is_some_and(|one| one.kind() == "impl_item");
            if name.is_empty()
                || is_test[item.lines().start]
                || !(is_member || item.is(NodeRole::Definition))
            {
                continue;
            }
            let can_be_named = is_member || !is_hidden || is_exported(module, &name);
            let names = if is_of_a_trait || (is_public(item) && can_be_named) {
                &mut public
            } else {
                &mut private
            };
            names.insert(format!(".{name}"));
            if !is_member {
                names.insert(name.into_owned());
            }
        }
    }
    let mut private = &private - &public;

    let is_test = module.source.test_mask();
    let is_all_tests = module.path.stem().starts_with("test");
    for helper in module
        .source
        .root()
        .descendants()
        .filter(|node| node.is(NodeRole::Function))
    {
        let is_private = |name: Node| match name.kind() {
            "field_identifier" => private.contains(&format!(".{}", name.text())),
            kind => kind.ends_with("identifier") && private.contains(&*name.text()),
        };
        if (is_all_tests || is_test[helper.lines().start])
            && helper.attributes().all(|one| !one.is(NodeRole::Test))
            && helper.descendants().any(is_private)
        {
            private.insert(helper.child_text("name").into_owned());
        }
    }
    private.into_iter().collect()
}

/// `Debug` opens so for each type whose `==` is written by hand, and so may pass over some fields.
pub fn private_texts(file: &Source) -> Vec<String> {
    let compared = file
        .root()
        .descendants()
        .filter(|item| item.child_text("trait").ends_with("PartialEq"));
    let names = compared.map(|item| {
        item.child_text("type")
            .split('<')
            .take(1)
            .collect::<String>()
    });
    names
        .flat_map(|name| [format!("{name} {{"), format!("{name}(")])
        .collect()
}

fn items<'a>(module: &'a TestModule) -> impl Iterator<Item = Node<'a>> {
    let sources = module
        .product
        .iter()
        .map(|(_, source)| -> &Source { source });
    sources.flat_map(|source| source.root().children())
}

/// Whether this file is a private module, and its names are not all exported.
fn is_hidden_module(module: &TestModule, path: &RepoPath) -> bool {
    let name = if path.stem() == "mod" {
        path.parent().name().into_owned()
    } else {
        path.stem().into_owned()
    };
    let is_private = |item: Node| {
        item.kind() == "mod_item" && item.child_text("name") == name && !is_public(item)
    };
    let exports_all = |item: Node| {
        is_public(item) && item.is(NodeRole::Import) && item.text().contains(&format!("{name}::*"))
    };
    items(module).any(is_private) && !items(module).any(exports_all)
}

fn is_exported(module: &TestModule, name: &str) -> bool {
    let exports = items(module).filter(|item| is_public(*item) && item.is(NodeRole::Import));
    exports
        .flat_map(Node::descendants)
        .any(|token| token.bytes() == name.as_bytes())
}
