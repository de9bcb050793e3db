//! Reads Python's string literals, and gives one spelling to all the ways to write one.

use bstr::ByteSlice;

use super::lists::NAMES;
use crate::syntax::Node;

/// Whether this statement is only a string with no fields, wherever it stands.
pub fn is_docstring(statement: Node) -> bool {
    statement.kind() == "expression_statement"
        && statement.only_child().is_some_and(is_constant_string)
}

fn is_constant_string(node: Node) -> bool {
    matches!(node.kind(), "string" | "concatenated_string")
        && !node
            .descendants()
            .any(|part| part.kind() == "interpolation")
}

/// Returns a text that is the same however this string is quoted, prefixed and split. It reads as
/// the inside of an f-string that is not raw.
pub fn canonical_text(literal: Node) -> Vec<u8> {
    let mut text = Vec::new();
    if literal.kind() == "string" {
        push_string(&mut text, literal);
    } else {
        for string in literal.named_children() {
            push_string(&mut text, string);
        }
    }
    text
}

/// The prefix and the quotes that open a string, in lower case: `rb"""`.
struct StringOpening(Vec<u8>);

impl StringOpening {
    fn is_raw(&self) -> bool {
        self.0.contains(&b'r')
    }

    fn allows_fields(&self) -> bool {
        self.0.contains(&b'f') || self.0.contains(&b't')
    }

    /// Returns the letters that give the value another type than `str`.
    fn type_letters(&self) -> impl Iterator<Item = &u8> {
        self.0.iter().filter(|letter| b"bt".contains(letter))
    }

    fn quote_length(&self) -> usize {
        self.0
            .iter()
            .filter(|byte| !byte.is_ascii_alphabetic())
            .count()
    }
}

fn push_string(text: &mut Vec<u8>, string: Node) {
    let start = string.children().next();
    let opening = StringOpening(
        start
            .map(Node::bytes)
            .unwrap_or_default()
            .to_ascii_lowercase(),
    );
    if text.is_empty() {
        text.extend(opening.type_letters());
        text.push(b'"');
    }

    let source = string.tree.text();
    let mut offset = start.map_or(0, |start| start.range().end);
    for field in string
        .children()
        .filter(|part| part.kind() == "interpolation")
    {
        push_characters(text, &source[offset..field.range().start], &opening);
        push_field(text, field);
        offset = field.range().end;
    }
    // A string in a file with syntax errors may lack its closing quote.
    let end = string
        .range()
        .end
        .saturating_sub(opening.quote_length())
        .max(offset);
    push_characters(text, &source[offset..end], &opening);

    // An escape at the end of one part must not run into the digits that start the next.
    if may_end_in_octal_escape(text) {
        text.push(0);
    }
}

fn may_end_in_octal_escape(text: &[u8]) -> bool {
    let has_late_backslash = text.iter().rev().take(3).any(|&byte| byte == b'\\');
    has_late_backslash && text.last().is_some_and(u8::is_ascii_digit)
}

fn push_characters(text: &mut Vec<u8>, written: &[u8], opening: &StringOpening) {
    let mut bytes = written.replace("\r\n", "\n").into_iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' | b'}' if !opening.allows_fields() => text.extend([byte, byte]),
            b'\\' if opening.is_raw() => text.extend(br"\\"),
            b'\\' => match bytes.next() {
                Some(quote @ (b'"' | b'\'')) => text.push(quote),
                // The string goes on on the next line.
                Some(b'\n') => {}
                Some(escaped) => text.extend([byte, escaped]),
                None => text.push(byte),
            },
            _ => text.push(byte),
        }
    }
}

/// Adds a field of an f-string, without its spaces unless they matter.
fn push_field(text: &mut Vec<u8>, field: Node) {
    let spaces_matter = field
        .descendants()
        .any(|part| NAMES.spaces_matter_in_field.contains(part.kind()));
    if spaces_matter {
        text.extend(field.bytes());
        return;
    }
    let tokens: Vec<&[u8]> = field
        .descendants()
        .filter(|part| part.is_leaf())
        .map(Node::bytes)
        .collect();
    text.extend(tokens.join(&0));
}
