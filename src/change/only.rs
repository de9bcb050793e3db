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
    for hunk in &mut change.hunks {
        let file = &change.files[hunk.file];
        hunk.is_wanted = places.iter().any(|place| is_at(file, hunk, place));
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
                "`witness --dry-run` lists the hunks",
            ));
        }
    }
    Ok(())
}

fn is_at(file: &ChangedFile, hunk: &Hunk, place: &Only) -> bool {
    let shown_lines = file.new.lines.shown(&hunk.lines.new);
    file.path.is_within(&place.path) && place.line.is_none_or(|line| shown_lines.contains(&line))
}
