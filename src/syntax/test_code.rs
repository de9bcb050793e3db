//! The test functions of a file, and the test code that a production file holds.

use std::collections::{BTreeSet, HashSet};

use super::lines::LineRange;
use super::node::Node;
use super::role::NodeRole;
use super::source::Source;

#[derive(Clone, Debug)]
pub struct TestFunction {
    /// The classes or in-line modules that hold it, then its own name.
    pub path: Vec<String>,
    /// Its lines, from its first attribute on.
    pub lines: LineRange,
}

impl Source {
    pub fn test_functions(&self) -> Vec<TestFunction> {
        self.test_nodes()
            .map(|node| self.test_function_of(node))
            .collect()
    }

    /// Returns the node of one of this file's test functions.
    pub fn test_node(&self, test: &TestFunction) -> Option<Node<'_>> {
        let mut nodes = self.nodes_on(&test.lines);
        nodes.find(|node| node.is(NodeRole::Function) && self.qualified_path(*node) == test.path)
    }

    pub(super) fn test_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes_with(NodeRole::Function)
            .filter(|function| self.dialect.is_test(*function))
    }

    pub(super) fn test_function_of(&self, node: Node) -> TestFunction {
        TestFunction {
            path: self.qualified_path(node),
            lines: self.lines.lines_of(&node.attributed_range()),
        }
    }

    /// Says for each line of a production file whether it is test code.
    pub fn test_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.lines.count()];
        for lines in self.dialect.test_lines(self) {
            for is_test in mask.iter_mut().take(lines.end).skip(lines.start) {
                *is_test = true;
            }
        }
        mask
    }

    /// Returns the test mask with the docstrings too, where their examples are run. A revert must
    /// leave those alone. The docstring of a definition that the other version lacks comes and goes
    /// with that definition, so it is left out.
    pub fn test_mask_against(&self, other: &Self) -> Vec<bool> {
        let mut mask = self.test_mask();
        if !self.rules.runs_docstrings && !other.rules.runs_docstrings {
            return mask;
        }
        let definitions = other.nodes_with(NodeRole::Definition);
        let known: HashSet<_> = definitions.map(|node| other.qualified_path(node)).collect();
        for docstring in self.nodes_with(NodeRole::Docstring) {
            let opens_its_line = self
                .lines
                .before(docstring.range().start)
                .trim_ascii()
                .is_empty();
            let mut holders = docstring.ancestors();
            let holder = holders.find(|holder| holder.is(NodeRole::Definition));
            if opens_its_line
                && holder.is_none_or(|node| known.contains(&self.qualified_path(node)))
            {
                mask[docstring.lines()].fill(true);
            }
        }
        mask
    }

    /// Returns the test code of a production file, less its documentation and the examples in that.
    pub fn test_text(&self) -> Vec<u8> {
        let doc_openers = &self.conventions().doc_comment_openers;
        let mut test_text = Vec::new();
        for (line, is_test) in self.test_mask().into_iter().enumerate() {
            let text = self.lines.line(line);
            if is_test && !doc_openers.has_prefix_of(text.trim_ascii_start()) {
                test_text.extend_from_slice(text);
            }
        }
        test_text
    }

    /// Returns each example in the documentation that is run as a test, with its lines trimmed.
    pub fn doctest_texts(&self) -> BTreeSet<Vec<u8>> {
        let mut texts = BTreeSet::new();
        for lines in self.dialect.doctests(self) {
            let mut text = Vec::new();
            for line in lines {
                text.extend_from_slice(self.lines.line(line).trim_ascii());
            }
            texts.insert(text);
        }
        texts
    }
}
