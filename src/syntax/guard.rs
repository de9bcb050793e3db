//! Guards: statements that decide whether other code runs.

use std::ops::Range;

use super::node::Node;
use super::shape::hash;
use super::{LineRange, Source, Splice};

/// What the rules for guards need to know of a guard's kind, in any language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardForm {
    Return,
    Match,
    /// It is one arm of a `Match`.
    Arm,
    Other,
}

#[derive(Clone, Debug)]
pub struct Guard {
    pub form: GuardForm,
    pub lines: LineRange,
    pub bytes: Range<usize>,
    /// Guards that play one part share a kind: `if` and `elif` do.
    pub kind: &'static str,
    /// A hash of each word before its body, or of all its words if it has none.
    pub head: Vec<u64>,
    /// A hash of the words of its first body, if it has one.
    pub body: Option<u64>,
    /// What the plain method does to it, if that counts it as a guard.
    pub removal: Option<Splice>,
    /// Ways to disarm it, nearest first. None where that could not change behaviour.
    pub edits: Vec<Splice>,
}

impl Guard {
    pub fn new(
        node: Node,
        kind: &'static str,
        form: GuardForm,
        removal: Option<Splice>,
        edits: Vec<Splice>,
    ) -> Self {
        let bytes = node.code_range();
        let body = node
            .children()
            .find(|child| matches!(child.field(), "body" | "consequence") || child.kind() == "=>");
        let head = node
            .source
            .words_in(bytes.start..body.map_or(bytes.end, |body| body.range().start));
        let value = body.map(|body| {
            if body.kind() == "=>" {
                body.next().unwrap_or(body)
            } else {
                body
            }
        });
        let body = value.map(|body| hash(node.source.words_in(body.range())));
        Self {
            lines: node.source.lines.lines_of(&bytes),
            bytes,
            kind,
            form,
            head,
            body,
            removal,
            edits,
        }
    }
}

impl Source {
    /// The guards that start on these lines, outer ones first.
    pub fn guards(&self, lines: &LineRange) -> Vec<Guard> {
        let dialect = self.dialect;
        self.nodes_in(self.lines.bytes_of(lines))
            .filter_map(|node| dialect.guard(node))
            .collect()
    }
}
