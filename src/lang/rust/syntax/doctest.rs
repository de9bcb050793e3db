//! Finds the examples in doc comments and documents that rustdoc would build.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::lang::rust::lists::NAMES;
use crate::syntax::{LineRange, SyntaxTree};

const SHORTEST_FENCE: usize = 3;

/// A line of a doc comment that may open or close a block of code.
struct FenceLine<'a> {
    number: usize,
    /// These are the backticks or tildes that the line starts with, which may be none.
    fence: &'a [u8],
    /// This is the rest of the line.
    tags: &'a [u8],
}

/// Returns the lines of each example, its fences included.
pub fn doctests(tree: &SyntaxTree) -> Vec<LineRange> {
    examples_among(doc_lines(tree))
}

/// Returns the text of each example in a document, with its lines trimmed.
pub fn examples_in_markdown(text: &[u8]) -> BTreeSet<Vec<u8>> {
    let lines: Vec<&[u8]> = text.lines().map(<[u8]>::trim_ascii).collect();
    let numbered = lines.iter().enumerate();
    let fence_lines = numbered.map(|(number, line)| FenceLine::read(number, line));
    let examples = examples_among(fence_lines.collect()).into_iter();
    examples.map(|example| lines[example].concat()).collect()
}

fn examples_among(lines: Vec<FenceLine>) -> Vec<LineRange> {
    let mut found = Vec::new();
    let mut opening: Option<FenceLine> = None;
    let mut next_number = 0;
    for line in lines {
        // A block that is never closed ends with its comment.
        if line.number != next_number {
            opening = None;
        }
        next_number = line.number + 1;

        match &opening {
            None if line.opens_block() => opening = Some(line),
            Some(first) if line.closes(first) => {
                if first.opens_doctest() {
                    found.push(first.number..line.number + 1);
                }
                opening = None;
            }
            _ => {}
        }
    }
    found
}

fn doc_lines(tree: &SyntaxTree) -> Vec<FenceLine<'_>> {
    let mut lines = Vec::new();
    let nodes = tree.root().descendants();
    for comment in nodes.filter(|node| node.kind() == "doc_comment") {
        for (number, text) in (comment.lines().start..).zip(comment.bytes().lines()) {
            lines.push(FenceLine::read(number, text));
        }
    }
    lines
}

impl<'a> FenceLine<'a> {
    fn read(number: usize, text: &'a [u8]) -> Self {
        // The lines of a block comment may start with stars.
        let text = text.trim_ascii().trim_start_with(|letter| letter == '*');
        let text = text.trim_ascii();
        let length = match text.first() {
            Some(mark @ (b'`' | b'~')) => text.iter().take_while(|byte| *byte == mark).count(),
            _ => 0,
        };
        let (fence, tags) = text.split_at(length);
        Self {
            number,
            fence,
            tags,
        }
    }

    fn opens_block(&self) -> bool {
        self.fence.len() >= SHORTEST_FENCE && !self.tags.contains(&b'`')
    }

    fn closes(&self, opening: &Self) -> bool {
        self.fence.starts_with(opening.fence) && self.tags.is_empty()
    }

    /// Any other tag, such as `text` or `ignore`, keeps rustdoc from building the block.
    fn opens_doctest(&self) -> bool {
        let tags = self.tags.to_str_lossy();
        tags.split([',', ' ', '\t']).all(|tag| {
            tag.is_empty()
                || NAMES.doctest_tags.contains(tag)
                || NAMES.doctest_tag_prefixes.has_prefix_of(tag.as_bytes())
        })
    }
}
