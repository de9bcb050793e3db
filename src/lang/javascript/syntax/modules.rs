//! Reads what a file imports and exports, as a module of either kind.

use std::collections::BTreeSet;

use super::erased::only_names_types;
use super::shape::text_of_string;
use crate::syntax::{Node, NodeRole, SyntaxTree};

/// This stands for a whole module.
pub const WHOLE: &str = "*";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImportedName {
    /// The other module is named so.
    pub specifier: String,
    /// The other module exports it under this name.
    pub name: String,
    pub local: String,
}

pub fn is_require(statement: Node) -> bool {
    statement.is(NodeRole::Import) && statement.kind() == "lexical_declaration"
}

/// Returns what one `import`, `require` or `export ... from` takes, less what is erased.
pub fn imported_by(statement: Node) -> Vec<ImportedName> {
    let source = statement.descendants().find(|node| node.kind() == "string");
    let Some(specifier) = source
        .filter(|_source| !only_names_types(statement))
        .map(text_of_string)
    else {
        return Vec::new();
    };
    let names =
        statement
            .descendants()
            .filter_map(|node| match (node.kind(), node.parent_kind()) {
                ("import_specifier" | "export_specifier", _) if !only_names_types(node) => Some((
                    node.child("name")?.text(),
                    node.child("alias").or(node.child("name"))?,
                )),
                ("identifier", "import_clause") => Some(("default".into(), node)),
                ("identifier", "namespace_import" | "variable_declarator") => {
                    Some((WHOLE.into(), node))
                }
                ("shorthand_property_identifier_pattern", _) => Some((node.text(), node)),
                ("pair_pattern", _) => Some((node.child_text("key"), node.child("value")?)),
                _ => None,
            });
    let import = |(name, local): (std::borrow::Cow<str>, Node)| ImportedName {
        specifier: specifier.clone(),
        name: name.into_owned(),
        local: local.text().into_owned(),
    };
    names.map(import).collect()
}

/// Returns each name that the file takes from another. A member of a whole module counts as one.
pub fn imports(tree: &SyntaxTree) -> Vec<ImportedName> {
    let takes_names = |node: &Node| {
        node.is(NodeRole::Import)
            || (node.kind() == "export_statement" && node.child("source").is_some())
    };
    let mut found: Vec<ImportedName> = tree
        .root()
        .descendants()
        .filter(takes_names)
        .flat_map(imported_by)
        .collect();
    let wholes: Vec<ImportedName> = found
        .iter()
        .filter(|one| one.name == WHOLE)
        .cloned()
        .collect();
    for member in tree
        .root()
        .descendants()
        .filter(|node| node.kind() == "member_expression")
    {
        if let Some(whole) = wholes
            .iter()
            .find(|whole| whole.local == member.child_text("object"))
        {
            found.push(ImportedName {
                name: member.child_text("property").into_owned(),
                ..whole.clone()
            });
        }
    }
    found
}

/// Returns the names of the values that the file's own text exports.
pub fn exports(tree: &SyntaxTree) -> BTreeSet<String> {
    let mut names: Vec<Node> = Vec::new();
    for statement in tree
        .root()
        .named_children()
        .filter(|one| !only_names_types(*one))
    {
        if statement.kind() == "export_statement" {
            names.extend(exported_by(statement));
        } else if let Some(assignment) = statement.only_child() {
            let keys = exported_object(assignment)
                .into_iter()
                .flat_map(Node::named_children);
            names.extend(keys.map(|item| item.child("key").or(item.child("name")).unwrap_or(item)));
            let target = assignment
                .child("left")
                .filter(|left| matches!(&*left.child_text("object"), "exports" | "module.exports"));
            names.extend(target.and_then(|left| left.child("property")));
        }
    }
    names.into_iter().map(text_of_string).collect()
}

fn exported_by(statement: Node) -> Vec<Node> {
    if let Some(word) = statement.children().find(|one| one.kind() == "default") {
        return vec![word];
    }
    let Some(declaration) = statement.child("declaration") else {
        let listed = statement
            .descendants()
            .filter(|one| one.kind() == "export_specifier" && !only_names_types(*one));
        return listed
            .filter_map(|one| one.child("alias").or(one.child("name")))
            .collect();
    };
    let declared = [declaration]
        .into_iter()
        .chain(declaration.named_children());
    let patterns = declared
        .filter(|one| *one == declaration || one.kind() == "variable_declarator")
        .filter_map(|one| one.child("name"));
    patterns
        .flat_map(Node::descendants)
        .filter(|one| one.kind().contains("identifier"))
        .collect()
}

/// For `module.exports = { ... }`, returns the object.
pub fn exported_object(assignment: Node) -> Option<Node> {
    let object = assignment
        .child("right")
        .filter(|right| right.kind() == "object");
    object.filter(|_object| assignment.child_text("left") == "module.exports")
}

/// Returns how the file names each module that it loads, in whatever way.
pub fn specifiers(tree: &SyntaxTree) -> Vec<String> {
    let is_specifier = |text: &Node| {
        let call = text.parent().and_then(Node::parent);
        let is_loaded =
            call.is_some_and(|call| matches!(&*call.child_text("function"), "import" | "require"));
        is_loaded || (text.field() == "source" && !text.parent().is_some_and(only_names_types))
    };
    let texts = tree
        .root()
        .descendants()
        .filter(|node| node.kind() == "string");
    texts.filter(is_specifier).map(text_of_string).collect()
}
