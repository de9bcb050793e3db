//! One node of a syntax tree, and the roles that queries give it.

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;

use super::source::Stored;
use super::{LineRange, Source};

/// The captures of `grammars/<language>/roles.scm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeRole {
    Comment,
    /// Has the fields `name` and `body`.
    Function,
    /// Gives its name to the functions in it: a class, module, trait or `impl`.
    Container,
    /// A decorator or attribute.
    Attribute,
    /// An attribute that nothing reads at run time.
    Annotation,
    /// An attribute that makes a function a test.
    Test,
    /// Its named children are statements, items, fields or arms.
    List,
    Import,
    /// Decides whether other code runs.
    Guard,
}

impl NodeRole {
    pub fn named(capture: &str) -> Option<Self> {
        Some(match capture {
            "comment" => Self::Comment,
            "function" => Self::Function,
            "container" => Self::Container,
            "attribute" => Self::Attribute,
            "annotation" => Self::Annotation,
            "test" => Self::Test,
            "list" => Self::List,
            "import" => Self::Import,
            "guard" => Self::Guard,
            _ => return None,
        })
    }

    pub fn bit(self) -> u16 {
        1 << self as u16
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub source: &'a Source,
    pub index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    pub fn new(source: &'a Source, index: usize) -> Self {
        Self { source, index }
    }

    fn stored(self) -> &'a Stored {
        &self.source.nodes[self.index]
    }

    fn at(self, index: u32) -> Self {
        Self::new(self.source, index as usize)
    }

    pub fn kind(self) -> &'static str {
        self.source
            .grammar
            .map_or("", |grammar| grammar.kind(self.stored().kind))
    }

    /// The field of its parent that this node fills, or "".
    pub fn field(self) -> &'static str {
        self.source
            .grammar
            .map_or("", |grammar| grammar.field(self.stored().field))
    }

    pub fn is(self, role: NodeRole) -> bool {
        self.stored().roles & role.bit() != 0
    }

    pub fn is_named(self) -> bool {
        self.stored().named
    }

    pub fn is_leaf(self) -> bool {
        self.stored().after as usize == self.index + 1
    }

    pub fn is_statement(self) -> bool {
        self.is_named()
            && !self.is(NodeRole::Comment)
            && self
                .parent()
                .is_some_and(|parent| parent.is(NodeRole::List))
    }

    pub fn range(self) -> Range<usize> {
        self.stored().start as usize..self.stored().end as usize
    }

    /// Its bytes, less the comments that trail it.
    pub fn code_range(self) -> Range<usize> {
        let last = successors(Some(self), |node| node.children().last())
            .last()
            .unwrap_or(self);
        self.range().start..if last.is_leaf() {
            last.range().end
        } else {
            self.range().end
        }
    }

    pub fn lines(self) -> LineRange {
        self.source.lines.lines_of(&self.range())
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.source.text()[self.range()]
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    pub fn holds(self, other: Self) -> bool {
        (self.index..self.stored().after as usize).contains(&other.index)
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.stored().parent))
    }

    pub fn parent_kind(self) -> &'static str {
        self.parent().map_or("", Self::kind)
    }

    /// This node, then each that holds it.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent())
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.upwards().skip(1)
    }

    /// This node and all in it, outer ones first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index as u32..self.stored().after).map(move |index| self.at(index))
    }

    /// The siblings that follow, comments too.
    pub fn later(self) -> impl Iterator<Item = Self> {
        let end = self.parent().map_or(0, |parent| parent.stored().after);
        successors(Some(self), move |node| {
            (node.stored().after < end).then(|| node.at(node.stored().after))
        })
        .skip(1)
    }

    /// The siblings that come before, nearest first, comments too.
    pub fn earlier(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| {
            node.stored().previous.map(|index| node.at(index.get()))
        })
        .skip(1)
    }

    pub fn next(self) -> Option<Self> {
        self.later().find(|node| !node.is(NodeRole::Comment))
    }

    pub fn previous(self) -> Option<Self> {
        self.earlier().find(|node| !node.is(NodeRole::Comment))
    }

    pub fn children_and_comments(self) -> impl Iterator<Item = Self> {
        let first = (!self.is_leaf()).then(|| self.at(self.index as u32 + 1));
        first
            .into_iter()
            .flat_map(|first| std::iter::once(first).chain(first.later()))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.children_and_comments()
            .filter(|child| !child.is(NodeRole::Comment))
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    pub fn only_child(self) -> Option<Self> {
        let mut children = self.named_children();
        children.next().filter(|_| children.next().is_none())
    }

    pub fn child(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    pub fn child_text(self, field: &str) -> Cow<'a, str> {
        self.child(field).map(Self::text).unwrap_or_default()
    }

    pub fn has_child(self, kind: &str) -> bool {
        self.children().any(|child| child.kind() == kind)
    }

    pub fn is_last_statement(self) -> bool {
        !self
            .later()
            .any(|node| node.is_named() && !node.is(NodeRole::Comment))
    }

    /// The attributes or decorators just before this node, nearest first.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        (self.earlier().filter(|node| !node.is(NodeRole::Comment)))
            .take_while(|node| node.is(NodeRole::Attribute) && !node.bytes().starts_with(b"#!"))
    }

    /// Its bytes, from its first attribute on.
    pub fn attributed_range(self) -> Range<usize> {
        self.attributes().last().unwrap_or(self).range().start..self.code_range().end
    }

    /// The function whose body holds this node.
    pub fn function(self) -> Option<Self> {
        self.upwards()
            .filter(|node| node.field() == "body")
            .filter_map(Self::parent)
            .find(|node| node.is(NodeRole::Function))
    }
}
