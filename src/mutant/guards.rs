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

/// For each of a hunk's guards, whether the parent had it: in another place, or here and in other words.
/// `may_be_edited` says which ones lie in code that the parent had.
pub fn inherited(
    new: &[Guard],
    old: &[Guard],
    removed: &HashSet<Vec<u64>>,
    may_be_edited: impl Fn(&Guard) -> bool,
) -> Vec<bool> {
    let mut pairs: Vec<(usize, usize, usize)> = Vec::new();
    for (index, guard) in new.iter().enumerate().filter(|(_, guard)| may_be_edited(guard)) {
        let alike = old.iter().enumerate().filter(|(_, other)| other.kind == guard.kind).take(200);
        pairs.extend(alike.map(|(earlier, other)| (distance(guard, other), index, earlier)));
    }
    pairs.sort();
    let (mut is_inherited, mut is_taken) = (vec![false; new.len()], vec![false; old.len()]);
    for (_, index, earlier) in pairs {
        if !is_inherited[index] && !is_taken[earlier] {
            (is_inherited[index], is_taken[earlier]) = (true, true);
        }
    }
    for (index, guard) in new.iter().enumerate() {
        // A lone `continue` or `try` is too common to be known again, unless it came with what holds it.
        let is_telling =
            guard.has_body && guard.head.len() > 1 || holder(new, index).is_some_and(|outer| is_inherited[outer]);
        is_inherited[index] |= is_telling && removed.contains(&guard.head);
    }
    is_inherited
}

/// In thousandths, the share of the two heads' words that only one has.
fn distance(one: &Guard, other: &Guard) -> usize {
    let [these, those] = [one, other].map(|guard| guard.head.iter().collect::<HashSet<_>>());
    1000 * these.symmetric_difference(&those).count() / these.union(&those).count().max(1)
}
