//! Finds the changes to aliases and derives that alter what runs. One version alone cannot show them.

use std::collections::{BTreeMap, BTreeSet};

use super::typing::is_alias;
use crate::lang::rust::lists::{EXCUSES, NAMES};
use crate::lang::rust::syntax::attribute::arguments_of;
use crate::lang::rust::syntax::tokens::{comma_separated, spelling};
use crate::syntax::{Node, SyntaxTree};

pub fn retypes_what_runs(tree: &SyntaxTree, other: &SyntaxTree) -> bool {
    redefines_an_alias(tree, other) || derives_other_code(tree, other)
}

/// Whether an alias that both versions have stands for other types. From `u8` to `u32`, say, that
/// changes where a sum overflows.
fn redefines_an_alias(tree: &SyntaxTree, other: &SyntaxTree) -> bool {
    let there = aliases(other);
    aliases(tree)
        .iter()
        .any(|(name, here)| there.get(name).is_some_and(|there| there != here))
}

/// What one alias stands for, and in which builds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AliasMeaning {
    conditions: Vec<u8>,
    target: Vec<u8>,
}

/// Returns the meanings of each alias by its name. Modules and `cfg` may give a name several.
fn aliases(tree: &SyntaxTree) -> BTreeMap<String, BTreeSet<AliasMeaning>> {
    let mut aliases: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for alias in tree.root().descendants() {
        if alias.kind() != "type_item" || !is_alias(alias) {
            continue;
        }
        let mut conditions: Vec<Node> = arguments_of(alias, "cfg").collect();
        conditions.sort_by_key(|condition| condition.index);
        let parts = [alias.child("type_parameters"), alias.child("type")];
        let parts: Vec<Node> = parts.into_iter().flatten().collect();
        let name = alias.child_text("name").into_owned();
        aliases.entry(name).or_default().insert(AliasMeaning {
            conditions: spelling(&conditions),
            target: spelling(&parts),
        });
    }
    aliases
}

/// Whether a type has a derive in the place of another, as `Serialize_repr` for `Serialize`, or
/// gains or loses one whose code runs uncalled.
fn derives_other_code(tree: &SyntaxTree, other: &SyntaxTree) -> bool {
    let in_other = derives(other);
    derives(tree).iter().any(|(name, here)| {
        let Some(there) = in_other.get(name) else {
            return false;
        };
        let is_swap = !here.is_subset(there) && !there.is_subset(here);
        here.symmetric_difference(there).any(|path| {
            let last = path.rsplit("::").next().unwrap_or_default();
            EXCUSES.acting_derives.contains(last)
                || (is_swap && !EXCUSES.standard_derives.contains(path))
        })
    })
}

/// Returns the paths of each type's derives, by the type's name.
fn derives(tree: &SyntaxTree) -> BTreeMap<String, BTreeSet<String>> {
    let mut derives: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for item in tree.root().descendants() {
        if matches!(item.kind(), "struct_item" | "enum_item" | "union_item") {
            let entries = arguments_of(item, "derive").flat_map(comma_separated);
            derives
                .entry(item.child_text("name").into_owned())
                .or_default()
                .extend(entries.map(|tokens| path_of_derive(&tokens)));
        }
    }
    derives
}

/// Returns `Debug` for `std::fmt::Debug`, and the whole path for a derive of another crate.
fn path_of_derive(tokens: &[Node]) -> String {
    let names = tokens.iter().filter(|token| token.kind() == "identifier");
    let names: Vec<_> = names.map(|name| name.text()).collect();
    match &names[..] {
        [first, .., last] if first == "std" || NAMES.standard_crates.contains(first) => {
            last.to_string()
        }
        _ => names.join("::"),
    }
}
