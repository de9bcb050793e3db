//! Compares the decorators or attributes of an item with those of its old self.

use super::cutter::{Cutter, DraftPiece};
use super::item::Item;
use super::piece::PieceKind;
use crate::syntax::{Normalization, Splice};

impl<'a> Cutter<'a> {
    pub fn compare_attributes(&mut self, old: Item<'a>, new: Item<'a>) {
        let (mut lost, mut gained) = (attributes(old), attributes(new));
        lost.retain(|old| {
            let same = gained.iter().position(|new| words(*new) == words(*old));
            same.map(|index| gained.remove(index)).is_none()
        });

        for attribute in gained {
            match lost.iter().position(|old| name(*old) == name(attribute)) {
                Some(index) => {
                    let old = lost.remove(index);
                    self.compare_own_text(old, attribute);
                }
                None => self.drafts.push(addition(attribute)),
            }
        }
        for attribute in lost {
            self.drafts.push(loss(attribute, new));
        }
    }

    /// Does only the last part of that, for an item that is otherwise taken as new.
    pub fn find_lost_attributes(&mut self, old: Item<'a>, new: Item<'a>) {
        let kept: Vec<&[u8]> = attributes(new).into_iter().map(name).collect();
        for attribute in attributes(old) {
            if attribute.acts() && !kept.contains(&name(attribute)) {
                self.drafts.push(loss(attribute, new));
            }
        }
    }
}

/// Returns the attributes that something reads, from the top down.
pub fn attributes(item: Item) -> Vec<Item> {
    let mut found: Vec<Item> = item.node.attributes().map(|node| item.at(node)).collect();
    found.retain(|attribute| !words(*attribute).is_empty());
    found.reverse();
    found
}

fn words(attribute: Item) -> Vec<u64> {
    let source = attribute.version.source;
    let words = source.words_in(attribute.node.code_range(), Normalization::Annotation);
    words.collect()
}

/// Returns its text up to its arguments.
fn name<'a>(attribute: Item<'a>) -> &'a [u8] {
    let text = &attribute.version.source.text()[attribute.node.code_range()];
    let mut parts = text.split(|byte| b"(=".contains(byte));
    parts.next().unwrap_or(text)
}

pub fn addition(attribute: Item) -> DraftPiece {
    let node = attribute.node;
    let end = node
        .next()
        .map_or(node.range().end, |next| next.range().start);
    let removal = Splice::new(node.range().start..end, "");
    DraftPiece::of(PieceKind::Added, attribute).undone_by(vec![removal])
}

/// The attribute goes back nearest to the item if it stood there, and else on top.
fn loss(attribute: Item, item: Item) -> DraftPiece {
    let next = attribute.node.next();
    let was_nearest = next.is_some_and(|next| next.kind() != attribute.node.kind());
    let at = if was_nearest {
        item.node.range().start
    } else {
        item.range().start
    };
    let bytes = attribute.node.code_range();
    let old = attribute.version;
    let text = old.reindented(bytes.clone(), attribute.indent(), item.indent());
    let restoration = Splice::new(at..at, [&text, &b"\n"[..], item.indent()].concat());
    DraftPiece::at(PieceKind::Removed, item, at..at)
        .undone_by(vec![restoration])
        .hidden_by(old.first_hiding(bytes.clone()))
        .replacing(attribute, &bytes)
}
