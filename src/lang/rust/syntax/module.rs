//! Reads the `mod` items of a file that stand for other files.

use super::attribute::arguments_of;
use super::cfg;
use crate::syntax::{Node, SyntaxTree};

/// `mod a;`, which declares a module that lives in a file of its own.
pub struct ModuleDeclaration {
    /// These in-line modules hold the declaration, outermost first.
    pub holders: Vec<String>,
    pub name: String,
    /// This comes from `#[path = ".."]`.
    pub path: Option<String>,
    /// Whether it is built only for tests.
    pub is_test: bool,
    /// Whether a `cfg`, or a macro, may leave it out.
    pub is_conditional: bool,
    /// It is built only with these features.
    pub features: Vec<String>,
}

/// A call of `automod::dir!`, which makes a module of each file in a folder.
pub struct ModuleFolder {
    /// These in-line modules hold the call, outermost first.
    pub holders: Vec<String>,
    /// This path starts at the package's folder.
    pub path: String,
}

pub fn modules(tree: &SyntaxTree) -> Vec<ModuleDeclaration> {
    // Looking for the keyword finds the declarations in macros too, which are only tokens.
    tree.root()
        .descendants()
        .filter(|node| node.kind() == "mod")
        .filter_map(declaration_at)
        .collect()
}

pub fn module_folders(tree: &SyntaxTree) -> Vec<ModuleFolder> {
    let mut folders = Vec::new();
    for call in tree.root().descendants() {
        if call.child_text("macro") == "automod::dir"
            && let Some(path) = call
                .descendants()
                .find(|part| part.kind() == "string_content")
        {
            folders.push(ModuleFolder {
                holders: inline_modules_around(call),
                path: path.text().into_owned(),
            });
        }
    }
    folders
}

fn declaration_at(keyword: Node) -> Option<ModuleDeclaration> {
    let name = keyword.next()?;
    if name.kind() != "identifier" || name.next()?.kind() != ";" {
        return None;
    }
    let item = keyword.parent()?;
    let is_in_macro = item.kind() == "token_tree";

    let mut conditions: Vec<Node> = item.upwards().flat_map(cfg::conditions).collect();
    let mut paths: Vec<Node> = arguments_of(item, "path").collect();
    if is_in_macro {
        conditions.extend(arguments_in_macro(keyword, "cfg"));
        paths.extend(arguments_in_macro(keyword, "path"));
    }
    Some(ModuleDeclaration {
        holders: inline_modules_around(item),
        name: name.text().replace("r#", ""),
        path: paths
            .first()
            .map(|path| path.text().trim_matches('"').to_owned()),
        is_test: conditions.iter().copied().any(cfg::needs_test),
        is_conditional: is_in_macro || !conditions.is_empty(),
        features: conditions.into_iter().flat_map(cfg::features).collect(),
    })
}

/// Returns the argument of each attribute of this name. Inside a macro, attributes are bracketed
/// tokens between the keyword and the end of the item before.
fn arguments_in_macro<'a>(keyword: Node<'a>, attribute: &str) -> Vec<Node<'a>> {
    let mut arguments = Vec::new();
    for token in keyword.earlier() {
        if token.kind() == ";" || token.bytes().starts_with(b"{") {
            break;
        }
        let mut parts = token.named_children();
        if token.bytes().starts_with(b"[")
            && parts.next().is_some_and(|name| name.text() == attribute)
        {
            arguments.extend(parts.next());
        }
    }
    arguments
}

/// Returns their names, outermost first.
fn inline_modules_around(node: Node) -> Vec<String> {
    let mut names: Vec<String> = node
        .ancestors()
        .filter(|holder| holder.kind() == "mod_item")
        .map(|holder| holder.child_text("name").replace("r#", ""))
        .collect();
    names.reverse();
    names
}
