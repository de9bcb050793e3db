//! Makes pieces of the removed code whose loss something that remains can feel.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::attributes::attributes;
use super::cutter::{Cutter, DraftPiece, RemovedItem};
use super::item::Item;
use super::moves::Statements;
use super::piece::PieceKind;
use crate::error::Result;
use crate::project::{FileRole, Project};
use crate::syntax::{Mention, NodeRole};

/// A statement was rewritten, and not lost, if new code has this share of its distinct words.
const SHARE_OF_A_REWRITE: f64 = 0.75;

impl Cutter<'_> {
    /// `project` is the commit's.
    pub fn cut_removed(&mut self, project: &Project) -> Result<()> {
        let new_statements = Statements::within(self.added.clone());
        let added_words: HashSet<u64> = self.added.iter().flat_map(|new| new.words()).collect();
        for removed in &self.removed {
            let old = removed.item;
            if removed.list.version.changed_file.is_removed || new_statements.has_taken_in(old) {
                continue;
            }
            let is_felt = if old.is_definition() || old.node.function().is_none() {
                is_missed_definition(removed, project)?
            } else if removed.is_rewritten {
                is_lost_in_rewrite(removed, &added_words)
            } else {
                is_missed_statement(removed)
            };
            if is_felt {
                let at = removed.restoration.range.clone();
                let draft = DraftPiece::at(PieceKind::Removed, removed.list, at)
                    .undone_by(vec![removed.restoration.clone()])
                    .hidden_by(old.version.first_hiding(old.range()))
                    .replacing(old, &old.range());
                self.drafts.push(draft);
            }
        }
        Ok(())
    }
}

/// Returns the names that a statement gives a value, unless it holds other statements.
fn names_set(statement: Item) -> Vec<String> {
    if statement.inner_statements().next().is_some() || statement.is(NodeRole::Arm) {
        return Vec::new();
    }
    if statement.is(NodeRole::Entry) {
        return Vec::from_iter(statement.name());
    }
    let dialect = statement.version.source.dialect;
    let mut names = Vec::new();
    // A name after the sign is bound by a comprehension or a closure, and ends with it.
    for token in statement.node.descendants().filter(|node| node.is_leaf()) {
        match dialect.mention(token) {
            Some(Mention::Local | Mention::Sets | Mention::Declares) => {
                names.push(token.text().into_owned());
            }
            _ if token.bytes().ends_with(b"=") => return names,
            _ => {}
        }
    }
    Vec::new()
}

/// Whether the commit's version of the file still has this name where the item could have set it.
fn is_still_named(name: &str, removed: &RemovedItem) -> bool {
    let old = removed.item;
    let is_local = old.node.descendants().any(|token| {
        token.bytes() == name.as_bytes()
            && old.version.source.dialect.mention(token) == Some(Mention::Local)
    });
    let list = removed.list.node;
    let scope = match list.outermost_function() {
        Some(function) if is_local => function,
        _ => list.tree.root(),
    };
    let mut tokens = scope.descendants();
    tokens.any(|token| token.is_leaf() && token.bytes() == name.as_bytes())
}

/// A statement is missed unless it only set a name that is gone too.
fn is_missed_statement(removed: &RemovedItem) -> bool {
    let names = names_set(removed.item);
    removed.item.acts()
        && (names.is_empty() || names.iter().any(|name| is_still_named(name, removed)))
}

/// New code that computes a value in another way has lost nothing. A check or a call that it has
/// no trace of may be lost.
fn is_lost_in_rewrite(removed: &RemovedItem, added_words: &HashSet<u64>) -> bool {
    let old = removed.item;
    if !old.acts() || !names_set(old).is_empty() || old.version.dialect.is_result(old.node) {
        return false;
    }
    let words: HashSet<u64> = old.words().into_iter().collect();
    let in_its_list: HashSet<u64> = removed.list.words().into_iter().collect();
    let is_kept = |word: &&u64| added_words.contains(word) || in_its_list.contains(word);
    let is_loop_or_choice = old
        .inner_statements()
        .any(|inner| !names_set(inner).is_empty());
    !is_loop_or_choice
        && (words.iter().filter(is_kept).count() as f64) < SHARE_OF_A_REWRITE * words.len() as f64
}

/// A definition is missed if it was used with no call that names it, or stood in front of another
/// of its name.
fn is_missed_definition(removed: &RemovedItem, project: &Project) -> Result<bool> {
    let old = removed.item;
    let dialect = old.version.dialect;
    let Some(name) = old.name() else {
        return Ok(is_missed_statement(removed));
    };
    if old.is_definition() {
        // An attribute may register what it is put on.
        if dialect.is_used_unnamed(old.node) || attributes(old).into_iter().any(Item::acts) {
            return Ok(is_holder_still_there(removed));
        }
    } else if !old.acts() {
        return Ok(false);
    }

    let mut holders = old.node.ancestors();
    let container = holders.find(|node| node.is(NodeRole::Container));
    if container.is_some_and(|container| dialect.inherits(container)) {
        // A member that is no function mostly sets an option which a base reads.
        let is_option = !old.is_definition();
        return Ok(is_option || is_declared_anywhere(&name, removed, project)?);
    }
    let now = removed.list.version.source;
    Ok(container.is_none() && !old.is_definition() && now.declarations_of(&name) > 0)
}

/// An implementation for a type that went with it is not missed.
fn is_holder_still_there(removed: &RemovedItem) -> bool {
    let old = removed.item;
    if !old.is(NodeRole::Container) {
        return true;
    }
    let (before, now) = (old.version.source, removed.list.version.source);
    let head = old.node.lines().start;
    let names = before.spelling(&(head..head + 1));
    let is_gone =
        |name: &String| before.declarations_of(name) > 0 && now.declarations_of(name) == 0;
    !names.iter().any(is_gone)
}

fn is_declared_anywhere(name: &str, removed: &RemovedItem, project: &Project) -> Result<bool> {
    let id = removed.list.version.changed_file.language;
    let language = project.language(id);
    for (path, _) in project.tree.iter() {
        if language.is_source(path)
            && project.role(path)? == FileRole::Production(id)
            && project.text(path)?.contains_str(name)
            // A file that is too large to parse is data.
            && project.source(path).is_ok_and(|source| source.declarations_of(name) > 0)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
