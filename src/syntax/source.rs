//! A parsed file. The syntax tree is copied into a flat list, so that threads can share it and nothing recurses.

use std::collections::HashMap;
use std::sync::OnceLock;

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use super::node::{Node, NodeRole};
use super::{Dialect, Lines, Shape};

pub struct Grammar {
    language: tree_sitter::Language,
    query: Query,
    roles: Vec<NodeRole>,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    pub fn new(language: tree_sitter::Language, query: &str) -> Self {
        let query = Query::new(&language, query).expect("the bundled queries compile");
        let role = |name: &&str| {
            NodeRole::named(name).expect("the bundled queries use only known captures")
        };
        let kind = |id| {
            language
                .node_kind_for_id(id as u16)
                .unwrap_or_default()
                .to_owned()
        };
        let field = |id| {
            language
                .field_name_for_id(id as u16)
                .unwrap_or_default()
                .to_owned()
        };
        Self {
            roles: query.capture_names().iter().map(role).collect(),
            kinds: (0..language.node_kind_count()).map(kind).collect(),
            fields: (0..=language.field_count()).map(field).collect(),
            query,
            language,
        }
    }

    pub fn kind(&self, id: u16) -> &str {
        self.kinds
            .get(usize::from(id))
            .map_or("ERROR", String::as_str)
    }

    pub fn field(&self, id: u16) -> &str {
        self.fields.get(usize::from(id)).map_or("", String::as_str)
    }
}

/// A node, in the order of a walk from the top. Its descendants follow it, up to `after`.
#[derive(Default)]
pub struct Stored {
    pub kind: u16,
    pub field: u16,
    pub roles: u16,
    pub named: bool,
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    pub previous: Option<std::num::NonZeroU32>,
    pub after: u32,
}

pub struct Source {
    pub dialect: &'static dyn Dialect,
    pub lines: Lines,
    /// Whether the grammar understood all of it.
    pub parsed_cleanly: bool,
    /// Whether signature annotations go unevaluated.
    pub lazy_annotations: bool,
    pub grammar: Option<&'static Grammar>,
    pub nodes: Vec<Stored>,
    shape: OnceLock<Shape>,
}

impl Source {
    pub fn parse(dialect: &'static dyn Dialect, text: Vec<u8>) -> Self {
        let Some(grammar) = dialect.grammar() else {
            return Self {
                dialect,
                lines: Lines::new(text),
                parsed_cleanly: false,
                lazy_annotations: false,
                grammar: None,
                nodes: vec![Stored {
                    named: true,
                    after: 1,
                    ..Stored::default()
                }],
                shape: OnceLock::new(),
            };
        };

        // Bytes of other encodings become letters, so every offset stays true.
        let mut readable = Vec::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            readable.extend_from_slice(chunk.valid().as_bytes());
            readable.extend(chunk.invalid().iter().map(|_| b'x'));
        }
        dialect.prepare(&mut readable);

        let mut parser = Parser::new();
        parser
            .set_language(&grammar.language)
            .expect("the bundled grammars fit the bundled tree-sitter");
        let tree = parser
            .parse(&readable, None)
            .expect("a parser with a language and no time limit gives a tree");
        let mut roles: HashMap<usize, u16> = HashMap::new();
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(&grammar.query, tree.root_node(), &readable[..]);
        while let Some(found) = matches.next() {
            for capture in found.captures() {
                *roles.entry(capture.node.id()).or_default() |=
                    grammar.roles[capture.index as usize].bit();
            }
        }
        let mut source = Self {
            dialect,
            lines: Lines::new(text),
            parsed_cleanly: !tree.root_node().has_error(),
            lazy_annotations: false,
            grammar: Some(grammar),
            nodes: flatten(&tree, &roles),
            shape: OnceLock::new(),
        };
        source.lazy_annotations = dialect.defers_annotations(&source);
        source
    }

    /// For a project whose every interpreter defers annotations.
    pub fn with_lazy_annotations(mut self, lazy: bool) -> Self {
        self.lazy_annotations |= lazy;
        self
    }

    /// Another version of this file, read under the same rules.
    pub fn version(&self, text: Vec<u8>) -> Self {
        Self::parse(self.dialect, text).with_lazy_annotations(self.lazy_annotations)
    }

    pub fn edited<'a>(&self, splices: impl IntoIterator<Item = &'a super::Splice>) -> Self {
        self.version(super::Splice::apply(self.text(), splices))
    }

    pub fn has_grammar(&self) -> bool {
        self.grammar.is_some()
    }

    pub fn text(&self) -> &[u8] {
        self.lines.text()
    }

    pub fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of(self.root()))
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The nodes that start within these bytes, outer ones first.
    pub fn nodes_in(&self, bytes: std::ops::Range<usize>) -> impl Iterator<Item = Node<'_>> {
        let first = |byte| {
            self.nodes
                .partition_point(|node| (node.start as usize) < byte)
                .max(1)
        };
        (first(bytes.start)..first(bytes.end)).map(|index| Node::new(self, index))
    }

    /// The innermost node that holds this byte.
    pub fn node_at(&self, byte: usize) -> Node<'_> {
        let last = self
            .nodes
            .partition_point(|node| node.start as usize <= byte)
            .saturating_sub(1);
        Node::new(self, last)
            .upwards()
            .find(|node| node.range().end > byte)
            .unwrap_or(self.root())
    }
}

fn flatten(tree: &tree_sitter::Tree, roles: &HashMap<usize, u16>) -> Vec<Stored> {
    let mut nodes: Vec<Stored> = Vec::with_capacity(tree.root_node().descendant_count());
    let mut cursor = tree.walk();
    let (mut parent, mut previous) = (0, None);
    loop {
        let node = cursor.node();
        let mut current = nodes.len();
        nodes.push(Stored {
            kind: node.kind_id(),
            field: cursor.field_id().map_or(0, Into::into),
            roles: roles.get(&node.id()).copied().unwrap_or(0),
            named: node.is_named(),
            start: node.start_byte() as u32,
            end: node.end_byte() as u32,
            parent,
            previous,
            after: 0,
        });
        if cursor.goto_first_child() {
            (parent, previous) = (current as u32, None);
            continue;
        }
        loop {
            nodes[current].after = nodes.len() as u32;
            if cursor.goto_next_sibling() {
                (parent, previous) = (
                    nodes[current].parent,
                    std::num::NonZeroU32::new(current as u32),
                );
                break;
            }
            if !cursor.goto_parent() {
                return nodes;
            }
            current = nodes[current].parent as usize;
        }
    }
}
