//! Compares an item with its old self.
//!
//! The lists, bare branches and named entries inside it are its slots, and are compared by themselves.
//! The text around the slots is the item's own. Where that differs there is a piece, and the old text
//! undoes it.

use std::ops::Range;

use super::added::{bare_bodies, branch};
use super::cutter::{Cutter, DEEPEST, DraftPiece};
use super::item::Item;
use super::pairing::{best_pairs, likeness};
use super::piece::PieceKind;
use crate::syntax::{Mention, Node, NodeRole, Normalization, Splice};

const SLOT_ROLES: [NodeRole; 3] = [NodeRole::List, NodeRole::Entry, NodeRole::BareBranch];
/// Two lists are one, edited, if the likeness of their heads and of their items adds up to this.
const LIKENESS_OF_A_LIST: f64 = 0.6;

/// What stands between two neighbouring slots, in each version.
struct Stretch<'a> {
    old: Range<usize>,
    new: Range<usize>,
    /// These are its tokens, less those that the versions share at its start and at its end.
    old_tokens: Vec<Node<'a>>,
    new_tokens: Vec<Node<'a>>,
    /// The versions first differ at this byte of the new one.
    first_difference: usize,
    /// Whether a list or a bare branch follows it. The head of the next clause is another piece.
    ends_a_clause: bool,
}

impl<'a> Cutter<'a> {
    pub fn compare_items(&mut self, old: Item<'a>, new: Item<'a>) {
        if self.depth >= DEEPEST || is_unchanged(old, new) {
            return;
        }
        if old.is(NodeRole::List) && new.is(NodeRole::List) {
            return self.compare_lists(old, new);
        }
        // A stub that is filled in is new code.
        if new.is(NodeRole::Function) && !old.acts() {
            self.find_lost_attributes(old, new);
            return self.added.push(new);
        }
        self.depth += 1;
        self.compare_attributes(old, new);
        self.compare_own_text(old, new);
        self.depth -= 1;
    }

    /// Compares all of two items but their attributes.
    pub fn compare_own_text(&mut self, old: Item<'a>, new: Item<'a>) {
        let (old_slots, new_slots) = (old.outermost(&SLOT_ROLES), new.outermost(&SLOT_ROLES));
        let pairs: Vec<(Item, Item)> = pair_slots(&old_slots, &new_slots)
            .into_iter()
            .map(|(old, new)| (old_slots[old], new_slots[new]))
            .collect();
        for &(old_slot, new_slot) in &pairs {
            // A stub may also lie inside the item, as in `export function f() { … }`.
            let inner_function = new_slot
                .function_of_body()
                .filter(|one| one.node != new.node);
            if let Some(filled_in) = inner_function.filter(|_one| old_slot.is_body_of_a_stub()) {
                self.added.push(filled_in);
            } else if new_slot.is(NodeRole::List) {
                self.compare_lists(old_slot, new_slot);
            } else {
                self.compare_items(old_slot, new_slot);
            }
        }

        let mut new_slots = new_slots;
        new_slots.retain(|slot| pairs.iter().all(|(_, paired)| paired.node != slot.node));
        for &slot in &old_slots {
            if pairs.iter().all(|(paired, _)| paired.node != slot.node) {
                self.replaced.push(slot);
            }
        }
        if new.version.dialect.only_declares(new.node) {
            new_slots.retain(|slot| slot.is(NodeRole::Block));
            self.added.extend(new_slots);
        } else {
            self.cut_own_text(old, new, &stretches(old, new, &pairs), &new_slots);
        }
    }

