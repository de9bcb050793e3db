//! Describes a change for its plan or its receipt.

use std::collections::BTreeSet;

use crate::change::Change;
use crate::grade::SkipReason;
use crate::mutant;
use crate::receipt::Skipped;
use crate::sweep;

/// The commit's own patch is kept in the receipt, for reports, up to this size.
const LARGEST_DIFF: usize = 512 << 10;

pub fn test_modules(change: &Change) -> Vec<String> {
    let modules = change.tests.values().flat_map(|tests| &tests.modules);
    let sorted: BTreeSet<String> = modules.map(ToString::to_string).collect();
    sorted.into_iter().collect()
}

/// Returns the skips that are known before any test has run.
pub fn early_skips(change: &Change) -> Vec<Skipped> {
    let mut skipped = Vec::new();
    for (id, hunk) in change.hunks.iter_enumerated() {
        if hunk.is_wanted
            && let Some(skip) = &hunk.skip
        {
            skipped.push(sweep::skipped(sweep::hunk_span(change, id), skip));
        }
    }
    skipped
}

/// Returns a sentence for each changed file that the verdict says nothing about.
pub fn blind_to(change: &Change, skipped: &[Skipped]) -> Vec<String> {
    let unbuilt: BTreeSet<&str> = skipped
        .iter()
        .filter(|skip| skip.reason == SkipReason::NotBuilt)
        .map(|skip| &*skip.span.path)
        .collect();
    let mut sentences = Vec::new();
    for path in unbuilt {
        sentences.push(format!(
            "{path} has changes that are not built or run on this machine"
        ));
    }
    for path in &change.unknown {
        sentences.push(format!(
            "{path} changed, and no test suite is set up for it"
        ));
    }
    sentences
}

/// Returns the patch of the change's production code, or nothing if that is too large.
pub fn whole_diff(change: &Change) -> String {
    let mut diff = String::new();
    for file in &change.files {
        let old = (!file.is_new()).then(|| file.old.text());
        let new = (!file.is_removed).then(|| file.new.text());
        diff += &mutant::patch(&file.path, old, new);
        if diff.len() > LARGEST_DIFF {
            return String::new();
        }
    }
    diff
}
