//! Finds the hunks that need no row, from the source alone and before any test runs.
//!
//! | reason | where it is found |
//! | --- | --- |
//! | `comment`, `format`, `annotation` | `inert.rs` |
//! | `deletion` | `deletion.rs`, which also says when one is graded after all |
//! | `waived` | `waiver.rs`; `src/syntax/waiver.rs` reads the comments |
//! | `rename` | `rename.rs` for locals, `named_literal.rs`, `private_name.rs` |
//! | `moved` | `moved.rs` |
//!
//! They are tried in that order, and a hunk keeps the first that applies. The other reasons are
//! given only once a mutant has survived, or where there is no test to run. The rule for those is
//! in `src/grade/excuse.rs`, and its facts come from these files:
//!
//! | reason | where it is found |
//! | --- | --- |
//! | `import`, `typing`, `logging`, `routine` | `src/mutant/harmless.rs`, from what `src/lang/<name>/syntax/shape.rs` hides |
//! | `equivalent` | `src/sweep/compiler.rs`; for a spare last return, `src/mutant/harmless.rs` |
//! | `not-built` | `src/sweep/survivor.rs` |

mod deletion;
mod inert;
mod moved;
mod name_search;
mod named_literal;
mod private_name;
mod rename;
mod waiver;

use std::collections::{BTreeMap, HashSet};

use typed_index_collections::TiSlice;
pub use waiver::Trailers;

use super::file::ChangedFile;
use super::hunk::Hunk;
use super::pieces::Piece;
use super::touched::TouchedTests;
use crate::error::Result;
use crate::grade::Rules;
use crate::ids::{FileId, HunkId};
use crate::project::{LanguageId, Project};

/// Marks the skips that one file shows by itself.
pub fn mark_in_file(file: &ChangedFile, hunks: &mut [Hunk], trailers: &Trailers, rules: &Rules) {
    inert::mark(file, hunks);
    deletion::mark(file, hunks);
    for hunk in hunks.iter_mut().filter(|hunk| hunk.skip.is_none()) {
        hunk.skip = waiver::of_hunk(file, hunk, trailers);
    }
    if rules.skips_moves_and_renames {
        rename::mark(file, hunks);
    }
}

/// Marks the renames that only the whole project can show to be complete.
pub fn mark_renames(
    project: &Project,
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
) -> Result<()> {
    named_literal::mark(project, files, hunks)?;
    private_name::mark(project, files, hunks)
}

/// Marks the skips that depend on the whole change. Returns the names of what moved.
pub fn mark_across_files(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
    rules: &Rules,
) -> HashSet<String> {
    if rules.skips_moves_and_renames {
        moved::mark(files, hunks)
    } else {
        HashSet::new()
    }
}

/// Takes the skip from each deletion that is graded after all.
pub fn restore_deletions(
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
    pieces: &[Piece],
    tests: &BTreeMap<LanguageId, TouchedTests>,
    trailers: &Trailers,
    rules: &Rules,
) {
    for id in deletion::to_grade(files, hunks, pieces, tests, rules.restored_deletions) {
        // It is now a hunk like any other, which only a waiver can skip.
        let hunk = &mut hunks[id];
        hunk.skip = waiver::of_hunk(&files[hunk.file], hunk, trailers);
    }
}
