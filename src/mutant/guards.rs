//! Tells the guards that a hunk adds from those that the parent had.

use std::collections::{HashMap, HashSet};

use crate::change::Change;
use crate::syntax::{Guard, GuardForm, LineRange, Normalization, Source};

/// Up to this distance, one guard is an edit of the other.
const NEAR: usize = 400;
/// Up to this one it is too, if no other guard could be.
const FAR: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardOrigin {
    New,
    /// The parent may have had it. It gets a row, but removing it cannot show that the old code was wrong.
    Doubtful,
    /// The parent had it: in another place, or here and in other words.
    Inherited,
}

/// The guards that a whole change removes and adds: for each head, their bodies.
#[derive(Default)]
pub struct GuardDiff(HashMap<Vec<u64>, [Vec<Option<u64>>; 2]>);

impl GuardDiff {
    pub fn of(change: &Change) -> Self {
        let mut traffic = Self::default();
        for hunk in change.hunks.iter().filter(|hunk| hunk.may_matter()) {
            let file = &change.files[hunk.file];
            for (side, guards) in [
                file.old.guards(&hunk.lines.old),
                file.new.guards(&hunk.lines.new),
            ]
            .into_iter()
            .enumerate()
            {
                guards.into_iter().for_each(|guard| {
                    traffic.0.entry(guard.head).or_default()[side].push(guard.body)
                });
            }
        }
        traffic
    }

    /// What the rest of the change says of an added guard; `None` if no guard with its head was removed.
    fn descent(&self, guard: &Guard) -> Option<GuardOrigin> {
        let [removed, added] = self
            .0
            .get(&guard.head)
            .filter(|[removed, _]| !removed.is_empty())?;
        let twins =
            |bodies: &[Option<u64>]| bodies.iter().filter(|body| **body == guard.body).count();
        let is_accounted_for = added.len() <= removed.len() || twins(added) <= twins(removed);
        Some(if is_accounted_for {
            GuardOrigin::Inherited
        } else {
            GuardOrigin::Doubtful
        })
    }
}

/// The innermost of the guards before this one that holds it.
pub fn holder(guards: &[Guard], index: usize) -> Option<usize> {
    guards[..index].iter().rposition(|outer| {
        outer.bytes.end >= guards[index].bytes.end && outer.bytes.start <= guards[index].bytes.start
    })
}

/// Where each of a hunk's guards comes from. `may_be_edited` says which ones lie in code that the parent had.
pub fn descents(
    new: &[Guard],
    old: &[Guard],
    traffic: &GuardDiff,
    may_be_edited: impl Fn(&Guard) -> bool,
) -> Vec<GuardOrigin> {
    let mut pairs = Vec::new();
    for (index, guard) in new
        .iter()
        .enumerate()
        .filter(|(_, guard)| may_be_edited(guard))
    {
        let alike = old
            .iter()
            .enumerate()
            .filter(|(_, other)| other.kind == guard.kind)
            .take(200);
        pairs.extend(alike.map(|(earlier, other)| {
            (
                distance(guard, other),
                guard.body != other.body,
                index,
                earlier,
            )
        }));
    }
    pairs.sort();
    let (mut descents, mut is_taken) = (vec![GuardOrigin::New; new.len()], vec![false; old.len()]);
    for (distance, has_other_body, index, earlier) in pairs {
        if descents[index] != GuardOrigin::New || is_taken[earlier] {
            continue;
        }
        let guard = &new[index];
        let of_its_kind = |guards: &[Guard]| {
            guards
                .iter()
                .filter(|other| other.kind == guard.kind)
                .count()
        };
        let is_edit = distance
            <= if of_its_kind(new) <= of_its_kind(old) {
                FAR
            } else {
                NEAR
            }
            || is_return(guard)
            || guard.body.is_some() && !has_other_body;
        descents[index] = if is_edit {
            traffic.descent(guard).unwrap_or(GuardOrigin::Inherited)
        } else {
            GuardOrigin::Doubtful
        };
        is_taken[earlier] = true;
    }
    for (index, guard) in new.iter().enumerate() {
        // A lone `continue` or `try` is too common to be known again, unless it came with what holds it.
        let is_distinct =
            guard.head.len() > if guard.body.is_some() { 1 } else { 4 } && !is_return(guard);
        let is_telling = is_distinct
            || holder(new, index).is_some_and(|outer| descents[outer] == GuardOrigin::Inherited);
        descents[index] = traffic
            .descent(guard)
            .filter(|_| is_telling)
            .unwrap_or(descents[index]);
    }
    descents
}

/// Whether this `return` gives a value that stood on one of these old lines with no `return`, as a block's last did.
pub fn was_a_tail(guard: &Guard, old: &Source, lines: &LineRange) -> bool {
    let is_value = |line: usize| {
        old.words(&(line..line + 1), Normalization::Annotation)
            .eq(guard.head[1..].iter().copied())
    };
    is_return(guard) && guard.head.len() > 2 && lines.clone().any(is_value)
}

/// Whatever value it gives, removing it only shows that the function must give one.
fn is_return(guard: &Guard) -> bool {
    guard.form == GuardForm::Return
}

/// In thousandths, the share of the two heads' words that only one has.
fn distance(one: &Guard, other: &Guard) -> usize {
    let [these, those] = [one, other].map(|guard| guard.head.iter().collect::<HashSet<_>>());
    1000 * these.symmetric_difference(&those).count() / these.union(&those).count().max(1)
}
