//! Cuts the production code of two versions of a file into hunks.

use similar::{Algorithm, DiffTag};

use crate::syntax::{LineRange, Source, Splice};

/// A run of changed lines, and what stood in their place.
#[derive(Clone, Debug)]
pub struct ChangedLines {
    /// Test lines may lie between those that count.
    pub old: LineRange,
    pub new: LineRange,
    /// The edit that undoes it.
    pub revert: Splice,
}

/// The production lines of a file.
struct Side<'a> {
    lines: Vec<&'a [u8]>,
    numbers: Vec<usize>,
}

impl<'a> Side<'a> {
    fn of(source: &'a Source) -> Self {
        let mask = source.test_mask();
        let numbers: Vec<usize> = (0..mask.len()).filter(|&line| !mask[line]).collect();
        Self {
            lines: numbers
                .iter()
                .map(|&line| source.lines.line(line))
                .collect(),
            numbers,
        }
    }

    /// The lines of the file that these span. An empty run lies just after the line before it.
    fn span(&self, run: &LineRange) -> LineRange {
        let end = run
            .end
            .checked_sub(1)
            .map_or(0, |last| self.numbers[last] + 1);
        if run.is_empty() {
            end..end
        } else {
            self.numbers[run.start]..end
        }
    }
}

pub fn cut(old: &Source, new: &Source) -> Vec<ChangedLines> {
    let (before, after) = (Side::of(old), Side::of(new));
    let mut cuts = Vec::new();
    for (removed, added) in changed_runs(&before.lines, &after.lines) {
        let old_lines = before.span(&removed);
        // Test code splits the new lines. The first piece with code takes the old lines' place.
        let mut pieces: Vec<LineRange> = after.numbers[added.clone()]
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| run[0]..run[0] + run.len())
            .collect();
        if pieces.is_empty() {
            let follows_test_code =
                old_lines.start != before.span(&(removed.start..removed.start)).start;
            let next = after
                .numbers
                .get(added.start)
                .copied()
                .unwrap_or(new.lines.count());
            pieces.push(if follows_test_code {
                next..next
            } else {
                after.span(&added)
            });
        }
        let has_code = |piece: &LineRange| pieces.len() == 1 || !new.code_lines(piece).is_empty();
        let heir = pieces.iter().position(has_code).unwrap_or(0);
        for (index, piece) in pieces.into_iter().enumerate() {
            let (lines, text) = match index.cmp(&heir) {
                std::cmp::Ordering::Less => (old_lines.start..old_lines.start, Vec::new()),
                std::cmp::Ordering::Equal => {
                    (old_lines.clone(), before.lines[removed.clone()].concat())
                }
                std::cmp::Ordering::Greater => (old_lines.end..old_lines.end, Vec::new()),
            };
            cuts.push(ChangedLines {
                old: lines,
                revert: whole_lines(new, &piece, text),
                new: piece,
            });
        }
    }
    cuts
}

/// A last line may lack its newline, and must not run into test code that stays.
fn whole_lines(source: &Source, lines: &LineRange, mut text: Vec<u8>) -> Splice {
    let range = source.lines.bytes_of(lines);
    if range.end < source.text().len() && text.last().is_some_and(|&byte| byte != b'\n') {
        text.push(b'\n');
    }
    if !text.is_empty()
        && source.text()[..range.start]
            .last()
            .is_some_and(|&byte| byte != b'\n')
    {
        text.insert(0, b'\n');
    }
    Splice::new(range, text)
}

/// Each run of old lines with the run of new lines that replaced it.
pub fn changed_runs(old: &[&[u8]], new: &[&[u8]]) -> Vec<(LineRange, LineRange)> {
    // Only the lengths of the steps are used: the places that a deletion gives for the other side can lag.
    let (mut runs, mut at): (Vec<(LineRange, LineRange)>, _) = (Vec::new(), (0, 0));
    for step in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let end = (at.0 + step.old_range().len(), at.1 + step.new_range().len());
        match runs.last_mut() {
            _ if step.tag() == DiffTag::Equal => {}
            Some(last) if (last.0.end, last.1.end) == at => (last.0.end, last.1.end) = end,
            _ => runs.push((at.0..end.0, at.1..end.1)),
        }
        at = end;
    }

    let mut settled: Vec<(LineRange, LineRange)> = Vec::new();
    let mut runs = runs.into_iter().peekable();
    while let Some(mut run) = runs.next() {
        while run.0.is_empty() != run.1.is_empty() {
            let (lines, block) = if run.0.is_empty() {
                (new, run.1.clone())
            } else {
                (old, run.0.clone())
            };
            let above = run.0.start - settled.last().map_or(0, |last| last.0.end);
            let below = runs.peek().map_or(old.len(), |next| next.0.start) - run.0.end;
            let up = (1..=above)
                .take_while(|step| lines[block.start - step] == lines[block.end - step])
                .count();
            let down = (0..below)
                .take_while(|step| lines[block.start + step] == lines[block.end + step])
                .count();
            // As in git, a block that can slide up against another change joins it.
            if let Some(last) = settled.pop_if(|_| up == above) {
                run = (last.0.start..run.0.end - up, last.1.start..run.1.end - up);
            } else if let Some(next) = runs.next_if(|_| down == below) {
                run = (
                    run.0.start + down..next.0.end,
                    run.1.start + down..next.1.end,
                );
            } else {
                let cost = |shift: &usize| {
                    split_cost(lines, block.start - up + shift)
                        + split_cost(lines, block.end - up + shift)
                };
                let shift = (0..=up + down)
                    .rev()
                    .take(200)
                    .min_by_key(cost)
                    .unwrap_or(up);
                let moved = |lines: &LineRange| lines.start + shift - up..lines.end + shift - up;
                run = (moved(&run.0), moved(&run.1));
                break;
            }
        }
        settled.push(run);
    }
    settled
}

/// How badly a boundary just above this line would cut through a statement or item.
fn split_cost(lines: &[&[u8]], at: usize) -> usize {
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let Some(next) = lines[at..].iter().take(20).find(|line| !is_blank(line)) else {
        return 0;
    };
    let previous = at
        .checked_sub(1)
        .map_or(&b""[..], |line| lines[line].trim_ascii());
    let indent = next.len() - next.trim_ascii_start().len();
    let closes = [&b"}"[..], b")", b"]", b"else", b"elif", b"except"]
        .iter()
        .any(|word| next.trim_ascii().starts_with(word));
    let leads = [&b"@"[..], b"#", b"//"]
        .iter()
        .any(|mark| previous.starts_with(mark));
    4 * indent
        + 20 * usize::from(closes)
        + 12 * usize::from(leads)
        + usize::from(!previous.is_empty())
        + usize::from(is_blank(lines[at]))
}
