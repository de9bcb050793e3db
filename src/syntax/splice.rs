//! Edits to a text, given as ranges of bytes.

use std::ops::Range;

use super::node::Node;

/// New text for a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<Vec<u8>>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    /// Takes a node away with its attributes, and its lines too if it has them to itself.
    pub fn removing(node: Node) -> Self {
        let lines = &node.tree.lines;
        let own_bytes = node.attributed_range();
        let own_lines = lines.lines_of(&own_bytes);
        let stands_alone = lines.slice(&own_lines).trim_ascii().len() == own_bytes.len();
        if stands_alone {
            Self::new(lines.bytes_of(&own_lines), "")
        } else {
            Self::new(own_bytes, "")
        }
    }

    /// Returns `text` with these splices made. They must not overlap. Two at one place keep their
    /// order, and a replacement that is given twice is made once.
    pub fn apply<'a>(text: &[u8], splices: impl IntoIterator<Item = &'a Self>) -> Vec<u8> {
        let mut splices: Vec<_> = splices.into_iter().collect();
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        splices.dedup_by(|one, other| one == other && !one.range.is_empty());

        let mut result = Vec::with_capacity(text.len());
        let mut done = 0;
        for splice in splices {
            result.extend_from_slice(&text[done..splice.range.start.max(done)]);
            result.extend_from_slice(&splice.text);
            done = done.max(splice.range.end);
        }
        result.extend_from_slice(&text[done..]);
        result
    }
}
