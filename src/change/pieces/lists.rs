//! Compares two versions of a list of statements, items, arms or fields.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag};

use super::assigned::{names_overwritten, names_set_within};
use super::cutter::{Cutter, DEEPEST, RemovedItem, Replacement};
use super::item::Item;
use super::pairing::{best_pairs, likeness};
use super::wraps::held_by;
use crate::syntax::Splice;

/// Two statements of one kind that are at least this alike are one statement, edited.
const LIKENESS_OF_AN_EDIT: f64 = 0.5;
/// Among several that are alike enough, one that opens with the same word gains this much.
const SAME_OPENING: f64 = 0.25;

/// An item of a list, with what is asked of it again and again.
#[derive(Clone)]
struct Listed<'a> {
    item: Item<'a>,
    words: Vec<u64>,
    /// This is its place in the list.
    index: usize,
}

/// Old items, and the new ones that stand in their place.
struct Gap<'a> {
    old: Vec<Listed<'a>>,
    new: Vec<Listed<'a>>,
    /// This is the index in the new list at which the gap starts.
    start: usize,
}

impl<'a> Cutter<'a> {
    pub fn compare_lists(&mut self, old_list: Item<'a>, new_list: Item<'a>) {
        if self.depth >= DEEPEST {
            return;
        }
        self.depth += 1;
        let (old, new) = (listed(old_list), listed(new_list));
        let mut gaps = self.gaps_between_equal_items(&old, &new);
        self.pair_by_name(&mut gaps);
        for gap in gaps {
            for smaller in self.pair_by_likeness(gap) {
                self.settle_gap(smaller, new_list, &new);
            }
        }
        self.depth -= 1;
    }

