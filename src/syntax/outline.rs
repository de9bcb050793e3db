//! The parts of a file that matter to grading: functions, tests and guards.

use std::collections::BTreeSet;

use super::node::{Node, Role};
use super::{LineRange, Source, Splice};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// With what holds it: `Bill::total`.
    pub name: String,
    pub lines: LineRange,
}

#[derive(Clone, Debug)]
pub struct TestFunction {
    /// The classes or in-line modules that hold it, then its own name.
    pub path: Vec<String>,
    /// From its first attribute on.
    pub lines: LineRange,
}

/// A statement that decides whether other code runs.
#[derive(Clone, Debug)]
pub struct Guard {
    pub lines: LineRange,
    pub removal: Splice,
}

impl Node<'_> {
    /// The names of the containers and functions that hold this node, outermost first, then its own.
    pub(super) fn qualified_path(self) -> Vec<String> {
        let name = |node: Node| match (node.child("trait"), node.child("name").or(node.child("type"))) {
            (Some(of), Some(name)) => format!("<{} as {}>", name.text(), of.text()),
            (_, name) => name.map(|name| name.text().into_owned()).unwrap_or_default(),
        };
        let holders = self.ancestors().filter(|node| node.is(Role::Function) || node.is(Role::Container));
        let mut path: Vec<_> = std::iter::once(self).chain(holders).map(name).collect();
        path.reverse();
        path
    }

    pub(super) fn as_function(self) -> Function {
        Function { name: self.qualified_path().join("::"), lines: self.source.lines.lines_of(&self.code_range()) }
    }
}

impl Source {
    /// The first token of this line, or what holds the line if it has none.
    pub(super) fn node_on(&self, line: usize) -> Node<'_> {
        let text = self.lines.line(line);
        let indent = if text.trim_ascii().is_empty() { 0 } else { text.len() - text.trim_ascii_start().len() };
        self.node_at(self.lines.start(line) + indent)
    }

    /// The innermost function that this line belongs to, its signature included.
    pub fn function_at(&self, line: usize) -> Option<Function> {
        self.node_on(line).upwards().find(|node| node.is(Role::Function)).map(Node::as_function)
    }

    pub fn test_functions(&self) -> Vec<TestFunction> {
        let dialect = self.language.dialect();
        (self.root().descendants().filter(|node| node.is(Role::Function) && dialect.is_test(*node)))
            .map(|node| TestFunction {
                path: node.qualified_path(),
                lines: self.lines.lines_of(&node.attributed_range()),
            })
            .collect()
    }

    /// For each line of a production file, whether it is test code.
    pub fn test_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.lines.count()];
        for lines in self.language.dialect().test_lines(self) {
            mask.iter_mut().take(lines.end).skip(lines.start).for_each(|is_test| *is_test = true);
        }
        mask
    }

    /// The guards that start on these lines, outer ones first.
    pub fn guards(&self, lines: &LineRange) -> Vec<Guard> {
        let dialect = self.language.dialect();
        self.nodes_in(self.lines.bytes_of(lines)).filter_map(|node| dialect.guard(node)).collect()
    }

    /// Names that the file uses and nowhere binds, built-in ones too. Empty for a language whose compiler would say.
    pub fn unbound_names(&self) -> BTreeSet<String> {
        self.language.dialect().unbound(self)
    }
}
