//! Narrows a change to the places that `--only` names.

use typed_index_collections::TiSlice;

use super::file::ChangedFile;
use super::hunk::Hunk;
use crate::error::{Error, ErrorKind, Result};
use crate::ids::{FileId, HunkId};
use crate::settings::Only;

/// Marks the hunks outside these places as not wanted. If there are no places, all are wanted.
pub fn set_others_aside(
    places: &[Only],
    files: &TiSlice<FileId, ChangedFile>,
    hunks: &mut TiSlice<HunkId, Hunk>,
) -> Result<()> {
    if places.is_empty() {
        return Ok(());
    }
    let is_at = |hunk: &Hunk, place: &Only| {
        let file = &files[hunk.file];
        let shown_lines = file.new.lines.shown(&hunk.lines.new);
        file.path.is_within(&place.path)
            && place.line.is_none_or(|line| shown_lines.contains(&line))
    };
    for place in places {
        if !hunks.iter().any(|hunk| is_at(hunk, place)) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("--only {place}: this change has no production hunk there"),
                "`witness --dry-run` lists the hunks",
            ));
        }
    }
    for hunk in hunks {
        hunk.is_wanted = places.iter().any(|place| is_at(hunk, place));
    }
    Ok(())
}
