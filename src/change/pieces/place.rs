//! Finds the hunks that each piece lies in.

use typed_index_collections::{TiSlice, TiVec};

use super::cutter::{DraftPiece, OldPlace};
use super::piece::{Piece, PieceKind};
use crate::change::file::ChangedFile;
use crate::change::hunk::Hunk;
use crate::ids::{FileId, HunkId, PieceId};
use crate::syntax::{LineRange, overlap};

/// A piece that lies in no hunk is left out: its lines are as they were.
pub fn in_hunks(
    drafts: Vec<DraftPiece>,
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &TiSlice<HunkId, Hunk>,
) -> TiVec<PieceId, Piece> {
    let mut pieces = Vec::new();
    for DraftPiece { mut piece, old } in drafts {
        let first = hunks.partition_point(|hunk| hunk.file < piece.file);
        let of_file = hunks.iter_enumerated().skip(usize::from(first));
        let of_file: Vec<_> = of_file
            .take_while(|(_, hunk)| hunk.file == piece.file)
            .collect();

        let old_lines = old.and_then(|old| unless_function_moved(old, &of_file));
        let new_lines = match piece.kind {
            // The statements of a branch have pieces of their own, so only its head counts.
            PieceKind::Branch => piece.lines.start..piece.lines.start + 1,
            PieceKind::Removed if old_lines.is_some() => 0..0,
            _ => piece.lines.clone(),
        };
        for (id, hunk) in of_file {
            let was_there = old_lines
                .as_ref()
                .is_some_and(|lines| overlap(lines, &hunk.lines.old));
            if was_there || overlap(&new_lines, &hunk.lines.new) {
                piece.hunks.push(id);
            }
        }
        if !piece.hunks.is_empty() && !files[piece.file].is_removed {
            pieces.push(piece);
        }
    }
    pieces.sort_by_key(|piece| (piece.file, piece.bytes.start, usize::MAX - piece.bytes.end));
    pieces.into()
}

/// Where one hunk removes the whole function, the old lines say nothing of where a piece now is.
fn unless_function_moved(old: OldPlace, hunks: &[(HunkId, &Hunk)]) -> Option<LineRange> {
    let Some(function) = old.function else {
        return Some(old.lines);
    };
    let removes_it = |hunk: &Hunk| {
        let lines = &hunk.lines;
        lines.old.start <= function.start && function.end <= lines.old.end && lines.new.is_empty()
    };
    if hunks.iter().any(|(_, hunk)| removes_it(hunk)) {
        return None;
    }
    Some(old.lines)
}
