//! Finds the nodes of a tree by their bytes or lines.

use std::ops::Range;

use super::lines::LineRange;
use super::node::Node;
use super::role::NodeRole;
use super::tree::SyntaxTree;

impl SyntaxTree {
    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// Returns the node with this [index](Node::index).
    pub fn node(&self, index: usize) -> Node<'_> {
        Node::new(self, index)
    }

    /// Returns the nodes that have this role, outer ones first.
    pub(super) fn nodes_with(&self, role: NodeRole) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants().filter(move |node| node.is(role))
    }

    /// Returns the nodes that start within these bytes, outer ones first. The root is never one.
    pub fn nodes_in(&self, bytes: Range<usize>) -> impl Iterator<Item = Node<'_>> {
        let first_from = |byte| {
            self.nodes
                .partition_point(|node| (node.start_byte as usize) < byte)
                .max(1)
        };
        (first_from(bytes.start)..first_from(bytes.end)).map(|index| Node::new(self, index))
    }

    /// Returns the nodes that start on these lines, outer ones first.
    pub(super) fn nodes_on(&self, lines: &LineRange) -> impl Iterator<Item = Node<'_>> + use<'_> {
        self.nodes_in(self.lines.bytes_of(lines))
    }

    /// Returns the innermost node that holds this byte.
    pub fn node_at(&self, byte: usize) -> Node<'_> {
        let last_started = self
            .nodes
            .partition_point(|node| node.start_byte as usize <= byte)
            .saturating_sub(1);
        Node::new(self, last_started)
            .upwards()
            .find(|node| node.range().end > byte)
            .unwrap_or(self.root())
    }

    /// Returns the first token of this line, or what holds the line if it has none.
    pub fn node_on(&self, line: usize) -> Node<'_> {
        let indent = self
            .lines
            .line(line)
            .iter()
            .position(|byte| !byte.is_ascii_whitespace())
            .unwrap_or(0);
        self.node_at(self.lines.start(line) + indent)
    }

    /// Returns the tokens on these lines, less comments. One that runs into them from above counts.
    pub fn tokens_on(&self, lines: &LineRange) -> impl Iterator<Item = Node<'_>> + use<'_> {
        let bytes = self.lines.bytes_of(lines);
        let first = self.node_at(bytes.start);
        let from_above = if first.range().start < bytes.start && !bytes.is_empty() {
            Some(first)
        } else {
            None
        };
        from_above
            .into_iter()
            .chain(self.nodes_in(bytes))
            .filter(|node| node.is_token())
    }

    /// Returns the tokens that start within these bytes, less comments. A literal is one token.
    pub fn whole_tokens_in(&self, bytes: Range<usize>) -> Vec<Node<'_>> {
        let mut tokens: Vec<Node> = Vec::new();
        for node in self.nodes_in(bytes) {
            let is_in_the_last = tokens.last().is_some_and(|last| last.holds(node));
            if !is_in_the_last && (node.is(NodeRole::Literal) || node.is_token()) {
                tokens.push(node);
            }
        }
        tokens
    }

    /// Returns the text of each token on these lines, in order.
    pub fn spelling(&self, lines: &LineRange) -> Vec<String> {
        self.tokens_on(lines)
            .map(|token| token.text().into_owned())
            .collect()
    }

    /// Returns the lines of the innermost statement or item that this line belongs to.
    pub fn statement_at(&self, line: usize) -> LineRange {
        let mut holders = self.node_on(line).upwards();
        match holders.find(|node| node.is_statement()) {
            Some(statement) => statement.lines(),
            None => line..line + 1,
        }
    }
}
