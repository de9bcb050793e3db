//! Reads the names that a `use` binds, and where each comes from.

use crate::lang::rust::lists::NAMES;
use crate::syntax::{Import, Node};

pub fn imports(statement: Node) -> Vec<Import> {
    let Some(whole) = statement.child("argument") else {
        return Vec::new();
    };
    let mut found = Vec::new();
    // Each branch comes with the path that leads to it.
    let mut pending = vec![(whole, Vec::new())];
    while let Some((branch, mut origin)) = pending.pop() {
        if let Some(path) = own_path(branch) {
            extend_origin(&mut origin, &path.text());
        }
        if let Some(list) = list_of_branches(branch) {
            for inner in list.named_children() {
                pending.push((inner, origin.clone()));
            }
        } else if let Some(alias) = branch.child("alias") {
            let name = alias.text().into_owned();
            found.push(Import { name, origin });
        } else if let Some(name) = origin.last().cloned() {
            found.push(Import { name, origin });
        }
    }
    found
}

/// Returns `a::b` for `a::b`, `a::b as c` and `a::b::{..}`.
fn own_path(branch: Node) -> Option<Node> {
    match branch.kind() {
        "use_list" => None,
        "scoped_use_list" | "use_as_clause" => branch.child("path"),
        _ => Some(branch),
    }
}

fn list_of_branches(branch: Node) -> Option<Node> {
    if branch.kind() == "use_list" {
        Some(branch)
    } else {
        branch.child("list")
    }
}

/// Every path within the crate starts with `.`, however it is written.
fn extend_origin(origin: &mut Vec<String>, path: &str) {
    for part in path.split("::").map(str::trim) {
        let is_first = origin.is_empty();
        match part {
            "" => {}
            _ if is_first && NAMES.standard_crates.contains(part) => origin.push("std".to_owned()),
            "crate" | "self" | "super" if is_first => origin.push(".".to_owned()),
            "self" | "super" => {}
            _ => origin.push(part.to_owned()),
        }
    }
}
