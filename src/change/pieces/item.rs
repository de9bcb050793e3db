//! The things that are compared: a node in one version of a file, with its attributes.

use std::ops::Range;

use bstr::ByteSlice;

use crate::change::file::ChangedFile;
use crate::ids::FileId;
use crate::syntax::{Mention, Node, NodeRole, Normalization, PieceDialect, Source};

/// What a statement declares is among this many of its first tokens.
const TOKENS_BEFORE_NAME: usize = 4;

/// The old or the new version of a changed file.
pub struct Version<'a> {
    pub file: FileId,
    pub changed_file: &'a ChangedFile,
    pub source: &'a Source,
    pub dialect: &'static dyn PieceDialect,
    test_mask: Vec<bool>,
}

impl<'a> Version<'a> {
    /// Returns the old and the new version, if the file can be cut into pieces.
    pub fn both_of(file: FileId, changed_file: &'a ChangedFile) -> Option<(Self, Self)> {
        let dialect = changed_file.new.dialect.pieces()?;
        if !changed_file.parsed_cleanly() {
            return None;
        }
        let version = |source: &'a Source| Self {
            file,
            changed_file,
            source,
            dialect,
            test_mask: source.test_mask(),
        };
        Some((version(&changed_file.old), version(&changed_file.new)))
    }

    pub fn root(&self) -> Item<'_> {
        self.item(self.source.root())
    }

    pub fn item<'s>(&'s self, node: Node<'s>) -> Item<'s> {
        Item {
            version: self,
            node,
        }
    }

    pub fn is_test_code(&self, node: Node) -> bool {
        self.test_mask.get(node.lines().start) == Some(&true)
    }

    /// Returns the first normalization under which these bytes hold no word.
    pub fn first_hiding(&self, bytes: Range<usize>) -> Option<Normalization> {
        let hides = |&normalization: &Normalization| {
            let mut words = self.source.words_in(bytes.clone(), normalization);
            words.next().is_none()
        };
        Normalization::ALL.into_iter().find(hides)
    }

    /// Returns the space that opens the line of this byte.
    pub fn indent_at(&self, byte: usize) -> &'a [u8] {
        let before = self.source.lines.before(byte);
        &before[..before.len() - before.trim_ascii_start().len()]
    }

    /// Returns these bytes with `to` in place of the indentation `from`, on each line but the first.
    pub fn reindented(&self, bytes: Range<usize>, from: &[u8], to: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for (index, line) in self.source.text()[bytes]
            .lines_with_terminator()
            .enumerate()
        {
            match line.strip_prefix(from) {
                Some(rest) if index > 0 && !matches!(line, b"\n" | b"\r\n") => {
                    text.extend(to);
                    text.extend(rest);
                }
                _ => text.extend(line),
            }
        }
        text
    }
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub version: &'a Version<'a>,
    pub node: Node<'a>,
}

impl<'a> Item<'a> {
    /// Returns another node of the same version.
    pub fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    /// Returns what tells it from the other items on its side of the change.
    pub fn id(self) -> (FileId, usize) {
        (self.version.file, self.node.index)
    }

    pub fn is(self, role: NodeRole) -> bool {
        self.node.is(role)
    }

    pub fn acts(self) -> bool {
        self.version.dialect.acts(self.node)
    }

    /// Returns the function whose body this is, if it is one.
    pub fn function_of_body(self) -> Option<Self> {
        let holder = self
            .node
            .parent()
            .filter(|one| one.is(NodeRole::Function))?;
        (self.node.field() == "body").then(|| self.at(holder))
    }

    pub fn is_body_of_a_stub(self) -> bool {
        self.function_of_body().is_some_and(|one| !one.acts())
    }

    pub fn range(self) -> Range<usize> {
        self.node.attributed_range()
    }

    pub fn indent(self) -> &'a [u8] {
        self.version.indent_at(self.range().start)
    }

    pub fn words(self) -> Vec<u64> {
        let source = self.version.source;
        let words = source.words_in(self.range(), Normalization::Annotation);
        words.collect()
    }

    /// Returns the items of this list. Imports, comments and test code are left out.
    pub fn items(self) -> Vec<Self> {
        let is_item = |node: &Node| {
            !node.is(NodeRole::Attribute)
                && !node.is(NodeRole::Preamble)
                && !node.is(NodeRole::Import)
                && !self.version.is_test_code(*node)
        };
        let mut items = Vec::new();
        for node in self.node.named_children().filter(is_item) {
            let item = self.at(undecorated(node));
            let hidden_by = self.version.first_hiding(item.range());
            if hidden_by.is_none_or(|normalization| normalization > Normalization::Annotation) {
                items.push(item);
            }
        }
        items
    }

    /// Returns the outermost nodes inside this one that have one of these roles.
    pub fn outermost(self, roles: &[NodeRole]) -> Vec<Self> {
        let mut found = Vec::new();
        let mut passed: Option<Node> = None;
        for node in self.node.descendants().skip(1) {
            if passed.is_some_and(|passed| passed.holds(node)) {
                continue;
            }
            if roles.iter().any(|&role| node.is(role)) {
                found.push(self.at(node));
                passed = Some(node);
            } else if node.is(NodeRole::Literal) {
                passed = Some(node);
            }
        }
        found
    }

    /// Returns the statements and arms inside this item, at any depth.
    pub fn inner_statements(self) -> impl Iterator<Item = Self> {
        let is_in_block = |node: Node| node.parent().is_some_and(|list| list.is(NodeRole::Block));
        let inside = self.node.descendants().skip(1);
        inside
            .filter(move |node| {
                node.is(NodeRole::Arm) || (node.is_statement() && is_in_block(*node))
            })
            .map(move |node| self.at(undecorated(node)))
    }

    pub fn is_definition(self) -> bool {
        [
            NodeRole::Function,
            NodeRole::Container,
            NodeRole::Definition,
            NodeRole::Declaration,
        ]
        .into_iter()
        .any(|role| self.is(role))
    }

    /// Returns the name of what it defines or sets, unless that is a local variable.
    pub fn name(self) -> Option<String> {
        let dialect = self.version.source.dialect;
        if self.is_definition() {
            return Some(dialect.name_of(self.node));
        }
        if self.is(NodeRole::Entry) {
            let mut parts = self.node.named_children();
            let key = parts.find(|part| !part.is(NodeRole::Attribute));
            return Some(key.unwrap_or(self.node).text().into_owned());
        }
        let tokens = self.node.descendants().filter(|node| node.is_leaf());
        let mut first_tokens = tokens.take(TOKENS_BEFORE_NAME);
        let name = first_tokens.find(|token| dialect.mention(*token) == Some(Mention::Declares))?;
        Some(name.text().into_owned())
    }

    /// Returns the name of the outermost function around it, with those of that function's holders.
    pub fn function_name(self) -> Option<String> {
        let function = self.node.outermost_function()?;
        Some(self.version.source.qualified_name(function))
    }
}

/// Some grammars wrap a definition and its attributes in a node of their own.
fn undecorated(node: Node) -> Node {
    let mut children = node.named_children();
    let opens_with_attribute = children
        .next()
        .is_some_and(|first| first.is(NodeRole::Attribute));
    match children.last() {
        Some(last) if opens_with_attribute && last.is(NodeRole::Definition) => last,
        _ => node,
    }
}
