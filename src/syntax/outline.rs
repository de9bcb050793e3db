//! The statements and tests of a file.

use super::node::{Node, NodeRole};
use super::{LineRange, Source};

#[derive(Clone, Debug)]
pub struct TestFunction {
    /// The classes or in-line modules that hold it, then its own name.
    pub path: Vec<String>,
    /// From its first attribute on.
    pub lines: LineRange,
}

impl Node<'_> {
    /// The names of the containers and functions that hold this node, outermost first, then its own.
    pub fn qualified_path(self) -> Vec<String> {
        let name = |node: Node| match (
            node.child("trait"),
            node.child("name").or(node.child("type")),
        ) {
            (Some(of), Some(name)) => format!("<{} as {}>", bare(name), of.text()),
            (_, name) => name.map(bare).unwrap_or_default(),
        };
        let holders = self
            .ancestors()
            .filter(|node| node.is(NodeRole::Function) || node.is(NodeRole::Container));
        let mut path: Vec<_> = std::iter::once(self).chain(holders).map(name).collect();
        path.reverse();
        path
    }
}

/// A type without its parameters, which come and go while its functions stay the same.
fn bare(name: Node) -> String {
    name.text().split('<').next().unwrap_or_default().to_owned()
}

impl Source {
    /// The first token of this line, or what holds the line if it has none.
    pub fn node_on(&self, line: usize) -> Node<'_> {
        let text = self.lines.line(line);
        let indent = if text.trim_ascii().is_empty() {
            0
        } else {
            text.len() - text.trim_ascii_start().len()
        };
        self.node_at(self.lines.start(line) + indent)
    }

    /// The tokens on these lines, less comments. One that runs into them from above counts.
    pub fn tokens_on(&self, lines: &LineRange) -> impl Iterator<Item = Node<'_>> + use<'_> {
        let bytes = self.lines.bytes_of(lines);
        let spanning = Some(self.node_at(bytes.start))
            .filter(|node| node.range().start < bytes.start && !bytes.is_empty());
        (spanning.into_iter().chain(self.nodes_in(bytes))).filter(|node| {
            node.is_leaf()
                && node.index > 0
                && !node
                    .upwards()
                    .take(3)
                    .any(|node| node.is(NodeRole::Comment))
        })
    }

    /// The lines of the innermost statement or item that this line belongs to.
    pub fn statement_at(&self, line: usize) -> LineRange {
        self.node_on(line)
            .upwards()
            .find(|node| node.is_statement())
            .map_or(line..line + 1, Node::lines)
    }

    pub fn test_functions(&self) -> Vec<TestFunction> {
        let dialect = self.dialect;
        (self
            .root()
            .descendants()
            .filter(|node| node.is(NodeRole::Function) && dialect.is_test(*node)))
        .map(|node| TestFunction {
            path: node.qualified_path(),
            lines: self.lines.lines_of(&node.attributed_range()),
        })
        .collect()
    }

    /// For each line of a production file, whether it is test code.
    pub fn test_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.lines.count()];
        for lines in self.dialect.test_lines(self) {
            mask.iter_mut()
                .take(lines.end)
                .skip(lines.start)
                .for_each(|is_test| *is_test = true);
        }
        mask
    }

    /// The test code of a production file, less its documentation examples.
    pub fn test_text(&self) -> Vec<u8> {
        let is_example = |line: &[u8]| {
            [b"///", b"//!"]
                .iter()
                .any(|mark| line.trim_ascii_start().starts_with(*mark))
        };
        let lines = self
            .test_mask()
            .into_iter()
            .enumerate()
            .filter(|(_, is_test)| *is_test)
            .map(|(line, _)| self.lines.line(line));
        lines
            .filter(|line| !is_example(line))
            .flatten()
            .copied()
            .collect()
    }

    /// Each example in the documentation that is run as a test.
    pub fn doctest_texts(&self) -> std::collections::BTreeSet<Vec<u8>> {
        let text = |lines: LineRange| {
            lines
                .flat_map(|line| self.lines.line(line).trim_ascii())
                .copied()
                .collect()
        };
        self.dialect.doctests(self).into_iter().map(text).collect()
    }

    /// The lines among these that do something, and do not only declare.
    pub fn logic_lines(&self, lines: &LineRange) -> Vec<usize> {
        let dialect = self.dialect;
        let is_logic = |line: &usize| {
            let mut words = self.tokens_on(&(*line..line + 1)).filter(|token| {
                token
                    .bytes()
                    .iter()
                    .any(|byte| !b"(){}[],;:".contains(byte))
            });
            !self.has_grammar() || words.any(|token| dialect.is_logic(token))
        };
        lines.clone().filter(is_logic).collect()
    }

    /// Edits that create the file `mark` when this line runs. None if that cannot be told.
    pub fn reach_probe(&self, line: usize, mark: &str) -> Option<Vec<super::Splice>> {
        self.dialect
            .reach_probe(self.node_on(line), mark)
            .filter(|_| self.parsed_cleanly)
    }
}
