//! Describes a change for its plan or its receipt.

use std::collections::BTreeSet;

use crate::change::{Change, LoadedFile};
use crate::grade::{LoadedTally, SkipReason};
use crate::mutant;
use crate::receipt::{Skipped, Span};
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
    for file in &change.loaded {
        match &file.waiver {
            Some(waiver) => skipped.push(sweep::skipped(whole_span(file), waiver)),
            None => skipped.extend(early_skips(&file.change)),
        }
    }
    skipped
}

/// A file that has no lines to show is given as its first.
fn whole_span(file: &LoadedFile) -> Span {
    let lines = match file.change.files.first() {
        Some(text) => text.new.lines.count(),
        None => 0,
    };
    Span {
        path: file.path.to_string(),
        start: 1,
        end: lines.max(1),
    }
}

/// Returns the places of the hunks to witness.
pub fn witnessed_spans(change: &Change) -> Vec<Span> {
    let mut spans = Vec::new();
    for (id, hunk) in change.hunks.iter_enumerated() {
        if hunk.is_witnessed() {
            spans.push(sweep::hunk_span(change, id));
        }
    }
    spans
}

/// Returns the loaded files that the verdict does not cover, given the places that have rows.
pub fn uncovered_files(change: &Change, with_rows: &[Span]) -> Vec<String> {
    let mut paths = Vec::new();
    for file in change.loaded.iter().filter(|file| file.waiver.is_none()) {
        let path = file.path.to_string();
        let hunks = file.change.hunks.len();
        let tally = LoadedTally {
            hunks,
            skipped: hunks - file.hunks().len(),
            killed: with_rows.iter().filter(|span| span.path == path).count(),
        };
        if !tally.is_covered() {
            paths.push(path);
        }
    }
    paths
}

/// Returns a sentence for each changed file that the verdict says nothing about.
pub fn blind_to(change: &Change, skipped: &[Skipped], uncovered_files: &[String]) -> Vec<String> {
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
    for path in uncovered_files {
        sentences.push(format!(
            "{path} is part of the product, and has changes that no test was seen to check"
        ));
    }
    sentences
}

/// Returns the patch of the change's production code and loaded files, or nothing if that is too
/// large.
pub fn whole_diff(change: &Change) -> String {
    let mut diff = String::new();
    let loaded = change.loaded.iter().flat_map(|file| &file.change.files);
    for file in change.files.iter().chain(loaded) {
        let old = (!file.is_new()).then(|| file.old.text());
        let new = (!file.is_removed).then(|| file.new.text());
        diff += &mutant::patch(&file.path, old, new);
        if diff.len() > LARGEST_DIFF {
            return String::new();
        }
    }
    diff
}
