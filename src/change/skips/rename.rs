//! The skip reason `rename`: a hunk only changes the names of a function's locals.
//! `private_name.rs` and `named_literal.rs` find its other two kinds.
//!
//! The renames are guessed from the hunks, and then made in the old version. A hunk is skipped if
//! that turns its old lines into its new ones.

use std::collections::{BTreeMap, BTreeSet};

use crate::change::cut::ChangedLines;
use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::grade::SkipReason;
use crate::syntax::{Function, Normalization, Source, Splice};

/// A function that both versions have, and the indices of its hunks that are not yet skipped.
struct EditedFunction {
    old: Function,
    new: Function,
    hunks: Vec<usize>,
}

pub fn mark(file: &ChangedFile, hunks: &mut [Hunk]) {
    if !file.parsed_cleanly() {
        return;
    }
    for function in edited_functions(file, hunks) {
        let renames = guess_renames(file, &function, hunks);
        if renames.is_empty() {
            continue;
        }
        let Some(renamed) = file.old.with_renamed_locals(&function.old, &renames) else {
            continue;
        };
        for index in function.hunks {
            if is_same_once_renamed(&renamed, &file.new, &hunks[index].lines) {
                hunks[index].skip = Some(WhySkipped::new(SkipReason::Rename));
            }
        }
    }
}

fn edited_functions(file: &ChangedFile, hunks: &[Hunk]) -> Vec<EditedFunction> {
    let mut by_first_lines = BTreeMap::new();
    for (index, hunk) in hunks.iter().enumerate() {
        if hunk.skip.is_none()
            && let Some(old) = file.old.outermost_function_at(hunk.lines.old.start)
            && let Some(new) = file.new.outermost_function_at(hunk.lines.new.start)
            && old.name == new.name
        {
            let function = by_first_lines
                .entry((old.lines.start, new.lines.start))
                .or_insert(EditedFunction {
                    old,
                    new,
                    hunks: Vec::new(),
                });
            function.hunks.push(index);
        }
    }
    by_first_lines.into_values().collect()
}

/// Returns pairs of a name that left the function and a new name that stands where it stood.
fn guess_renames(
    file: &ChangedFile,
    function: &EditedFunction,
    hunks: &[Hunk],
) -> Vec<(String, String)> {
    let before = file.old.variables(&function.old.lines);
    let after = file.new.variables(&function.new.lines);
    let has_left = |name: &String| before.contains(name) && !after.contains(name);
    let is_new = |name: &String| after.contains(name) && !before.contains(name);

    let mut pairs = BTreeSet::new();
    for &index in &function.hunks {
        let old_tokens = file.old.spelling(&hunks[index].lines.old);
        let new_tokens = file.new.spelling(&hunks[index].lines.new);
        if old_tokens.len() != new_tokens.len() {
            continue;
        }
        for (old, new) in old_tokens.into_iter().zip(new_tokens) {
            if has_left(&old) && is_new(&new) {
                pairs.insert((old, new));
            }
        }
    }

    // A name that is in two pairs was split or merged, which is no rename.
    let is_one_to_one = |(old, new): &&(String, String)| {
        let sharing_a_name = pairs.iter().filter(|(from, to)| from == old || to == new);
        sharing_a_name.count() == 1
    };
    pairs.iter().filter(is_one_to_one).cloned().collect()
}

/// Whether the old lines, as `renamed` has them, are the new ones.
pub(super) fn is_same_once_renamed(renamed: &Source, new: &Source, lines: &ChangedLines) -> bool {
    let normalization = Normalization::Annotation;
    let renamed_words = renamed.words(&lines.old, normalization);
    if !renamed_words.eq(new.words(&lines.new, normalization)) {
        return false;
    }
    let revert = Splice::new(lines.revert.range.clone(), renamed.lines.slice(&lines.old));
    let reverted = new.edited([&revert]);
    reverted.shape().fingerprint(normalization) == new.shape().fingerprint(normalization)
}
