//! Finds guards, which are the statements that decide whether other code runs.

use std::ops::Range;

use super::guard_description::{GuardDescription, GuardForm};
use super::lines::LineRange;
use super::node::Node;
use super::shape::hash;
use super::source::Source;
use super::splice::Splice;
use super::visit::Normalization;

/// A [`GuardDescription`], with the guard's place and the hashes that find it in another version.
#[derive(Clone, Debug)]
pub struct Guard {
    pub form: GuardForm,
    pub lines: LineRange,
    pub bytes: Range<usize>,
    /// Guards that play one part share a kind.
    pub kind: &'static str,
    /// A hash of each word before its body, or of all its words if it has none.
    pub head: Vec<u64>,
    /// A hash of the words of its first body, if it has one.
    pub body: Option<u64>,
    /// The edit that takes all of it away, if `--classic` counts it as a guard.
    pub removal: Option<Splice>,
    /// The ways to disarm it, nearest first. There are none where that could not change behaviour.
    pub edits: Vec<Splice>,
}

/// The first piece of code that a guard decides about.
struct GuardedCode<'a> {
    /// The byte where the guard's head ends.
    head_end: usize,
    body: Node<'a>,
}

impl Source {
    /// Returns the guards that start on these lines, outer ones first.
    pub fn guards(&self, lines: &LineRange) -> Vec<Guard> {
        self.nodes_on(lines)
            .filter_map(|node| self.guard_of(node))
            .collect()
    }

    fn guard_of(&self, node: Node) -> Option<Guard> {
        let GuardDescription {
            kind,
            form,
            removal,
            edits,
        } = self.dialect.guard(node)?;
        let bytes = node.code_range();
        let guarded = guarded_code(node);
        let head_end = guarded.as_ref().map_or(bytes.end, |code| code.head_end);
        Some(Guard {
            form,
            lines: self.lines.lines_of(&bytes),
            kind,
            head: self.words_of(bytes.start..head_end),
            body: guarded.map(|code| hash(self.words_of(code.body.range()))),
            bytes,
            removal,
            edits,
        })
    }

    fn words_of(&self, bytes: Range<usize>) -> Vec<u64> {
        self.words_in(bytes, Normalization::Annotation).collect()
    }
}

fn guarded_code(guard: Node<'_>) -> Option<GuardedCode<'_>> {
    let conventions = guard.tree.conventions();
    for child in guard.children() {
        let body = if conventions.guard_arrows.contains(child.kind()) {
            child.next().unwrap_or(child)
        } else if conventions.guarded_fields.contains(child.field()) {
            child
        } else {
            continue;
        };
        return Some(GuardedCode {
            head_end: child.range().start,
            body,
        });
    }
    None
}
