//! The diff of two lists of lines, from which both hunks and patches are made.
//!
//! Lines that are only added or only removed can often slide: where a block ends as the text above
//! it does, it may as well start higher. Such a block joins a change that it can reach, as in git.
//! Otherwise it goes where it is least likely to cut through a statement.
//!
//! `imara-diff` slides blocks too, but it cuts one edited file in about fifteen differently. A
//! change of diff would move rows, and so verdicts.

use std::collections::VecDeque;

use similar::{Algorithm, DiffTag};

use crate::lang::line_starts::{CONTINUATIONS, LEAD_INS};
use crate::syntax::LineRange;

/// A block is tried in at most this many places, the lowest first.
const MAX_PLACES: usize = 200;
/// The next line that is not blank is looked for among this many.
const MAX_LOOKAHEAD: usize = 20;

/// A run of old lines, and the run of new lines that replaced it. One of them may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedRun {
    pub old: LineRange,
    pub new: LineRange,
}

impl ChangedRun {
    fn slid_up(&self, by: usize) -> Self {
        Self {
            old: self.old.start - by..self.old.end - by,
            new: self.new.start - by..self.new.end - by,
        }
    }

    fn slid_down(&self, by: usize) -> Self {
        Self {
            old: self.old.start + by..self.old.end + by,
            new: self.new.start + by..self.new.end + by,
        }
    }

    /// Returns the run from the start of this one to the end of a later one.
    pub fn through(&self, last: &Self) -> Self {
        Self {
            old: self.old.start..last.old.end,
            new: self.new.start..last.new.end,
        }
    }
}

pub fn changed_runs(old: &[&[u8]], new: &[&[u8]]) -> Vec<ChangedRun> {
    let mut pending = shortest_diff(old, new);
    let mut placed: Vec<ChangedRun> = Vec::new();
    while let Some(run) = pending.pop_front() {
        let Some(block) = SlidingBlock::of(&run, old, new) else {
            placed.push(run);
            continue;
        };
        let room_above = run.old.start - placed.last().map_or(0, |last| last.old.end);
        let room_below = pending.front().map_or(old.len(), |next| next.old.start) - run.old.end;
        let up = block.reach_up(room_above);
        let down = block.reach_down(room_below);

        // A run that was joined with another may slide further, so it is looked at again.
        if up == room_above
            && let Some(last) = placed.pop()
        {
            pending.push_front(last.through(&run.slid_up(up)));
        } else if down == room_below
            && let Some(next) = pending.pop_front()
        {
            pending.push_front(run.slid_down(down).through(&next));
        } else {
            placed.push(run.slid_down(down).slid_up(block.best_rise(up, down)));
        }
    }
    placed
}

fn shortest_diff(old: &[&[u8]], new: &[&[u8]]) -> VecDeque<ChangedRun> {
    let mut runs: VecDeque<ChangedRun> = VecDeque::new();
    let (mut old_line, mut new_line) = (0, 0);
    for step in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        // Only the lengths are used: the place that a deletion gives for the other side can lag.
        let run = ChangedRun {
            old: old_line..old_line + step.old_range().len(),
            new: new_line..new_line + step.new_range().len(),
        };
        (old_line, new_line) = (run.old.end, run.new.end);
        if step.tag() == DiffTag::Equal {
            continue;
        }
        match runs.back_mut() {
            Some(last) if last.old.end == run.old.start && last.new.end == run.new.start => {
                *last = last.through(&run);
            }
            _ => runs.push_back(run),
        }
    }
    runs
}

/// Lines that are only added or only removed, in the version that has them.
struct SlidingBlock<'a> {
    lines: &'a [&'a [u8]],
    start: usize,
    end: usize,
}

impl<'a> SlidingBlock<'a> {
    fn of(run: &ChangedRun, old: &'a [&'a [u8]], new: &'a [&'a [u8]]) -> Option<Self> {
        let (lines, block) = if run.old.is_empty() {
            (new, &run.new)
        } else if run.new.is_empty() {
            (old, &run.old)
        } else {
            return None;
        };
        Some(Self {
            lines,
            start: block.start,
            end: block.end,
        })
    }

    /// Returns how many lines it can slide up, which is at most `room`.
    fn reach_up(&self, room: usize) -> usize {
        (1..=room)
            .take_while(|step| self.lines[self.start - step] == self.lines[self.end - step])
            .count()
    }

    /// Returns how many lines it can slide down, which is at most `room`.
    fn reach_down(&self, room: usize) -> usize {
        (0..room)
            .take_while(|step| self.lines[self.start + step] == self.lines[self.end + step])
            .count()
    }

    /// Returns how far its best place lies above its lowest. Of equal places, the lower wins.
    fn best_rise(&self, up: usize, down: usize) -> usize {
        let cost = |rise: &usize| {
            boundary_cost(self.lines, self.start + down - rise)
                + boundary_cost(self.lines, self.end + down - rise)
        };
        let rises = (0..=up + down).take(MAX_PLACES);
        rises.min_by_key(cost).unwrap_or(0)
    }
}

/// Says how badly a boundary just above this line would cut through a statement or an item.
fn boundary_cost(lines: &[&[u8]], line: usize) -> usize {
    let mut ahead = lines[line..].iter().take(MAX_LOOKAHEAD);
    let Some(next) = ahead.find(|text| !is_blank(text)) else {
        return 0;
    };
    let previous = lines[..line].last().copied().unwrap_or_default();
    let indent = next.len() - next.trim_ascii_start().len();

    let mut cost = 4 * indent;
    if starts_with_any(next, CONTINUATIONS) {
        cost += 20;
    }
    if starts_with_any(previous, LEAD_INS) {
        cost += 12;
    }
    // All else being equal, a boundary lies at the end of a gap of blank lines.
    if !is_blank(previous) {
        cost += 1;
    }
    if is_blank(lines[line]) {
        cost += 1;
    }
    cost
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

fn starts_with_any(line: &[u8], starts: &[&str]) -> bool {
    let text = line.trim_ascii();
    starts
        .iter()
        .any(|start| text.starts_with(start.as_bytes()))
}
