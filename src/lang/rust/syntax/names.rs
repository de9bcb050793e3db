//! What Rust does with a name: binding, importing and renaming.

use bstr::ByteSlice;

use crate::syntax::Mention;
use crate::syntax::{Import, Splice};
use crate::syntax::{Node, NodeRole};

/// Returns the name of an item. An `impl` has that of its type, or `<Type as Trait>`.
pub fn name_of(item: Node) -> String {
    let Some(name) = item.child("name").or(item.child("type")) else {
        return String::new();
    };
    // A type's parameters come and go while its functions stay the same.
    let text = name.text();
    let bare = text.split('<').next().unwrap_or_default();
    match item.child("trait") {
        Some(implemented) => format!("<{bare} as {}>", implemented.text()),
        None => bare.to_owned(),
    }
}

pub fn mention(token: Node) -> Option<Mention> {
    let kind = token.kind();
    if !matches!(
        kind,
        "identifier" | "type_identifier" | "field_identifier" | "shorthand_field_identifier"
    ) {
        return None;
    }
    let parent = token.parent_kind();
    let follows_a_path = token
        .previous()
        .is_some_and(|before| matches!(before.kind(), "::" | "."));
    Some(match token.field() {
        _ if token.ancestors().any(|node| node.is(NodeRole::Import)) => {
            if token
                .next()
                .or_else(|| token.parent()?.next())
                .is_some_and(|next| next.kind() == "::")
            {
                Mention::Refers
            } else {
                Mention::Imports
            }
        }
        "name"
            if parent.ends_with("_item")
                || matches!(
                    parent,
                    "enum_variant" | "field_declaration" | "macro_definition"
                ) =>
        {
            Mention::Declares
        }
        _ if kind == "shorthand_field_identifier" || is_binding(token) => Mention::Local,
        _ if kind == "field_identifier" || follows_a_path => Mention::Refers,
        _ => Mention::Reads,
    })
}

/// A name in a pattern. One with a capital is a constant or variant.
fn is_binding(name: Node) -> bool {
    let parent = name.parent_kind();
    let is_pattern = name.field() == "pattern"
        || parent == "closure_parameters"
        || parent.ends_with("_pattern") && !matches!(name.field(), "type" | "condition");
    name.kind() == "identifier" && is_pattern && !name.text().starts_with(char::is_uppercase)
}

pub fn imports(statement: Node) -> Vec<Import> {
    let mut found = Vec::new();
    let mut pending: Vec<(Vec<String>, Node)> = statement
        .child("argument")
        .map(|tree| (Vec::new(), tree))
        .into_iter()
        .collect();
    while let Some((mut origin, tree)) = pending.pop() {
        let own = match tree.kind() {
            "use_list" => None,
            "scoped_use_list" | "use_as_clause" => tree.child("path"),
            _ => Some(tree),
        };
        let text = own.map(Node::text).unwrap_or_default();
        for part in text
            .split("::")
            .map(str::trim)
            .filter(|part| !part.is_empty())
        {
            match part {
                "core" | "alloc" if origin.is_empty() => origin.push("std".into()),
                "crate" | "self" | "super" if origin.is_empty() => origin.push(".".into()),
                "self" | "super" => {}
                _ => origin.push(part.to_owned()),
            }
        }
        match tree
            .child("list")
            .or(Some(tree).filter(|tree| tree.kind() == "use_list"))
        {
            Some(list) => {
                pending.extend(list.named_children().map(|branch| (origin.clone(), branch)))
            }
            None => {
                let name = tree
                    .child("alias")
                    .map(|alias| alias.text().into_owned())
                    .or(origin.last().cloned());
                found.extend(name.map(|name| Import { name, origin }));
            }
        }
    }
    found
}

pub fn rename(function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
    let mut edits = Vec::new();
    for (old, new) in names {
        let named = || {
            function
                .descendants()
                .filter(|token| token.is_leaf() && token.bytes() == old.as_bytes())
        };
        let variables: Vec<Node> = named()
            .filter(|token| matches!(mention(*token), Some(Mention::Local | Mention::Reads)))
            .collect();
        // In `S { size }` the variable names the field too. Before its binding a name means something else.
        let is_field = |token: &Node| {
            token.kind().starts_with("shorthand") || token.parent_kind().starts_with("shorthand")
        };
        let first = variables.first().filter(|first| is_binding(**first))?;
        let statement = first
            .upwards()
            .find(|node| node.kind() == "let_declaration");
        if variables.iter().any(is_field)
            || variables[1..]
                .iter()
                .any(|token| statement.is_some_and(|own| own.holds(*token)))
        {
            return None;
        }
        edits.extend(
            variables
                .iter()
                .map(|token| Splice::new(token.range(), new.as_str())),
        );
        for text in function.descendants().filter(|node| {
            node.kind() == "string_content"
                && node.ancestors().any(|call| call.kind() == "token_tree")
        }) {
            let captures = ["}", ":"].into_iter().flat_map(|close| {
                text.bytes()
                    .find_iter(&format!("{{{old}{close}"))
                    .collect::<Vec<_>>()
            });
            edits.extend(
                captures
                    .map(|at| text.range().start + at + 1)
                    .map(|at| Splice::new(at..at + old.len(), new.as_str())),
            );
        }
    }
    Some(edits)
}
