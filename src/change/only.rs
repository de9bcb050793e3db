//! Narrows a change to the places that `--only` names.

use super::difference::Change;
use super::file::ChangedFile;
use super::hunk::Hunk;
use crate::error::{Error, ErrorKind, Result};
use crate::settings::Only;

/// Marks the hunks outside these places as not wanted. If there are no places, all are wanted.
pub fn set_others_aside(places: &[Only], change: &mut Change) {
    if places.is_empty() {
        return;
    }
    for (id, hunk) in change.hunks.iter_mut_enumerated() {
        let file = &change.files[hunk.file];
        let here: Vec<&Only> = places
            .iter()
            .filter(|place| is_at(file, hunk, place))
            .collect();
        hunk.is_wanted = !here.is_empty();

        // A line that no piece is on, such as a comment, stands for its whole hunk.
        let has_a_piece = |line: &usize| {
            let mut pieces = change.pieces.iter();
            pieces.any(|piece| piece.hunks.contains(&id) && piece.is_on(*line))
        };
        let lines = here
            .iter()
            .map(|place| place.line?.checked_sub(1).filter(has_a_piece));
        hunk.wanted_lines = lines.collect::<Option<_>>().unwrap_or_default();
    }
}

/// Refuses a place at which neither the code nor a loaded file has a hunk.
pub fn check_places(places: &[Only], change: &Change) -> Result<()> {
    for place in places {
        let has_hunk_there = |part: &Change| {
            let mut hunks = part.hunks.iter();
            hunks.any(|hunk| is_at(&part.files[hunk.file], hunk, place))
        };
        let mut loaded = change.loaded.iter().map(|file| &file.change);
        if !has_hunk_there(change) && !loaded.any(has_hunk_there) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("--only {place}: this change has no production hunk there"),
                "put --dry-run in the place of --only, to list the hunks",
            ));
        }
    }
    Ok(())
}

fn is_at(file: &ChangedFile, hunk: &Hunk, place: &Only) -> bool {
    let shown_lines = file.new.lines.shown(&hunk.lines.new);
    file.path.is_within(&place.path) && place.line.is_none_or(|line| shown_lines.contains(&line))
}
