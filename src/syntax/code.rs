//! Tells the code on some lines from their comments and layout, and logic from declarations.

use std::ops::Range;

use super::lines::LineRange;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;
use super::splice::Splice;
use super::visit::{Normalization, Visit};

/// A token made only of these does nothing by itself.
const PUNCTUATION: &[u8] = b"(){}[],;:";

impl Source {
    /// Returns a hash of each word that touches these lines. Two versions of some lines cannot have
    /// the same shape unless these are equal.
    pub fn words(
        &self,
        lines: &LineRange,
        normalization: Normalization,
    ) -> impl Iterator<Item = u64> + use<'_> {
        self.shape()
            .words(self.lines.bytes_of(lines), normalization)
    }

    /// Does the same for a range of bytes. An empty one has no words.
    pub fn words_in(
        &self,
        bytes: Range<usize>,
        normalization: Normalization,
    ) -> impl Iterator<Item = u64> + use<'_> {
        let shape = if bytes.is_empty() {
            None
        } else {
            Some(self.shape())
        };
        shape
            .into_iter()
            .flat_map(move |shape| shape.words(bytes.clone(), normalization))
    }

    /// Returns the first normalization after `Format` under which this file and another version of
    /// it are the same.
    pub fn first_equal_under(&self, other: &Self) -> Option<Normalization> {
        if !self.parsed_cleanly || !other.parsed_cleanly {
            return None;
        }
        let [_format, normalizations @ ..] = Normalization::ALL;
        let first = normalizations.into_iter().find(|&normalization| {
            self.shape().fingerprint(normalization) == other.shape().fingerprint(normalization)
        })?;
        if first >= Normalization::Typing && self.dialect.retypes_what_runs(self, other) {
            return None;
        }
        Some(first)
    }

    /// Returns the lines among these that hold code.
    pub fn code_lines(&self, lines: &LineRange) -> Vec<usize> {
        let holds_code = |&line: &usize| {
            let mut words = self.words(&(line..line + 1), Normalization::Format);
            words.next().is_some()
        };
        lines.clone().filter(holds_code).collect()
    }

    /// Returns the lines among these that do something, and do not only declare. Without a grammar,
    /// that is all of them.
    pub fn logic_lines(&self, lines: &LineRange) -> Vec<usize> {
        if !self.has_grammar() {
            return lines.clone().collect();
        }
        let holds_logic = |&line: &usize| {
            self.tokens_on(&(line..line + 1))
                .any(|token| !is_punctuation(token) && self.dialect.is_logic(token))
        };
        lines.clone().filter(holds_logic).collect()
    }

    /// Returns these lines without their comments, docstrings, blank lines and trailing space.
    pub fn uncommented(&self, lines: &LineRange) -> Vec<Vec<u8>> {
        let bytes = self.lines.bytes_of(lines);
        let mut text = self.text()[bytes.clone()].to_vec();

        // A comment that starts above these lines may run into them.
        let from_above = self.node_at(bytes.start).upwards();
        for node in from_above.chain(self.nodes_on(lines)) {
            if !self.is_prose(node) {
                continue;
            }
            for at in node.range().start.max(bytes.start)..node.range().end.min(bytes.end) {
                if self.text()[at] != b'\n' {
                    text[at - bytes.start] = b' ';
                }
            }
        }

        text.split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .filter(|line| !line.is_empty())
            .map(<[u8]>::to_vec)
            .collect()
    }

    /// Whether this is a comment, or a statement that does nothing, such as a docstring.
    fn is_prose(&self, node: Node) -> bool {
        node.is(NodeRole::Comment)
            || (node.is_statement() && matches!(self.dialect.visit(node), Visit::Nothing))
    }

    /// Returns those of these lines that hold logic or, failing that, code or, failing that, all.
    pub fn lines_to_probe(&self, lines: &LineRange) -> Vec<usize> {
        let logic = self.logic_lines(lines);
        if !logic.is_empty() {
            return logic;
        }
        let code = self.code_lines(lines);
        if !code.is_empty() {
            return code;
        }
        lines.clone().collect()
    }

    /// Returns edits that create the file `mark` when this line runs, or `None` if it can take none.
    pub fn reach_probe(&self, line: usize, mark: &str) -> Option<Vec<Splice>> {
        if !self.parsed_cleanly {
            return None;
        }
        self.dialect.reach_probe(self.node_on(line), mark)
    }
}

fn is_punctuation(token: Node) -> bool {
    token.bytes().iter().all(|byte| PUNCTUATION.contains(byte))
}
