//! The difference between two trees: hunks to witness, hunks to skip, and the tests that came with
//! them.
//!
//! [`Change::new`] makes one in these steps:
//!
//! 1. `file` reads both versions of each production file.
//! 2. `cut` cuts their production code into hunks, by the diff in `line_diff`.
//! 3. `touched` finds the commit's tests.
//! 4. `skips` finds the hunks that need no row.
//! 5. `pieces` cuts the change finer, which shows the deletions that need a row after all.
//! 6. `only` sets aside the hunks that `--only` leaves out.
//! 7. `loaded` finds the other changed files that the product loads or is built from.
//!
//! Later, `links` says which hunks must be reverted together, and `graft` puts one tree's
//! production code under another's tests. `trimmed_graft` makes those tests load there. `merge` makes
//! the older tree for a merge that is being concluded.

mod cut;
mod difference;
mod file;
mod graft;
mod hunk;
mod line_diff;
mod links;
mod loaded;
mod merge;
mod only;
mod pieces;
mod skips;
#[cfg(test)]
mod tests;
mod touched;
mod trimmed_graft;

pub use cut::ChangedLines;
pub use difference::Change;
pub use file::ChangedFile;
pub use graft::{graft, parent_overlay};
pub use hunk::WhySkipped;
pub use line_diff::{ChangedRun, changed_runs};
pub use links::HunkLinks;
pub use loaded::LoadedFile;
pub use merge::base_of_merge;
pub use pieces::{Piece, PieceKind};
pub use skips::Trailers;
pub use touched::TouchedTests;
pub use trimmed_graft::trimmed_grafts;
