//! The skip reason `deletion`: a hunk only removes code.

use std::collections::{BTreeMap, HashSet};

use typed_index_collections::TiSlice;

use crate::change::cut::ChangedLines;
use crate::change::file::ChangedFile;
use crate::change::hunk::{Hunk, WhySkipped};
use crate::change::pieces::Piece;
use crate::change::touched::TouchedTests;
use crate::grade::{RestoredDeletions, SkipReason};
use crate::ids::{FileId, HunkId};
use crate::project::LanguageId;

pub fn mark(file: &ChangedFile, hunks: &mut [Hunk]) {
    for hunk in hunks.iter_mut().filter(|hunk| hunk.skip.is_none()) {
        if hunk.lines.new.is_empty() || leaves_only_comments(file, &hunk.lines) {
            hunk.skip = Some(WhySkipped::new(SkipReason::Deletion));
        }
    }
}

/// Whether comments and blank lines took the place of code.
fn leaves_only_comments(file: &ChangedFile, lines: &ChangedLines) -> bool {
    file.new.parsed_cleanly
        && file.new.uncommented(&lines.new).is_empty()
        // A blank line inside a string passes the test above, but it counts as code.
        && file.new.code_lines(&lines.new).is_empty()
        && !file.old.code_lines(&lines.old).is_empty()
}

/// Returns the deletions that are graded after all, by putting their lines back.
pub fn to_grade(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
    pieces: &[Piece],
    tests: &BTreeMap<LanguageId, TouchedTests>,
    rule: RestoredDeletions,
) -> Vec<HunkId> {
    let with_pieces: HashSet<&HunkId> = pieces.iter().flat_map(|piece| &piece.hunks).collect();
    // This can take a parse for each hunk, so it is asked at most once for a language.
    let mut answers = BTreeMap::new();
    let mut deletions_are_the_fix = |language: LanguageId| {
        *answers.entry(language).or_insert_with(|| {
            let adds_tests = tests.get(&language).is_some_and(|tests| tests.adds_code);
            adds_tests && changes_nothing_else(files, hunks, language)
        })
    };

    let mut graded = Vec::new();
    for (id, hunk) in hunks.iter_enumerated() {
        let file = &files[hunk.file];
        if hunk.skip_reason() != Some(SkipReason::Deletion) || file.is_removed {
            continue;
        }
        let is_restored = match rule {
            RestoredDeletions::None => false,
            RestoredDeletions::WhereTheyAreFelt if file.can_be_cut_into_pieces() => {
                with_pieces.contains(&id)
            }
            // Without a syntax tree, a deletion is known to matter only where it is the whole fix.
            RestoredDeletions::WhereTheyAreFelt => deletions_are_the_fix(file.language),
            RestoredDeletions::All => true,
        };
        if is_restored {
            graded.push(id);
        }
    }
    graded
}

/// Whether each hunk of this language is skipped, or only changes such things as imports.
fn changes_nothing_else(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
    language: LanguageId,
) -> bool {
    let looks_harmless = |hunk: &Hunk| {
        let source = &files[hunk.file].new;
        let reverted = source.edited([&hunk.lines.revert]);
        source.first_equal_under(&reverted).is_some()
    };
    hunks
        .iter()
        .filter(|hunk| files[hunk.file].language == language)
        .all(|hunk| hunk.skip.is_some() || looks_harmless(hunk))
}
