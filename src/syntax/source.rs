//! A parsed file together with the dialect that knows how to read it.

use std::ops::Deref;
use std::sync::OnceLock;

use super::dialect::Dialect;
use super::node::Node;
use super::project_rules::ProjectRules;
use super::role::NodeRole;
use super::shape::Shape;
use super::splice::Splice;
use super::tree::SyntaxTree;

/// One version of a file. It has all the fields and methods of its [`SyntaxTree`] too.
pub struct Source {
    pub dialect: &'static dyn Dialect,
    tree: SyntaxTree,
    shape: OnceLock<Shape>,
}

impl Deref for Source {
    type Target = SyntaxTree;

    fn deref(&self) -> &SyntaxTree {
        &self.tree
    }
}

impl Source {
    pub fn parse(dialect: &'static dyn Dialect, text: Vec<u8>) -> Self {
        let mut tree = match dialect.grammar() {
            Some(grammar) => {
                let mut readable = as_utf8_of_same_length(&text);
                dialect.adjust_for_parser(&mut readable);
                SyntaxTree::parse(grammar, text, &readable)
            }
            None => SyntaxTree::without_grammar(text),
        };
        tree.lazy_annotations = dialect.defers_annotations(&tree);
        Self {
            dialect,
            tree,
            shape: OnceLock::new(),
        }
    }

    /// Has the file read under the rules of its project.
    pub fn under(mut self, rules: ProjectRules) -> Self {
        if rules.defers_annotations {
            self.tree.lazy_annotations = true;
        }
        self.tree.rules = rules;
        self
    }

    /// Returns another version of this file, read under the same rules.
    pub fn version(&self, text: Vec<u8>) -> Self {
        Self::parse(self.dialect, text).under(ProjectRules {
            defers_annotations: self.lazy_annotations,
            ..self.rules.clone()
        })
    }

    pub fn edited<'a>(&self, splices: impl IntoIterator<Item = &'a Splice>) -> Self {
        self.version(Splice::apply(self.text(), splices))
    }

    pub fn shape(&self) -> &Shape {
        self.shape
            .get_or_init(|| Shape::of(self.root(), self.dialect))
    }

    /// Returns the names of the containers and functions that hold this node, outermost first, and
    /// then its own.
    pub(super) fn qualified_path(&self, node: Node) -> Vec<String> {
        let mut path = vec![self.dialect.name_of(node)];
        for holder in node.ancestors() {
            if holder.is(NodeRole::Function) || holder.is(NodeRole::Container) {
                path.push(self.dialect.name_of(holder));
            }
        }
        path.reverse();
        path
    }
}

/// Turns each byte of another encoding into a letter, so that every offset stays true.
fn as_utf8_of_same_length(text: &[u8]) -> Vec<u8> {
    let mut readable = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        readable.extend_from_slice(chunk.valid().as_bytes());
        readable.extend(std::iter::repeat_n(b'x', chunk.invalid().len()));
    }
    readable
}
