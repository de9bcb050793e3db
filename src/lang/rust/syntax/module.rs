//! Reads the items of a file that stand for other files: `mod`, `include!` and `automod::dir!`.

use super::attribute::arguments_of;
use super::cfg;
use crate::syntax::{Node, SyntaxTree};

/// `mod a;`, which declares a module that lives in a file of its own. Where `cfg_attr` chooses the
/// file, there is one of these for each choice.
#[derive(Clone)]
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
        .flat_map(declarations_at)
        .collect()
}

/// Returns each `include!` that stands where an item does. The declarations have no name, since
/// the file becomes part of the module that holds the call.
pub fn included_files(tree: &SyntaxTree) -> Vec<ModuleDeclaration> {
    let mut files = Vec::new();
    for call in tree.root().descendants() {
        if call.child_text("macro") == "include"
            && is_item_macro(call)
            && let Some(arguments) = call.named_children().last()
            && let Some(path) = arguments.named_children().next()
            && path.kind() == "string_literal"
        {
            let conditions: Vec<Node> = call.upwards().flat_map(cfg::conditions).collect();
            files.push(ModuleDeclaration {
                path: Some(unquoted(path)),
                ..ModuleDeclaration::under(call, &conditions)
            });
        }
    }
    files
}

/// Whether this calls a macro where an item of a module stands.
pub fn is_item_macro(node: Node) -> bool {
    let mut holders = node.ancestors();
    let list = holders.find(|holder| holder.kind() != "expression_statement");
    node.kind() == "macro_invocation"
        && list.is_some_and(|list| list.is_root() || list.parent_kind() == "mod_item")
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

fn declarations_at(keyword: Node) -> Vec<ModuleDeclaration> {
    let (Some(name), Some(item)) = (keyword.next(), keyword.parent()) else {
        return Vec::new();
    };
    if name.kind() != "identifier" || name.next().is_none_or(|end| end.kind() != ";") {
        return Vec::new();
    }
    let is_in_macro = item.kind() == "token_tree";
    let arguments = |attribute: &'static str| {
        let mut found: Vec<Node> = arguments_of(item, attribute).collect();
        if is_in_macro {
            found.extend(arguments_in_macro(keyword, attribute));
        }
        found
    };

    let mut conditions: Vec<Node> = item.ancestors().flat_map(cfg::conditions).collect();
    conditions.extend(arguments("cfg"));
    let mut usual = ModuleDeclaration {
        name: name.text().replace("r#", ""),
        path: arguments("path").first().copied().map(unquoted),
        ..ModuleDeclaration::under(item, &conditions)
    };
    usual.is_conditional |= is_in_macro;

    let mut declarations = Vec::new();
    for choice in arguments("cfg_attr") {
        if let Some(path) = path_chosen_by(choice) {
            usual.is_conditional = true;
            let mut chosen = usual.clone();
            chosen.path = Some(path);
            chosen.is_test |= cfg::needs_test(choice);
            chosen.features.extend(cfg::features(choice));
            declarations.push(chosen);
        }
    }
    declarations.push(usual);
    declarations
}

impl ModuleDeclaration {
    /// Returns a declaration with no name, for an item that is built under these conditions.
    fn under(item: Node, conditions: &[Node]) -> Self {
        Self {
            holders: inline_modules_around(item),
            name: String::new(),
            path: None,
            is_test: conditions.iter().copied().any(cfg::needs_test),
            is_conditional: !conditions.is_empty(),
            features: conditions.iter().copied().flat_map(cfg::features).collect(),
        }
    }
}

/// Returns `a.rs` for the arguments of `cfg_attr(unix, path = "a.rs")`.
fn path_chosen_by(arguments: Node) -> Option<String> {
    let key = arguments.children().find(|token| token.text() == "path")?;
    Some(unquoted(key.next()?.next()?))
}

fn unquoted(literal: Node) -> String {
    literal.text().trim_matches('"').to_owned()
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
