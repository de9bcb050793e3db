//! Tells the guards that a hunk adds from those that the parent had.
//!
//! The parent may have had a guard in the same place and in other words, or in the same words and
//! in another place. Removing such a guard would grade the old code, and not the change.

use std::collections::{HashMap, HashSet};

use super::hunk_logic::HunkLogic;
use crate::change::Change;
use crate::syntax::{Guard, GuardForm, Normalization};

/// Up to this [`distance`], one guard is an edit of the other.
const NEAR: usize = 400;
/// Up to this distance it is too, if the hunk has no more guards of that kind than it had.
const FAR: usize = 700;
/// A guard is compared with at most this many old ones.
const MAX_COMPARISONS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardOrigin {
    New,
    /// The parent may have had it. It gets a row, but removing it cannot show that the old code was
    /// wrong.
    Doubtful,
    /// The parent had it.
    Inherited,
}

/// The guards that a whole change removes and adds.
#[derive(Default)]
pub struct GuardDiff {
    by_head: HashMap<Vec<u64>, GuardBodies>,
}

/// The body of each guard that has a certain head.
#[derive(Default)]
struct GuardBodies {
    removed: Vec<Option<u64>>,
    added: Vec<Option<u64>>,
}

impl GuardDiff {
    pub fn of(change: &Change) -> Self {
        let mut diff = Self::default();
        for hunk in change.hunks.iter().filter(|hunk| hunk.may_matter()) {
            let file = &change.files[hunk.file];
            for guard in file.old.guards(&hunk.lines.old) {
                let bodies = diff.by_head.entry(guard.head).or_default();
                bodies.removed.push(guard.body);
            }
            for guard in file.new.guards(&hunk.lines.new) {
                let bodies = diff.by_head.entry(guard.head).or_default();
                bodies.added.push(guard.body);
            }
        }
        diff
    }

    /// Says where an added guard comes from, or nothing if no guard with its head was removed.
    fn origin_of(&self, guard: &Guard) -> Option<GuardOrigin> {
        let GuardBodies { removed, added } = self.by_head.get(&guard.head)?;
        if removed.is_empty() {
            return None;
        }
        let with_its_body =
            |bodies: &[Option<u64>]| bodies.iter().filter(|&&body| body == guard.body).count();
        // Each guard that was removed accounts for only one that was added.
        if added.len() <= removed.len() || with_its_body(added) <= with_its_body(removed) {
            Some(GuardOrigin::Inherited)
        } else {
            Some(GuardOrigin::Doubtful)
        }
    }
}

/// Says where each of the guards that start in a hunk comes from.
pub fn origins(hunk: &HunkLogic, new: &[Guard], diff: &GuardDiff) -> Vec<GuardOrigin> {
    let old = hunk.file.old.guards(&hunk.lines.old);
    let mut origins = vec![GuardOrigin::New; new.len()];

    // A guard that took the place of another may be an edit of it.
    for pair in closest_pairs(hunk, new, &old) {
        origins[pair.new] = if pair.is_an_edit(new, &old) {
            diff.origin_of(&new[pair.new])
                .unwrap_or(GuardOrigin::Inherited)
        } else {
            GuardOrigin::Doubtful
        };
    }

    // A guard that the change removed somewhere may have moved here. One that is too common to be
    // known again counts only if it came with the guard that holds it.
    for (index, guard) in new.iter().enumerate() {
        let came_with_its_holder =
            || holder(new, index).is_some_and(|outer| origins[outer] == GuardOrigin::Inherited);
        if (is_recognisable(guard) || came_with_its_holder())
            && let Some(origin) = diff.origin_of(guard)
        {
            origins[index] = origin;
        }
    }
    origins
}

/// A new guard and an old one of the same kind. Of two pairs, the more alike sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GuardPair {
    distance: usize,
    bodies_differ: bool,
    /// This and `old` are indices into the hunk's guards in each version.
    new: usize,
    old: usize,
}

impl GuardPair {
    fn is_an_edit(&self, new: &[Guard], old: &[Guard]) -> bool {
        let guard = &new[self.new];
        let keeps_its_body = guard.body.is_some() && !self.bodies_differ;
        // Whatever value a return gives, removing it only shows that the function must give one.
        if keeps_its_body || guard.form == GuardForm::Return {
            return true;
        }
        let of_its_kind =
            |guards: &[Guard]| guards.iter().filter(|one| one.kind == guard.kind).count();
        let has_more_than_before = of_its_kind(new) > of_its_kind(old);
        let limit = if has_more_than_before { NEAR } else { FAR };
        self.distance <= limit
    }
}

/// Pairs new guards with old ones, the most alike first. No guard is in two pairs.
fn closest_pairs(hunk: &HunkLogic, new: &[Guard], old: &[Guard]) -> Vec<GuardPair> {
    let mut possible = Vec::new();
    for (new_index, guard) in new.iter().enumerate() {
        // Only code that the parent had can have been edited.
        if hunk.new_function_at(guard.lines.start).is_some() {
            continue;
        }
        let of_its_kind = (0..old.len()).filter(|&index| old[index].kind == guard.kind);
        for old_index in of_its_kind.take(MAX_COMPARISONS) {
            possible.push(GuardPair {
                distance: distance(guard, &old[old_index]),
                bodies_differ: guard.body != old[old_index].body,
                new: new_index,
                old: old_index,
            });
        }
    }
    possible.sort();

    let mut is_new_paired = vec![false; new.len()];
    let mut is_old_paired = vec![false; old.len()];
    let mut pairs = Vec::new();
    for pair in possible {
        if !is_new_paired[pair.new] && !is_old_paired[pair.old] {
            is_new_paired[pair.new] = true;
            is_old_paired[pair.old] = true;
            pairs.push(pair);
        }
    }
    pairs
}

/// Returns, in thousandths, the share of the two heads' words that only one of them has.
fn distance(one: &Guard, other: &Guard) -> usize {
    let these: HashSet<&u64> = one.head.iter().collect();
    let those: HashSet<&u64> = other.head.iter().collect();
    let in_one = these.symmetric_difference(&those).count();
    let in_either = these.union(&those).count();
    1000 * in_one / in_either.max(1)
}

/// Whether a guard says enough to be known again in another place. A return does not, and nor does
/// a keyword alone.
fn is_recognisable(guard: &Guard) -> bool {
    let min_words = if guard.body.is_some() { 2 } else { 5 };
    guard.form != GuardForm::Return && guard.head.len() >= min_words
}

/// Whether this guard returns a value that stood alone on one of the hunk's old lines, as the last
/// value of a block does.
pub fn only_gained_a_return(hunk: &HunkLogic, guard: &Guard) -> bool {
    // The first word is the keyword, and a value of one word is too common to be known again.
    if guard.form != GuardForm::Return || guard.head.len() <= 2 {
        return false;
    }
    let value = &guard.head[1..];
    let old = &hunk.file.old;
    hunk.lines.old.clone().any(|line| {
        let words = old.words(&(line..line + 1), Normalization::Annotation);
        words.eq(value.iter().copied())
    })
}

/// Returns the innermost of the guards before this one that holds it.
pub fn holder(guards: &[Guard], index: usize) -> Option<usize> {
    let inner = &guards[index].bytes;
    guards[..index]
        .iter()
        .rposition(|outer| outer.bytes.start <= inner.start && inner.end <= outer.bytes.end)
}
