//! Tells the guards that a hunk adds from those that the parent had.

use std::collections::HashSet;

use crate::change::Change;
use crate::syntax::Guard;

/// The heads of all the guards that a change removes from anywhere.
pub fn removed_heads(change: &Change) -> HashSet<Vec<u64>> {
    let removed = change
        .hunks
        .iter()
        .filter(|hunk| hunk.may_matter())
        .flat_map(|hunk| change.files[hunk.file].old.guards(&hunk.cut.old));
    removed.map(|guard| guard.head).collect()
}

/// The innermost of the guards before this one that holds it.
pub fn holder(guards: &[Guard], index: usize) -> Option<usize> {
    guards[..index]
        .iter()
        .rposition(|outer| outer.bytes.end >= guards[index].bytes.end && outer.bytes.start <= guards[index].bytes.start)
}

/// Past this distance, two guards share little more than their keyword.
const FARTHEST_EDIT: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent {
    New,
    /// It stands where the parent had another. It gets a row, but removing it cannot show that the old one was wrong.
    Replacement,
    /// The parent had it: in another place, or here and in other words.
    Inherited,
}

/// Where each of a hunk's guards comes from. `may_be_edited` says which ones lie in code that the parent had.
pub fn descents(
    new: &[Guard],
    old: &[Guard],
    removed: &HashSet<Vec<u64>>,
    may_be_edited: impl Fn(&Guard) -> bool,
) -> Vec<Descent> {
    let mut pairs: Vec<(usize, usize, usize)> = Vec::new();
    for (index, guard) in new.iter().enumerate().filter(|(_, guard)| may_be_edited(guard)) {
        let alike = old.iter().enumerate().filter(|(_, other)| other.kind == guard.kind).take(200);
        pairs.extend(alike.map(|(earlier, other)| (distance(guard, other), index, earlier)));
    }
    pairs.sort();
    let (mut descents, mut is_taken) = (vec![Descent::New; new.len()], vec![false; old.len()]);
    for (distance, index, earlier) in pairs {
        if descents[index] == Descent::New && !is_taken[earlier] {
            let is_edit = distance <= FARTHEST_EDIT
                || is_return(&new[index])
                || new[index].body.is_some() && new[index].body == old[earlier].body;
            descents[index] = if is_edit { Descent::Inherited } else { Descent::Replacement };
            is_taken[earlier] = true;
        }
    }
    for (index, guard) in new.iter().enumerate() {
        // A lone `continue` or `try` is too common to be known again, unless it came with what holds it.
        let is_distinct =
            if guard.body.is_some() { guard.head.len() > 1 } else { guard.head.len() > 4 && !is_return(guard) };
        let is_telling = is_distinct || holder(new, index).is_some_and(|outer| descents[outer] == Descent::Inherited);
        if is_telling && removed.contains(&guard.head) {
            descents[index] = Descent::Inherited;
        }
    }
    descents
}

/// Whatever value it gives, removing it only shows that the function must give one.
fn is_return(guard: &Guard) -> bool {
    guard.kind.starts_with("return")
}

/// In thousandths, the share of the two heads' words that only one has.
fn distance(one: &Guard, other: &Guard) -> usize {
    let [these, those] = [one, other].map(|guard| guard.head.iter().collect::<HashSet<_>>());
    1000 * these.symmetric_difference(&those).count() / these.union(&those).count().max(1)
}
