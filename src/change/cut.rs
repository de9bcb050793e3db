//! Cuts the production code of two versions of a file into runs of changed lines.
//!
//! Test code that the file holds is taken out before the diff, so that no revert touches it.

use std::cmp::Ordering;

use super::line_diff::{ChangedRun, changed_runs};
use crate::syntax::{LineRange, Source, Splice};

/// A run of new lines, and the old lines that stood in their place.
#[derive(Clone, Debug)]
pub struct ChangedLines {
    /// Test code may lie among these. It is no part of the revert.
    pub old: LineRange,
    pub new: LineRange,
    /// This edit of the new version puts the old lines back.
    pub revert: Splice,
}

pub fn cut(old: &Source, new: &Source) -> Vec<ChangedLines> {
    let before = ProductionLines::of(old, new);
    let after = ProductionLines::of(new, old);
    let mut cuts = Vec::new();
    for run in changed_runs(&before.texts, &after.texts) {
        let old_lines = before.in_file(&run.old);
        let pieces = if run.new.is_empty() {
            let line = place_of_deletion(&run, &before, &after);
            Vec::from_iter(Some(line..line))
        } else {
            after.split_at_test_code(&run.new)
        };

        // One piece takes the place of all the old lines, and the others are only additions.
        let replacing = first_with_code(new, &pieces);
        for (index, piece) in pieces.into_iter().enumerate() {
            let (replaced, old_text) = match index.cmp(&replacing) {
                Ordering::Less => (old_lines.start..old_lines.start, Vec::new()),
                Ordering::Equal => (old_lines.clone(), before.texts[run.old.clone()].concat()),
                Ordering::Greater => (old_lines.end..old_lines.end, Vec::new()),
            };
            cuts.push(ChangedLines {
                old: replaced,
                revert: replace_lines(new, &piece, old_text),
                new: piece,
            });
        }
    }
    cuts
}

/// Returns the production code of `old` with the test code of `new`.
pub fn with_all_reverted(old: &Source, new: &Source) -> Vec<u8> {
    let cuts = cut(old, new);
    Splice::apply(new.text(), cuts.iter().map(|lines| &lines.revert))
}

/// The lines of a file that are not test code. A diff counts in these.
struct ProductionLines<'a> {
    texts: Vec<&'a [u8]>,
    /// This has the number of each in the whole file.
    numbers: Vec<usize>,
    lines_in_file: usize,
}

impl<'a> ProductionLines<'a> {
    fn of(source: &'a Source, other: &Source) -> Self {
        let mut texts = Vec::new();
        let mut numbers = Vec::new();
        for (line, is_test) in source.test_mask_against(other).into_iter().enumerate() {
            if !is_test {
                texts.push(source.lines.line(line));
                numbers.push(line);
            }
        }
        Self {
            texts,
            numbers,
            lines_in_file: source.lines.count(),
        }
    }

    /// Returns the number in the file of the production line at this index, or the file's end.
    fn number_at(&self, index: usize) -> usize {
        let number = self.numbers.get(index);
        number.copied().unwrap_or(self.lines_in_file)
    }

    /// Returns the line of the file that follows the first `count` production lines.
    fn line_after(&self, count: usize) -> usize {
        if count == 0 {
            return 0;
        }
        self.numbers[count - 1] + 1
    }

    /// Returns the lines of the file that a run spans. An empty run lies just after the production
    /// line before it.
    fn in_file(&self, run: &LineRange) -> LineRange {
        let end = self.line_after(run.end);
        if run.is_empty() {
            return end..end;
        }
        self.numbers[run.start]..end
    }

    /// Returns the lines of the file that a run holds, in pieces with test code between them.
    fn split_at_test_code(&self, run: &LineRange) -> Vec<LineRange> {
        self.numbers[run.clone()]
            .chunk_by(|line, next| line + 1 == *next)
            .map(|piece| piece[0]..piece[0] + piece.len())
            .collect()
    }
}

/// Returns the line of the new version where removed lines go back. If they stood after test code,
/// they go back after it.
fn place_of_deletion(run: &ChangedRun, before: &ProductionLines, after: &ProductionLines) -> usize {
    let followed_test_code = before.number_at(run.old.start) != before.line_after(run.old.start);
    if followed_test_code {
        after.number_at(run.new.start)
    } else {
        after.line_after(run.new.start)
    }
}

/// Returns the index of the first piece that holds code, or else of the first piece.
fn first_with_code(source: &Source, pieces: &[LineRange]) -> usize {
    if pieces.len() == 1 {
        return 0;
    }
    let has_code = |piece: &LineRange| !source.code_lines(piece).is_empty();
    pieces.iter().position(has_code).unwrap_or(0)
}

/// A file's last line may lack its newline, and must not run into test code that stays.
fn replace_lines(source: &Source, lines: &LineRange, mut text: Vec<u8>) -> Splice {
    let lacks_newline = |text: &[u8]| !text.is_empty() && !text.ends_with(b"\n");
    let range = source.lines.bytes_of(lines);
    let is_followed = range.end < source.text().len();
    if is_followed && lacks_newline(&text) {
        text.push(b'\n');
    }
    if !text.is_empty() && lacks_newline(&source.text()[..range.start]) {
        text.insert(0, b'\n');
    }
    Splice::new(range, text)
}