    fn gaps_between_equal_items(&mut self, old: &[Listed<'a>], new: &[Listed<'a>]) -> Vec<Gap<'a>> {
        let old_words: Vec<&[u64]> = old.iter().map(|one| &*one.words).collect();
        let new_words: Vec<&[u64]> = new.iter().map(|one| &*one.words).collect();
        let mut pairs = Vec::new();
        for step in similar::capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
            if step.tag() == DiffTag::Equal {
                pairs.extend(step.old_range().zip(step.new_range()));
            }
        }
        let whole = Gap {
            old: old.to_vec(),
            new: new.to_vec(),
            start: 0,
        };
        self.split_at_pairs(whole, &pairs)
    }

    /// Compares the items of each pair, and returns the gaps around them.
    fn split_at_pairs(&mut self, gap: Gap<'a>, pairs: &[(usize, usize)]) -> Vec<Gap<'a>> {
        let mut gaps = Vec::new();
        let (mut old_done, mut new_done, mut start) = (0, 0, gap.start);
        let end = (gap.old.len(), gap.new.len());
        for &(old, new) in pairs.iter().chain([&end]) {
            if old_done < old || new_done < new {
                gaps.push(Gap {
                    old: gap.old[old_done..old].to_vec(),
                    new: gap.new[new_done..new].to_vec(),
                    start,
                });
            }
            if (old, new) != end {
                self.compare_items(gap.old[old].item, gap.new[new].item);
                start = gap.new[new].index + 1;
            }
            (old_done, new_done) = (old + 1, new + 1);
        }
        gaps
    }

    /// What has a name is the same thing wherever in its list it stands.
    fn pair_by_name(&mut self, gaps: &mut [Gap<'a>]) {
        let mut unpaired: Vec<(String, Listed)> = Vec::new();
        for old in gaps.iter().flat_map(|gap| &gap.old) {
            unpaired.extend(old.item.name().map(|name| (name, old.clone())));
        }
        let (mut paired_old, mut paired_new) = (HashSet::new(), HashSet::new());
        for new in gaps.iter().flat_map(|gap| &gap.new) {
            let Some(name) = new.item.name() else {
                continue;
            };
            let closeness = |old: &Listed| likeness(&old.words, &new.words);
            let closest = unpaired
                .iter()
                .filter(|(old_name, old)| *old_name == name && !paired_old.contains(&old.index))
                .map(|(_, old)| old)
                .filter(|old| old.item.is_definition() == new.item.is_definition())
                .max_by(|one, other| closeness(one).total_cmp(&closeness(other)));
            if let Some(old) = closest {
                self.compare_items(old.item, new.item);
                paired_old.insert(old.index);
                paired_new.insert(new.index);
            }
        }
        for gap in gaps {
            gap.old.retain(|old| !paired_old.contains(&old.index));
            gap.new.retain(|new| !paired_new.contains(&new.index));
        }
    }

    fn pair_by_likeness(&mut self, gap: Gap<'a>) -> Vec<Gap<'a>> {
        let pairs = best_pairs(gap.old.len(), gap.new.len(), |old, new| {
            let (old, new) = (&gap.old[old], &gap.new[new]);
            let score = likeness(&old.words, &new.words);
            let is_an_edit = score >= LIKENESS_OF_AN_EDIT
                && may_be_an_edit(old, new)
                && has_blocks(old.item) == has_blocks(new.item)
                && !is_nested(old, new);
            let opens_alike = old.words.first() == new.words.first();
            is_an_edit.then_some(if opens_alike {
                score + SAME_OPENING
            } else {
                score
            })
        });
        self.split_at_pairs(gap, &pairs)
    }

    /// Deals with a gap in which nothing is alike. `items` are all those of the new list.
    fn settle_gap(&mut self, gap: Gap<'a>, list: Item<'a>, items: &[Listed<'a>]) {
        if let ([old], [new]) = (&gap.old[..], &gap.new[..])
            && may_be_an_edit(old, new)
            && !has_blocks(old.item)
            && !has_blocks(new.item)
            && old.item.acts()
            && new.item.acts()
        {
            return self.compare_items(old.item, new.item);
        }

        let items_of = |listed: &[Listed<'a>]| Vec::from_iter(listed.iter().map(|one| one.item));
        let (mut old_items, new_items) = (items_of(&gap.old), items_of(&gap.new));
        self.added.extend(&new_items);
        for &new in &new_items {
            let pairs = held_by(new, &old_items);
            if !pairs.is_empty() {
                self.add_wrap(new, &pairs);
                old_items.retain(|old| pairs.iter().all(|(wrapped, _)| wrapped.node != old.node));
            }
        }

        let is_replaced = new_items.iter().any(|new| new.acts());
        let overwritten = names_overwritten(&new_items);
        for old in old_items {
            let pairs = held_by(old, &new_items);
            if !pairs.is_empty() {
                self.add_unwrap(old, &pairs);
                continue;
            }
            let mut names = names_set_within(old).peekable();
            let replacement =
                if names.peek().is_some() && names.all(|name| overwritten.contains(name)) {
                    Replacement::SetsTheSameNames
                } else if is_replaced {
                    Replacement::Other
                } else {
                    Replacement::Nothing
                };
            self.removed.push(RemovedItem {
                item: old,
                list,
                restoration: restoration(old, list, items, gap.start),
                replacement,
            });
        }
    }
}

fn listed(list: Item) -> Vec<Listed> {
    let mut found = Vec::new();
    for (index, item) in list.items().into_iter().enumerate() {
        let words = item.words();
        found.push(Listed { item, words, index });
    }
    found
}

/// What has another name is another thing, unless nothing else differs. `moves` finds a definition
/// that was both renamed and edited.
fn may_be_an_edit(old: &Listed, new: &Listed) -> bool {
    if old.item.name().is_none() && new.item.name().is_none() {
        return true;
    }
    let differences = old
        .words
        .iter()
        .zip(&new.words)
        .filter(|(old, new)| old != new);
    old.words.len() == new.words.len() && differences.count() == 1
}

fn has_blocks(item: Item) -> bool {
    item.inner_statements().next().is_some()
}

/// Whether one stands, word for word, inside the other.
fn is_nested(one: &Listed, other: &Listed) -> bool {
    let holds = |outer: &Listed, inner: &Listed| {
        let mut inside = outer.item.inner_statements();
        outer.words.len() > inner.words.len() && inside.any(|item| item.words() == inner.words)
    };
    holds(one, other) || holds(other, one)
}

/// Returns the edit that puts an old item back, at this index of the new list.
fn restoration(old: Item, list: Item, items: &[Listed], index: usize) -> Splice {
    let text_at = |indent: &[u8]| {
        let bytes = old.range().start..end_with_comma(old);
        old.version.reindented(bytes, old.indent(), indent)
    };
    let before = index.checked_sub(1).map(|index| items[index].item);
    let after = items.get(index).map(|next| next.item);
    let (at, text) = match (before, after) {
        (_, Some(next)) => {
            let text = [&text_at(next.indent()), &b"\n"[..], next.indent()].concat();
            (next.range().start, text)
        }
        (Some(last), None) => {
            let text = [b"\n", last.indent(), &text_at(last.indent())].concat();
            (end_with_comma(last), text)
        }
        (None, None) => {
            // The list holds only a bracket, a docstring or imports, and the item goes after them.
            let opener = list.node.children().next();
            let last = list.node.named_children().last().or(opener);
            let text = [b"\n", old.indent(), &text_at(old.indent())].concat();
            (last.map_or(0, |node| node.code_range().end), text)
        }
    };
    Splice::new(at..at, text)
}

fn end_with_comma(item: Item) -> usize {
    match item.node.next() {
        Some(comma) if comma.bytes() == b"," => comma.range().end,
        _ => item.range().end,
    }
}
