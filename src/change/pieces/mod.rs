//! Cuts a change into pieces, by comparing the old and new syntax trees of its files.
//!
//! A piece is a statement, branch, arm, value, default, decorator or import that was added, edited
//! or removed. The steps are the same for every language:
//!
//! 1. `lists` pairs the old items of a list with the new ones, by the measure in `pairing`.
//!    `wraps` finds those that a new statement was put around, or an old one taken from around.
//! 2. `edited` compares the two items of a pair. It goes on with the lists inside them, and makes
//!    pieces of what else differs. `attributes` does that for their decorators.
//! 3. `moves` looks among the items that are left over for code that only went elsewhere.
//! 4. `added` and `removed` make pieces of the rest, and `imports` of the imports.
//! 5. `place` finds the hunks that each piece lies in.

mod added;
mod assigned;
mod attributes;
mod cutter;
mod edited;
mod imports;
mod item;
mod lists;
mod moves;
mod pairing;
mod piece;
mod place;
mod removed;
#[cfg(test)]
mod tests;
mod wraps;

use std::collections::HashSet;

pub use piece::{Piece, PieceKind};
use typed_index_collections::{TiSlice, TiVec};

use super::file::ChangedFile;
use super::hunk::Hunk;
use crate::error::Result;
use crate::grade::Rules;
use crate::ids::{FileId, HunkId, PieceId};
use crate::project::Project;
use cutter::Cutter;
use item::Version;

/// Returns the pieces in the order of their files and places. One that holds another comes first.
/// `moved_names` are those of the definitions that moved and kept their meaning.
pub fn cut_into_pieces(
    project: &Project,
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
    moved_names: &HashSet<String>,
    rules: &Rules,
) -> Result<TiVec<PieceId, Piece>> {
    let versions: Vec<(Version, Version)> = files
        .iter_enumerated()
        .filter_map(|(id, file)| Version::both_of(id, file))
        .collect();

    let mut cutter = Cutter::new(rules.looks_inside_kills);
    for (old, new) in &versions {
        cutter.compare_lists(old.root(), new.root());
        cutter.compare_imports(old, new, moved_names);
    }
    cutter.follow_moved_definitions();
    cutter.pair_moved_statements();
    cutter.cut_added();
    cutter.cut_removed(project)?;
    Ok(place::in_hunks(cutter.drafts, files, hunks))
}
