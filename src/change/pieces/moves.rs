//! Finds, among the items that were added and removed, the code that only went elsewhere.

use std::collections::{HashMap, HashSet};

use super::cutter::{Cutter, DraftPiece};
use super::item::Item;
use super::pairing::likeness;
use super::piece::PieceKind;
use crate::syntax::notation::NAME_SEPARATOR;
use crate::syntax::{NodeRole, Splice};

/// A definition with the name of one that was removed is that one, if they are this alike.
const LIKENESS_OF_A_NAMESAKE: f64 = 0.5;
/// A function with another name must be this alike, and have this many words.
const LIKENESS_OF_A_RENAMED: f64 = 0.8;
const FEWEST_WORDS_OF_A_RENAMED: usize = 10;
/// A shorter statement may stand in two functions by chance.
const FEWEST_WORDS_CARRIED: usize = 4;

/// A definition that is no longer where it was.
struct LostDefinition<'a> {
    item: Item<'a>,
    name: String,
    words: Vec<u64>,
}

impl<'a> Cutter<'a> {
    /// Compares each definition that moved or got another name with its old self, which is then
    /// no longer counted as added or removed. A new container is looked into for such definitions.
    pub fn follow_moved_definitions(&mut self) {
        let mut lost = Vec::new();
        let mut seen_removed = 0;
        let mut still_added = Vec::new();
        let mut found = HashSet::new();
        // A comparison may add to both lists.
        while let Some(new) = self.added.pop() {
            for removed in &self.removed[seen_removed..] {
                lost.extend(definitions_in(removed.item));
            }
            seen_removed = self.removed.len();

            if let Some(index) = old_self_of(new, &lost) {
                let old = lost[index].item;
                lost.retain(|other| !holds(old, other.item));
                found.insert(old.id());
                self.compare_items(old, new);
                continue;
            }
            if new.is(NodeRole::Container) && new.node.function().is_none() {
                let lists = new.outermost(&[NodeRole::List]);
                self.added.extend(lists.into_iter().flat_map(Item::items));
            }
            still_added.push(new);
        }
        self.added = still_added;
        self.removed.retain(|old| !found.contains(&old.item.id()));
    }

    /// Makes one piece of a statement that was removed in one place of a function and added in
    /// another.
    pub fn pair_moved_statements(&mut self) {
        let mut removed: HashMap<(String, Vec<u64>), Vec<usize>> = HashMap::new();
        for (index, old) in self.removed.iter().enumerate() {
            if let Some(function) = old.item.function_name() {
                let key = (function, old.item.words());
                removed.entry(key).or_default().push(index);
            }
        }

        let inside = self.added.iter().flat_map(|new| new.inner_statements());
        for new in self.added.iter().copied().chain(inside) {
            if self.compared.contains(&new.id()) {
                continue;
            }
            let Some(function) = new.function_name() else {
                continue;
            };
            let Some(index) = removed.get_mut(&(function, new.words())).and_then(Vec::pop) else {
                continue;
            };
            let old = &self.removed[index];
            if new.acts() && new.name().is_none() && old.list.version.file == new.version.file {
                let removal = new.version.dialect.removals(new.node).into_iter().next();
                let removal = removal.unwrap_or(Splice::new(new.range(), ""));
                let draft = DraftPiece::of(PieceKind::Moved, new)
                    .undone_by(vec![old.restoration.clone(), removal])
                    .replacing(old.item, &old.item.range());
                self.drafts.push(draft);
            }
        }
    }
}

fn holds(outer: Item, inner: Item) -> bool {
    outer.version.file == inner.version.file && outer.node.holds(inner.node)
}

/// Returns this item and the members of it, as far as they have names and lie in no function.
fn definitions_in(item: Item) -> Vec<LostDefinition> {
    let mut found = Vec::new();
    let mut waiting = vec![item];
    while let Some(item) = waiting.pop() {
        let (Some(name), None) = (item.name(), item.node.function()) else {
            continue;
        };
        if item.is(NodeRole::Container) {
            let lists = item.outermost(&[NodeRole::List]);
            waiting.extend(lists.into_iter().flat_map(Item::items));
        }
        let words = item.words();
        found.push(LostDefinition { item, name, words });
    }
    found
}

fn old_self_of(new: Item, lost: &[LostDefinition]) -> Option<usize> {
    if lost.is_empty() || new.node.function().is_some() {
        return None;
    }
    let (name, words) = (new.name()?, new.words());
    let may_be_renamed = new.is_definition() && words.len() >= FEWEST_WORDS_OF_A_RENAMED;
    let mut best: Option<(usize, f64)> = None;
    for (index, old) in lost.iter().enumerate() {
        let least = if old.name == name {
            LIKENESS_OF_A_NAMESAKE
        } else if may_be_renamed {
            LIKENESS_OF_A_RENAMED
        } else {
            continue;
        };
        if old.item.node.kind() != new.node.kind() {
            continue;
        }
        let score = likeness(&old.words, &words) - least;
        if score >= 0.0 && best.is_none_or(|(_, best)| score > best) {
            best = Some((index, score));
        }
    }
    best.map(|(index, _)| index)
}

/// The statements on one side of a change, by their words.
#[derive(Default)]
pub struct Statements<'a>(HashMap<Vec<u64>, Vec<Item<'a>>>);

impl<'a> Statements<'a> {
    /// Collects these items and the statements inside them.
    pub fn within(items: impl IntoIterator<Item = Item<'a>>) -> Self {
        let mut statements = Self::default();
        for item in items {
            for statement in item.inner_statements().chain([item]) {
                let namesakes = statements.0.entry(statement.words()).or_default();
                namesakes.push(statement);
            }
        }
        statements
    }

    /// Whether this new statement was carried here from one of these old ones, which is used up.
    pub fn take_source_of(&mut self, new: Item) -> bool {
        let Some(namesakes) = self.0.get_mut(&new.words()) else {
            return false;
        };
        let source = namesakes.iter().position(|&old| is_carried(old, new));
        source.map(|index| namesakes.remove(index)).is_some()
    }

    /// Whether this old statement was carried to one of these new ones.
    pub fn has_taken_in(&self, old: Item) -> bool {
        let mut namesakes = self.0.get(&old.words()).into_iter().flatten();
        namesakes.any(|&new| is_carried(old, new))
    }
}

/// Whether a statement still runs when it did: it stayed in its function, or went into one that
/// this function now calls, or its function is gone. The two have the same words.
fn is_carried(old: Item, new: Item) -> bool {
    let (from, to) = (old.function_name(), new.function_name());
    if from == to {
        return from.is_some() || old.version.file == new.version.file;
    }
    let (Some(from), Some(to)) = (from, to) else {
        return false;
    };
    if old.words().len() < FEWEST_WORDS_CARRIED {
        return false;
    }
    let now = &old.version.changed_file.new;
    let Some(left) = now.functions().into_iter().find(|one| one.name == from) else {
        return true;
    };
    let callee = to.rsplit(NAME_SEPARATOR).next().unwrap_or_default();
    now.spelling(&left.lines).iter().any(|word| word == callee)
}
