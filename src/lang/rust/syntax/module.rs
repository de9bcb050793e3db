//! The `mod` items of a file.

use super::{attribute_parts, attributes_of, cfg};
use crate::syntax::Node;
use crate::syntax::SyntaxTree;

/// A module that lives in a file of its own.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The in-line modules that hold the declaration, then its own name.
    pub names: Vec<String>,
    /// From `#[path = ".."]`.
    pub path: Option<String>,
    pub is_test: bool,
    /// Whether a `cfg`, or a macro, may leave it out.
    pub is_conditional: bool,
    pub features: Vec<String>,
}

pub fn modules(tree: &SyntaxTree) -> Vec<Module> {
    tree.root().descendants().filter_map(declared).collect()
}

/// The folders that `automod::dir!` makes modules of, each with the in-line modules that hold the call.
pub fn module_folders(tree: &SyntaxTree) -> Vec<(Vec<String>, String)> {
    let calls = tree
        .root()
        .descendants()
        .filter(|node| node.child_text("macro") == "automod::dir");
    let folder = |call: Node| {
        Some((
            holders(call),
            call.descendants()
                .find(|part| part.kind() == "string_content")?
                .text()
                .into_owned(),
        ))
    };
    calls.filter_map(folder).collect()
}

/// The in-line modules around this node, outermost first.
fn holders(node: Node) -> Vec<String> {
    let around = node
        .ancestors()
        .filter(|holder| holder.kind() == "mod_item");
    let mut names: Vec<String> = around
        .map(|holder| holder.child_text("name").replace("r#", ""))
        .collect();
    names.reverse();
    names
}

fn declared(keyword: Node) -> Option<Module> {
    let name = keyword
        .next()
        .filter(|name| keyword.kind() == "mod" && name.kind() == "identifier")?;
    name.next().filter(|end| end.kind() == ";")?;
    let item = keyword.parent()?;
    let names = [holders(item), vec![name.text().replace("r#", "")]].concat();

    // Inside a macro, attributes are bracketed tokens before the keyword.
    let in_macro = item.kind() == "token_tree";
    let tokens: Vec<Node> = (keyword
        .earlier()
        .take_while(|token| in_macro && token.kind() != ";"))
    .take_while(|token| !token.bytes().starts_with(b"{"))
    .filter(|token| token.bytes().starts_with(b"["))
    .collect();
    let argument_of = |wanted: &'static [u8]| {
        let named = tokens.iter().filter(move |token| {
            token
                .named_children()
                .next()
                .is_some_and(|name| name.bytes() == wanted)
        });
        named.filter_map(|token| token.named_children().nth(1))
    };
    let conditions: Vec<Node> = item
        .upwards()
        .flat_map(cfg::conditions)
        .chain(argument_of(b"cfg"))
        .collect();
    let written = attributes_of(item)
        .filter_map(attribute_parts)
        .find(|(name, _)| name == "path");
    let path = written
        .and_then(|(_, value)| value)
        .or(argument_of(b"path").next());
    Some(Module {
        names,
        path: path.map(|path| path.text().trim_matches('"').to_owned()),
        is_test: conditions
            .iter()
            .any(|condition| cfg::needs_test(*condition)),
        is_conditional: in_macro || !conditions.is_empty(),
        features: conditions.into_iter().flat_map(cfg::features).collect(),
    })
}
