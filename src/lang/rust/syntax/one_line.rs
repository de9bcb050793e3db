//! Writes a piece of Rust on one line, with the same meaning.

use std::ops::Range;

use bstr::ByteSlice;

use crate::syntax::{NodeRole, SyntaxTree};

/// Returns these bytes without comments or line breaks, or `None` if they hold a raw string of
/// several lines.
pub fn one_line(tree: &SyntaxTree, range: Range<usize>) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let mut done = range.start;
    for node in tree.nodes_in(range.clone()) {
        if node.range().start < done {
            continue;
        }
        // Only comments and literals need care. All that lies between them is squeezed alike.
        let literal = match node.kind() {
            _ if node.is(NodeRole::Comment) => None,
            "string_literal" => Some(without_continuations(node.bytes()).replace("\n", "\\n")),
            "raw_string_literal" if node.bytes().contains(&b'\n') => return None,
            "raw_string_literal" | "char_literal" => Some(node.bytes().to_vec()),
            _ => continue,
        };
        push_squeezed(&mut line, &tree.text()[done..node.range().start]);
        match literal {
            Some(literal) => line.extend(literal),
            None => push_squeezed(&mut line, b" "),
        }
        done = node.range().end.min(range.end);
    }
    push_squeezed(&mut line, &tree.text()[done..range.end]);
    Some(line)
}

/// Adds code with each run of white space made into one space.
fn push_squeezed(line: &mut Vec<u8>, code: &[u8]) {
    for &byte in code {
        if !byte.is_ascii_whitespace() {
            line.push(byte);
        } else if !line.is_empty() && !line.ends_with(b" ") {
            line.push(b' ');
        }
    }
}

/// In a string literal, a backslash at the end of a line swallows the line break and the
/// indentation. Returns the literal without those, and with `\n` for each line break that is left.
pub fn without_continuations(literal: &[u8]) -> Vec<u8> {
    let literal = literal.replace("\r\n", "\n");
    let mut kept = Vec::new();
    let mut rest = literal.as_slice();
    loop {
        match rest {
            [] => return kept,
            [b'\\', b'\n', after @ ..] => rest = after.trim_ascii_start(),
            [b'\\', escaped, after @ ..] => {
                kept.extend([b'\\', *escaped]);
                rest = after;
            }
            [byte, after @ ..] => {
                kept.push(*byte);
                rest = after;
            }
        }
    }
}
