//! One node of a syntax tree, and the ways from it to its relatives.

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;

use super::lines::LineRange;
use super::role::NodeRole;
use super::tree::{StoredNode, SyntaxTree};

/// A place in a tree. Its methods pass over comments, unless they say otherwise.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub tree: &'a SyntaxTree,
    /// Its place in a walk from the root, which tells it from the other nodes of its tree.
    pub index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

/// What a node is.
impl<'a> Node<'a> {
    pub(super) fn new(tree: &'a SyntaxTree, index: usize) -> Self {
        Self { tree, index }
    }

    fn stored(self) -> &'a StoredNode {
        &self.tree.nodes[self.index]
    }

    /// Returns the grammar's name for this kind of node.
    pub fn kind(self) -> &'static str {
        match self.tree.grammar {
            Some(grammar) => grammar.kind(self.stored().kind),
            None => "",
        }
    }

    /// Returns the field of its parent that this node fills, or "".
    pub fn field(self) -> &'static str {
        match self.tree.grammar {
            Some(grammar) => grammar.field(self.stored().field),
            None => "",
        }
    }

    pub fn is(self, role: NodeRole) -> bool {
        self.stored().roles.contains(role)
    }

    /// Whether the grammar has a rule for it. Keywords and punctuation have none.
    pub fn is_named(self) -> bool {
        self.stored().is_named
    }

    pub fn is_root(self) -> bool {
        self.index == 0
    }

    pub fn is_leaf(self) -> bool {
        self.descendants_end() == self.index + 1
    }

    /// Whether it is a leaf that is neither a comment nor a piece of one.
    pub(super) fn is_token(self) -> bool {
        /// How far above one of its pieces a comment can be, the piece included.
        const COMMENT_DEPTH: usize = 3;

        let mut nearest = self.upwards().take(COMMENT_DEPTH);
        self.is_leaf() && !self.is_root() && !nearest.any(|node| node.is(NodeRole::Comment))
    }

    /// Whether it is a statement, item, field or arm.
    pub fn is_statement(self) -> bool {
        self.is_named()
            && !self.is(NodeRole::Comment)
            && self
                .parent()
                .is_some_and(|parent| parent.is(NodeRole::List))
    }

    pub fn is_last_statement(self) -> bool {
        !self
            .later()
            .any(|node| node.is_named() && !node.is(NodeRole::Comment))
    }
}

/// Where a node is in the text.
impl<'a> Node<'a> {
    pub fn range(self) -> Range<usize> {
        self.stored().start_byte as usize..self.stored().end_byte as usize
    }

    /// Returns its range, less the comments that trail it.
    pub fn code_range(self) -> Range<usize> {
        let mut last = self;
        while let Some(child) = last.children().last() {
            last = child;
        }
        if last.is_leaf() {
            self.range().start..last.range().end
        } else {
            self.range()
        }
    }

    /// Returns the range of its code, from its first attribute on.
    pub fn attributed_range(self) -> Range<usize> {
        let first = self.attributes().last().unwrap_or(self);
        first.range().start..self.code_range().end
    }

    pub fn lines(self) -> LineRange {
        self.tree.lines.lines_of(&self.range())
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.tree.text()[self.range()]
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

/// The nodes around a node.
impl Node<'_> {
    fn at(self, index: usize) -> Self {
        Self::new(self.tree, index)
    }

    pub fn parent(self) -> Option<Self> {
        if self.is_root() {
            return None;
        }
        Some(self.at(self.stored().parent as usize))
    }

    /// Returns the kind of its parent, or "" for the root.
    pub fn parent_kind(self) -> &'static str {
        self.parent().map_or("", Self::kind)
    }

    /// Returns this node, then each that holds it.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent())
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.upwards().skip(1)
    }

    /// Returns the innermost function whose body holds this node.
    pub fn function(self) -> Option<Self> {
        self.upwards()
            .filter(|node| node.field() == "body")
            .filter_map(Self::parent)
            .find(|node| node.is(NodeRole::Function))
    }

    /// Returns the outermost function whose body holds this node.
    pub fn outermost_function(self) -> Option<Self> {
        successors(self.function(), |function| function.function()).last()
    }

    /// Returns the outermost function that is this node, or holds it in its body or its signature.
    pub fn outermost_function_around(self) -> Option<Self> {
        self.upwards()
            .filter(|node| node.is(NodeRole::Function))
            .last()
    }

    fn next_sibling(self) -> Option<Self> {
        let next = self.descendants_end();
        if next < self.parent()?.descendants_end() {
            Some(self.at(next))
        } else {
            None
        }
    }

    fn previous_sibling(self) -> Option<Self> {
        let previous = self.stored().previous_sibling?;
        Some(self.at(previous.get() as usize))
    }

    /// Returns the siblings that follow, comments too.
    pub fn later(self) -> impl Iterator<Item = Self> {
        successors(self.next_sibling(), |node| node.next_sibling())
    }

    /// Returns the siblings that come before, nearest first, comments too.
    pub fn earlier(self) -> impl Iterator<Item = Self> {
        successors(self.previous_sibling(), |node| node.previous_sibling())
    }

    pub fn next(self) -> Option<Self> {
        self.later().find(|node| !node.is(NodeRole::Comment))
    }

    pub fn previous(self) -> Option<Self> {
        self.earlier().find(|node| !node.is(NodeRole::Comment))
    }

    /// Returns the attributes or decorators just before this node, nearest first.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        self.earlier()
            .filter(|node| !node.is(NodeRole::Comment))
            .take_while(|node| node.is(NodeRole::Attribute) && !node.is(NodeRole::Preamble))
    }
}

/// The nodes inside a node.
impl<'a> Node<'a> {
    fn descendants_end(self) -> usize {
        self.stored().descendants_end as usize
    }

    /// Whether `other` is this node or lies in it.
    pub fn holds(self, other: Self) -> bool {
        (self.index..self.descendants_end()).contains(&other.index)
    }

    /// Returns this node and all in it, outer ones first, comments too.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.descendants_end()).map(move |index| self.at(index))
    }

    pub fn children_and_comments(self) -> impl Iterator<Item = Self> {
        let first = if self.is_leaf() {
            None
        } else {
            Some(self.at(self.index + 1))
        };
        successors(first, |child| child.next_sibling())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.children_and_comments()
            .filter(|child| !child.is(NodeRole::Comment))
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    /// Returns its named child, if it has exactly one.
    pub fn only_child(self) -> Option<Self> {
        let mut children = self.named_children();
        let first = children.next()?;
        if children.next().is_some() {
            return None;
        }
        Some(first)
    }

    /// Returns the first child that fills this field.
    pub fn child(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    /// Returns the text of the first child that fills this field, or "".
    pub fn child_text(self, field: &str) -> Cow<'a, str> {
        self.child(field).map(Self::text).unwrap_or_default()
    }

    pub fn has_child(self, kind: &str) -> bool {
        self.children().any(|child| child.kind() == kind)
    }
}
