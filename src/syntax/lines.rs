//! Text cut into lines as git cuts it: at each `\n`, and nowhere else.

use std::ops::Range;

/// Line numbers from 0, the end excluded.
pub type LineRange = Range<usize>;

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}

#[derive(Debug, Default)]
pub struct Lines {
    text: Vec<u8>,
    /// Where each line ends, its newline included.
    ends: Vec<usize>,
}

impl Lines {
    pub fn new(text: Vec<u8>) -> Self {
        let lengths = bstr::ByteSlice::lines_with_terminator(&text[..]).map(<[u8]>::len);
        let ends = lengths
            .scan(0, |end, length| {
                Some(*end + length).inspect(|next| *end = *next)
            })
            .collect();
        Self { text, ends }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Where a line starts; past the last line, the end of the text.
    pub fn start(&self, line: usize) -> usize {
        line.checked_sub(1).map_or(0, |previous| {
            self.ends.get(previous).copied().unwrap_or(self.text.len())
        })
    }

    pub fn bytes_of(&self, lines: &LineRange) -> Range<usize> {
        self.start(lines.start)..self.start(lines.end)
    }

    pub fn slice(&self, lines: &LineRange) -> &[u8] {
        &self.text[self.bytes_of(lines)]
    }

    pub fn line(&self, line: usize) -> &[u8] {
        self.slice(&(line..line + 1))
    }

    pub fn line_at(&self, byte: usize) -> usize {
        self.ends.partition_point(|&end| end <= byte)
    }

    /// The lines that these bytes touch; at least one.
    pub fn lines_of(&self, bytes: &Range<usize>) -> LineRange {
        self.line_at(bytes.start)..self.line_at(bytes.end.saturating_sub(1).max(bytes.start)) + 1
    }

    /// These lines as users count them, from 1. An empty run is shown as the line after it, or the last.
    pub fn shown(&self, lines: &LineRange) -> std::ops::RangeInclusive<usize> {
        let start = (lines.start + 1).min(self.count()).max(1);
        start..=lines.end.max(start)
    }

    /// What stands on its line before this byte.
    pub fn before(&self, byte: usize) -> &[u8] {
        &self.text[self.start(self.line_at(byte)).min(byte)..byte]
    }
}