    /// `new_slots` have no old self.
    fn cut_own_text(
        &mut self,
        old: Item<'a>,
        new: Item<'a>,
        stretches: &[Stretch<'a>],
        new_slots: &[Item<'a>],
    ) {
        // A bracket that one stretch opens and another closes ties them together.
        let are_independent = stretches.iter().all(Stretch::keeps_its_brackets);
        for clause in stretches.chunk_by(|one, _| !(are_independent && one.ends_a_clause)) {
            let changed: Vec<&Stretch> = clause.iter().filter(|one| one.is_changed()).collect();
            if changed.is_empty() {
                continue;
            }
            let mut draft = edit_of(old, new, &changed);
            draft.piece.only_names_a_value =
                matches!(changed[..], [only] if only.only_names_a_value(new));
            let bytes = draft.piece.bytes.clone();
            let source = new.version.source;
            self.edited_words
                .extend(source.words(&draft.piece.lines, Normalization::Annotation));
            let mut inside = new_slots.to_vec();
            inside.retain(|slot| changed.iter().any(|one| one.holds(slot.node)));

            let only_adds = changed.iter().all(|one| one.old_tokens.is_empty());
            let adds_statements = inside
                .iter()
                .any(|slot| slot.is(NodeRole::Branch) && slot.inner_statements().any(Item::acts));
            // Removing a new clause would show no more than removing its statements does.
            if !(only_adds && adds_statements) {
                self.drafts.push(draft);
            }
            for slot in inside {
                if slot.is(NodeRole::OptionalParameter) {
                    self.add_parameter(slot);
                } else if slot.is(NodeRole::BareBranch) {
                    // An old statement that only got a condition lies outside the new bytes.
                    if bytes.contains(&slot.range().start) {
                        self.added.push(slot);
                    }
                } else if slot.is(NodeRole::Entry) || slot.inner_statements().any(Item::acts) {
                    self.added.push(slot);
                }
            }
            // The bytes between two edits may hold old code.
            let is_new = |body: &Item| {
                bytes.contains(&body.range().start)
                    && bare_bodies(old).all(|known| known.words() != body.words())
            };
            self.drafts
                .extend(bare_bodies(new).filter(is_new).map(branch));
            self.add_below_statement(new, bytes);
        }
    }
}

fn is_unchanged(old: Item, new: Item) -> bool {
    if old.version.source.text()[old.range()] == new.version.source.text()[new.range()] {
        return true;
    }
    let fingerprint = |item: Item| item.version.source.fingerprint_of(item.node);
    old.words() == new.words() && fingerprint(old) == fingerprint(new)
}

fn pair_slots(old: &[Item], new: &[Item]) -> Vec<(usize, usize)> {
    let lists = |slots: &[Item]| slots.iter().filter(|slot| slot.is(NodeRole::List)).count();
    let keeps_its_lists = lists(old) == lists(new);
    let (old_names, new_names) = (slot_names(old), slot_names(new));
    best_pairs(old.len(), new.len(), |old_index, new_index| {
        let (old, new) = (old[old_index], new[new_index]);
        match (old.is(NodeRole::BareBranch), new.is(NodeRole::BareBranch)) {
            (true, true) => return Some(1.0 + likeness(&old.words(), &new.words())),
            (true, false) | (false, true) => return None,
            (false, false) => {}
        }
        if !old.is(NodeRole::List) || !new.is(NodeRole::List) {
            return (old_names[old_index] == new_names[new_index]).then_some(1.0);
        }
        let score =
            likeness(&head_words(old), &head_words(new)) + likeness(&old.words(), &new.words());
        let is_same_list =
            old.node.kind() == new.node.kind() && (keeps_its_lists || score >= LIKENESS_OF_A_LIST);
        is_same_list.then_some(1.0 + score)
    })
}

fn slot_names(slots: &[Item]) -> Vec<Option<String>> {
    let name = |slot: &Item| {
        if slot.is(NodeRole::List) {
            return None;
        }
        slot.name()
    };
    slots.iter().map(name).collect()
}

/// Returns the words of what holds this list, up to the list.
fn head_words(list: Item) -> Vec<u64> {
    let start = list.node.parent().unwrap_or(list.node).range().start;
    let head = start..list.node.range().start;
    let words = list
        .version
        .source
        .words_in(head, Normalization::Annotation);
    words.collect()
}

fn stretches<'a>(old: Item<'a>, new: Item<'a>, pairs: &[(Item, Item)]) -> Vec<Stretch<'a>> {
    let (old_bytes, new_bytes) = (old.node.code_range(), new.node.code_range());
    let (mut old_start, mut new_start) = (old_bytes.start, new_bytes.start);
    let mut found = Vec::new();
    for (old_slot, new_slot) in pairs {
        found.push(Stretch::between(
            (old, old_start..old_slot.node.range().start),
            (new, new_start..new_slot.node.range().start),
            !new_slot.is(NodeRole::Entry),
        ));
        old_start = old_slot.node.code_range().end;
        new_start = new_slot.node.code_range().end;
    }
    found.push(Stretch::between(
        (old, old_start..old_bytes.end),
        (new, new_start..new_bytes.end),
        true,
    ));
    found
}

impl<'a> Stretch<'a> {
    fn between(
        (old, old_bytes): (Item<'a>, Range<usize>),
        (new, new_bytes): (Item<'a>, Range<usize>),
        ends_a_clause: bool,
    ) -> Self {
        let mut old_tokens = old.version.source.whole_tokens_in(old_bytes.clone());
        let mut new_tokens = new.version.source.whole_tokens_in(new_bytes.clone());
        // The space before the next slot belongs to that slot's layout, and must stay.
        let up_to_last = |start: usize, tokens: &[Node]| {
            start..tokens.last().map_or(start, |token| token.range().end)
        };
        let old = up_to_last(old_bytes.start, &old_tokens);
        let new = up_to_last(new_bytes.start, &new_tokens);

        let is_shared = |(old, new): &(&Node, &Node)| old.bytes() == new.bytes();
        let head = old_tokens
            .iter()
            .zip(&new_tokens)
            .take_while(is_shared)
            .count();
        let first_difference = up_to_last(new.start, &new_tokens[..head]).end;
        old_tokens.drain(..head);
        new_tokens.drain(..head);
        let from_the_end = old_tokens.iter().rev().zip(new_tokens.iter().rev());
        let tail = from_the_end.take_while(is_shared).count();
        old_tokens.truncate(old_tokens.len() - tail);
        new_tokens.truncate(new_tokens.len() - tail);
        Self {
            old,
            new,
            old_tokens,
            new_tokens,
            first_difference,
            ends_a_clause,
        }
    }

    fn is_changed(&self) -> bool {
        !self.old_tokens.is_empty() || !self.new_tokens.is_empty()
    }

    /// Whether a name took the place of an expression, and an earlier statement of the function sets
    /// that name, and nothing else does, to that very expression.
    fn only_names_a_value(&self, new: Item) -> bool {
        let ([name], Some(function)) = (&self.new_tokens[..], new.node.function()) else {
            return false;
        };
        let source = new.version.source;
        let mut bindings = function.descendants().filter(|token| {
            let is_bound = || source.dialect.mention(*token) == Some(Mention::Local);
            token.is_leaf()
                && token.bytes() == name.bytes()
                && (is_bound() || token.next().is_some_and(assigns))
        });
        let (Some(binding), None) = (bindings.next(), bindings.next()) else {
            return false;
        };
        let statement = binding.upwards().find(|node| node.is_statement());
        let values = statement.map(|one| new.version.dialect.values_of(one));
        values.into_iter().flatten().any(|value| {
            let tokens = source.whole_tokens_in(value.range());
            let old_texts = self.old_tokens.iter().map(|token| token.bytes());
            value.range().end <= name.range().start
                && tokens.iter().map(|token| token.bytes()).eq(old_texts)
        })
    }

    fn holds(&self, node: Node) -> bool {
        self.new.contains(&node.range().start)
    }

    fn keeps_its_brackets(&self) -> bool {
        let opened = |tokens: &[Node]| -> isize {
            let step = |token: &Node| match token.bytes() {
                b"(" | b"[" | b"{" => 1,
                b")" | b"]" | b"}" => -1,
                _ => 0,
            };
            tokens.iter().map(step).sum()
        };
        opened(&self.old_tokens) == opened(&self.new_tokens)
    }
}

/// Whether this is `=` or such as `+=`, and no comparison.
fn assigns(sign: Node) -> bool {
    sign.is_leaf()
        && sign.bytes().ends_with(b"=")
        && !matches!(sign.bytes(), b"==" | b"!=" | b"<=" | b">=")
}

fn span_of<'t>(mut tokens: impl Iterator<Item = &'t Node<'t>>) -> Option<Range<usize>> {
    let first = tokens.next()?;
    Some(first.range().start..tokens.last().unwrap_or(first).range().end)
}

/// Returns the piece that these stretches make, of which there is at least one.
fn edit_of(old: Item, new: Item, changed: &[&Stretch]) -> DraftPiece {
    let place = changed[0].first_difference;
    let new_bytes = span_of(changed.iter().flat_map(|one| &one.new_tokens));
    let old_bytes = span_of(changed.iter().flat_map(|one| &one.old_tokens));

    let old_text = |stretch: &&Stretch| {
        let bytes = stretch.old.clone();
        let text = old.version.reindented(bytes, old.indent(), new.indent());
        Splice::new(stretch.new.clone(), text)
    };
    let keeps_its_words = |&normalization: &Normalization| {
        let (before, after) = (old.version.source, new.version.source);
        let old_words = changed
            .iter()
            .flat_map(|one| before.words_in(one.old.clone(), normalization));
        let new_words = changed
            .iter()
            .flat_map(|one| after.words_in(one.new.clone(), normalization));
        old_words.eq(new_words)
    };
    DraftPiece::at(PieceKind::Edited, new, new_bytes.unwrap_or(place..place))
        .undone_by(changed.iter().map(old_text).collect())
        .hidden_by(Normalization::ALL.into_iter().find(keeps_its_words))
        .replacing(old, &old_bytes.unwrap_or_default())
}
