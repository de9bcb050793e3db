//! Whole definitions, described so that one can be recognised after it has moved.

use std::collections::BTreeSet;

use super::lines::LineRange;
use super::mention::Mention;
use super::node::Node;
use super::role::NodeRole;
use super::shape::{Shape, hash};
use super::source::Source;
use super::visit::Normalization;

/// A function, class or item, with all that it holds.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The containers that hold it, then its own name.
    pub path: Vec<String>,
    pub lines: LineRange,
    /// This is equal for two definitions that differ only in layout, annotations and visibility.
    pub fingerprint: u64,
    /// The names that it looks up outside itself.
    pub free: BTreeSet<String>,
}

impl Source {
    /// Returns the outermost definitions that lie whole within these lines, outside any function.
    /// One that a decorator wraps is left out.
    pub fn definitions(&self, lines: &LineRange) -> Vec<Definition> {
        let mut found: Vec<Definition> = Vec::new();
        for node in self.nodes_on(lines) {
            if !is_free_standing_definition(node) {
                continue;
            }
            let own_lines = self.lines.lines_of(&node.attributed_range());
            let is_within = lines.start <= own_lines.start && own_lines.end <= lines.end;
            let is_in_the_last = found
                .last()
                .is_some_and(|last| own_lines.start < last.lines.end);
            if is_within && !is_in_the_last {
                found.push(Definition {
                    path: self.qualified_path(node),
                    lines: own_lines,
                    fingerprint: self.fingerprint_of(node),
                    free: self.free_names(node),
                });
            }
        }
        found
    }

    /// Returns a hash that is equal for two nodes that differ only in layout, annotations and
    /// visibility. Their attributes count.
    pub fn fingerprint_of(&self, definition: Node) -> u64 {
        let mut parts = Vec::new();
        for part in definition.attributes().chain(definition.children()) {
            if !part.is(NodeRole::Visibility) && !part.is(NodeRole::Annotation) {
                let shape = Shape::of(part, self.dialect);
                parts.push(shape.fingerprint(Normalization::Annotation));
            }
        }
        hash(parts)
    }

    fn free_names(&self, definition: Node) -> BTreeSet<String> {
        let read = self.names_mentioned(definition, Mention::Reads);
        let locals = self.names_mentioned(definition, Mention::Local);
        read.difference(&locals).cloned().collect()
    }
}

/// Whether this is a definition that only containers hold, and no function or condition.
fn is_free_standing_definition(node: Node) -> bool {
    let only_groups = |holder: Node| {
        holder.is(NodeRole::List) || holder.is(NodeRole::Container) || holder.is_root()
    };
    node.is(NodeRole::Definition) && node.is_statement() && node.ancestors().all(only_groups)
}
