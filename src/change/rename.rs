//! Finds the hunks that only rename a function's locals.

use std::collections::{BTreeMap, BTreeSet};

use super::{ChangedFile, Hunk, WhySkipped};
use crate::grade::SkipReason;
use crate::syntax::{Function, Normalization, Source, Splice};

pub fn mark(file: &ChangedFile, hunks: &mut [Hunk]) {
    if !file.old.parsed_cleanly || !file.new.parsed_cleanly {
        return;
    }
    let functions = |hunk: &Hunk| {
        let (old, new) = (
            file.old.outermost_function_at(hunk.lines.old.start)?,
            file.new.outermost_function_at(hunk.lines.new.start)?,
        );
        (hunk.skip.is_none() && old.name == new.name).then_some((old, new))
    };
    let mut by_function: BTreeMap<(usize, usize), (Function, Function, Vec<usize>)> =
        BTreeMap::new();
    for (index, (old, new)) in hunks
        .iter()
        .enumerate()
        .filter_map(|(index, hunk)| Some((index, functions(hunk)?)))
    {
        by_function
            .entry((old.lines.start, new.lines.start))
            .or_insert((old, new, Vec::new()))
            .2
            .push(index);
    }
    for (old, new, members) in by_function.into_values() {
        let names = renamed_names(file, &old, &new, members.iter().map(|&index| &hunks[index]));
        let Some(renamed) = (!names.is_empty())
            .then(|| file.old.with_renamed_locals(&old, &names))
            .flatten()
        else {
            continue;
        };
        for index in members {
            if is_explained(&renamed, &file.new, &hunks[index]) {
                hunks[index].skip = Some(WhySkipped::new(SkipReason::Rename));
            }
        }
    }
}

/// Pairs of a name that left the function and one that came in its place, each used once.
fn renamed_names<'a>(
    file: &ChangedFile,
    old: &Function,
    new: &Function,
    hunks: impl Iterator<Item = &'a Hunk>,
) -> Vec<(String, String)> {
    let (before, after) = (
        file.old.variables(&old.lines),
        file.new.variables(&new.lines),
    );
    let mut pairs = BTreeSet::new();
    for hunk in hunks {
        let (was, is) = (
            file.old.spelling(&hunk.lines.old),
            file.new.spelling(&hunk.lines.new),
        );
        if was.len() == is.len() {
            let is_swap = |(was, is): &(String, String)| {
                before.contains(was)
                    && !after.contains(was)
                    && after.contains(is)
                    && !before.contains(is)
            };
            pairs.extend(was.into_iter().zip(is).filter(is_swap));
        }
    }
    let is_unique = |pair: &&(String, String)| {
        pairs
            .iter()
            .filter(|other| other.0 == pair.0 || other.1 == pair.1)
            .count()
            == 1
    };
    pairs.iter().filter(is_unique).cloned().collect()
}

/// Whether the old lines, once renamed, are the new ones.
fn is_explained(renamed: &Source, new: &Source, hunk: &Hunk) -> bool {
    let edit = Splice::new(
        hunk.lines.revert.range.clone(),
        renamed.lines.slice(&hunk.lines.old),
    );
    renamed
        .words(&hunk.lines.old, Normalization::Annotation)
        .eq(new.words(&hunk.lines.new, Normalization::Annotation))
        && new
            .edited([&edit])
            .shape()
            .fingerprint(Normalization::Annotation)
            == new.shape().fingerprint(Normalization::Annotation)
}
