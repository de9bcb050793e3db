//! A piece of a test's source, with its literals and variables picked out.

use std::ops::Range;

use super::value::Value;
use crate::syntax::Node;

/// Its lines end in `\n`, and are indented as if the first stood at the margin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub parts: Vec<CodePart>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CodePart {
    Text(String),
    /// The variable's value could be written in its place.
    Variable(String),
    /// The text nearby needs this name, in a way that no value could stand in for.
    Needs(String),
    Slot(Slot),
}

/// A literal that the search may vary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    pub value: Value,
    /// These are written around any value but [`Value::Absent`].
    pub prefix: String,
    pub suffix: String,
    /// Where the value is absent, these are of the kinds that it may have.
    pub samples: Vec<Value>,
    /// Whether it says how many of something to make, so that a large number would only take long.
    pub is_count: bool,
}

impl Slot {
    pub fn of(value: Value) -> Self {
        Self {
            value,
            prefix: String::new(),
            suffix: String::new(),
            samples: Vec::new(),
            is_count: false,
        }
    }
}

impl Code {
    pub fn text(text: impl Into<String>) -> Self {
        Self::from(CodePart::Text(text.into()))
    }

    /// Reads some nodes that follow each other. `file` has the text at their offsets. `special`
    /// gives the parts for a node that is more than text, and is not asked of the nodes inside that.
    pub fn read(
        nodes: &[Node],
        file: &[u8],
        special: &dyn Fn(Node) -> Option<Vec<CodePart>>,
    ) -> Self {
        let (Some(first), Some(last)) = (nodes.first(), nodes.last()) else {
            return Self::default();
        };
        let line = first.tree.lines.line(first.lines().start);
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let margin = format!("\n{}", String::from_utf8_lossy(indent));
        let text = |range: Range<usize>| {
            let text = String::from_utf8_lossy(&file[range]).replace("\r\n", "\n");
            CodePart::Text(text.replace(&margin, "\n"))
        };

        let (mut done, end) = (first.range().start, last.code_range().end);
        let mut parts = Vec::new();
        for node in nodes.iter().flat_map(|node| node.descendants()) {
            if (done..end).contains(&node.range().start)
                && let Some(found) = special(node)
            {
                parts.push(text(done..node.range().start));
                parts.extend(found);
                done = node.range().end;
            }
        }
        parts.push(text(done..end.max(done)));
        parts.retain(|part| *part != CodePart::Text(String::new()));
        Self { parts }
    }

    pub fn joined(pieces: impl IntoIterator<Item = Self>) -> Self {
        let parts = pieces.into_iter().flat_map(|piece| piece.parts);
        Self {
            parts: parts.collect(),
        }
    }

    /// Returns each name that it needs, as often as it does.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            CodePart::Variable(name) | CodePart::Needs(name) => Some(name.as_str()),
            CodePart::Text(_) | CodePart::Slot(_) => None,
        })
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.parts.iter().filter_map(|part| match part {
            CodePart::Slot(slot) => Some(slot),
            _ => None,
        })
    }

    /// Returns its text, with what `write_slot` gives for each slot.
    pub fn written(&self, mut write_slot: impl FnMut(&Slot) -> String) -> String {
        let mut written = String::new();
        for part in &self.parts {
            match part {
                CodePart::Text(text) | CodePart::Variable(text) => written += text,
                CodePart::Needs(_) => {}
                CodePart::Slot(slot) => {
                    let text = write_slot(slot);
                    // An optional argument brings its comma, which the first argument must not have.
                    let needs_no_comma = written.trim_end().ends_with(['(', ',']);
                    written += match text.strip_prefix(", ") {
                        Some(bare) if needs_no_comma => bare,
                        _ => &text,
                    };
                }
            }
        }
        written
    }
}

impl From<CodePart> for Code {
    fn from(part: CodePart) -> Self {
        Self { parts: vec![part] }
    }
}

/// Returns the runs of letters, digits and underscores in some code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
