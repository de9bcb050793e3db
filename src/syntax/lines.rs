//! Text cut into lines as git cuts it: at each `\n`, and nowhere else.

use std::ops::{Range, RangeInclusive};

use bstr::ByteSlice;

/// Line numbers from 0, the end excluded.
pub type LineRange = Range<usize>;

/// Whether two ranges have a line or a byte in common.
pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}

/// A text, and where its lines are.
#[derive(Debug, Default)]
pub struct Lines {
    text: Vec<u8>,
    /// Where each line ends, its newline included.
    ends: Vec<usize>,
}

impl Lines {
    pub fn new(text: Vec<u8>) -> Self {
        let mut ends = Vec::new();
        let mut end = 0;
        for line in text.lines_with_terminator() {
            end += line.len();
            ends.push(end);
        }
        Self { text, ends }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Returns the byte where a line starts. Past the last line, that is the end of the text.
    pub fn start(&self, line: usize) -> usize {
        if line == 0 {
            return 0;
        }
        self.ends.get(line - 1).copied().unwrap_or(self.text.len())
    }

    pub fn bytes_of(&self, lines: &LineRange) -> Range<usize> {
        self.start(lines.start)..self.start(lines.end)
    }

    pub fn slice(&self, lines: &LineRange) -> &[u8] {
        &self.text[self.bytes_of(lines)]
    }

    /// Returns the text of a line, with its newline.
    pub fn line(&self, line: usize) -> &[u8] {
        self.slice(&(line..line + 1))
    }

    pub fn line_at(&self, byte: usize) -> usize {
        self.ends.partition_point(|&end| end <= byte)
    }

    /// Returns the lines that these bytes touch, which are at least one.
    pub fn lines_of(&self, bytes: &Range<usize>) -> LineRange {
        let last_byte = bytes.end.saturating_sub(1).max(bytes.start);
        self.line_at(bytes.start)..self.line_at(last_byte) + 1
    }

    /// Returns these lines as users count them, from 1. An empty range is shown as the line after
    /// it, or else as the last line.
    pub fn shown(&self, lines: &LineRange) -> RangeInclusive<usize> {
        let start = (lines.start + 1).min(self.count()).max(1);
        start..=lines.end.max(start)
    }

    /// Returns what stands before this byte on its line.
    pub fn before(&self, byte: usize) -> &[u8] {
        let line_start = self.start(self.line_at(byte));
        &self.text[line_start.min(byte)..byte]
    }
}
