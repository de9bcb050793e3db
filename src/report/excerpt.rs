//! Picks the lines of an edit that a short report shows.

use super::diff::DiffLine;

/// Of a longer edit, the start and the end are shown.
const MOST_LINES: usize = 24;

/// Returns the lines that are worth showing, with a gap wherever others are left out between them.
pub fn excerpt<'a>(lines: &[DiffLine<'a>]) -> Vec<DiffLine<'a>> {
    let mut kept: Vec<usize> = (0..lines.len())
        .filter(|&index| is_worth_showing(lines, index))
        .collect();
    if kept.len() > MOST_LINES {
        let head_length = MOST_LINES / 2;
        // The gap takes the place of one line.
        let tail_length = head_length - 1;
        kept.drain(head_length..kept.len() - tail_length);
    }

    let mut excerpt = Vec::new();
    for run in kept.chunk_by(|index, next| index + 1 == *next) {
        if !excerpt.is_empty() {
            excerpt.push(DiffLine::GAP);
        }
        excerpt.extend(run.iter().map(|&index| lines[index]));
    }
    excerpt
}

/// A changed line is shown, and so is each neighbour of one that is not blank.
fn is_worth_showing(lines: &[DiffLine], index: usize) -> bool {
    let line = lines[index];
    let is_after_change = index > 0 && lines[index - 1].is_changed();
    let is_before_change = lines.get(index + 1).is_some_and(DiffLine::is_changed);
    let is_context = (is_after_change || is_before_change) && !line.text.trim().is_empty();
    line.is_changed() || is_context
}
