//! Functions, and the stand-ins that can take the place of their bodies.

use super::node::{Node, NodeRole};
use super::{LineRange, Source, Splice};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// With what holds it: `Bill::total`.
    pub name: String,
    pub lines: LineRange,
    node: usize,
}

impl Node<'_> {
    pub fn as_function(self) -> Function {
        Function {
            name: self.qualified_path().join("::"),
            lines: self.source.lines.lines_of(&self.code_range()),
            node: self.index,
        }
    }
}

impl Source {
    /// Outer ones first.
    pub fn functions(&self) -> Vec<Function> {
        self.root()
            .descendants()
            .filter(|node| node.is(NodeRole::Function))
            .map(Node::as_function)
            .collect()
    }

    /// The innermost function that this line belongs to, its signature included.
    pub fn function_at(&self, line: usize) -> Option<Function> {
        self.node_on(line)
            .upwards()
            .find(|node| node.is(NodeRole::Function))
            .map(Node::as_function)
    }

    pub fn outermost_function_at(&self, line: usize) -> Option<Function> {
        self.node_on(line)
            .upwards()
            .filter(|node| node.is(NodeRole::Function))
            .last()
            .map(Node::as_function)
    }

    /// Whether the code on these lines all lies in the body of a function that starts above them.
    pub fn is_inside_function(&self, lines: &LineRange) -> bool {
        let is_inside = |token: Node| {
            token
                .function()
                .is_some_and(|function| function.lines().start < lines.start)
        };
        self.tokens_on(lines).next().is_some() && self.tokens_on(lines).all(is_inside)
    }

    /// Whether the compiler may make the same code of `other`, which differs from this file on these lines.
    pub fn may_compile_alike(&self, other: &Self, lines: &[LineRange]) -> bool {
        let is_in_body = |lines: &LineRange| match self.code_lines(lines).is_empty() {
            true => self
                .function_at(lines.start)
                .or(self.function_at(lines.start.saturating_sub(1)))
                .is_some(),
            false => self.is_inside_function(lines),
        };
        self.parsed_cleanly
            && other.parsed_cleanly
            && lines.iter().all(is_in_body)
            && self.dialect.may_compile_alike(self, other, lines)
    }

    /// Other bodies for this function. None equals the body that it has.
    pub fn stand_ins(&self, function: &Function) -> Vec<Splice> {
        self.stand_ins_for(Node::new(self, function.node))
    }

    /// For each `match` arm and field that starts on these lines, its lines and other values for it.
    pub fn value_stand_ins(&self, lines: &LineRange) -> Vec<(LineRange, Vec<Splice>)> {
        let holders = self
            .nodes_in(self.lines.bytes_of(lines))
            .filter(|node| !node.is(NodeRole::Function));
        holders
            .map(|node| (node.lines(), self.stand_ins_for(node)))
            .filter(|(_, edits)| !edits.is_empty())
            .collect()
    }

    /// Returns the words that name the `match` arm or field which starts on this line.
    pub fn value_name(&self, line: usize) -> Vec<String> {
        let words = self.spelling(&(line..line + 1)).into_iter();
        words
            .take_while(|word| word != "=>" && word != ":")
            .collect()
    }

    fn stand_ins_for(&self, node: Node) -> Vec<Splice> {
        let squeezed = |text: &[u8]| -> Vec<u8> {
            text.iter()
                .copied()
                .filter(|byte| !byte.is_ascii_whitespace())
                .collect()
        };
        let mut seen = Vec::new();
        let mut edits = self.dialect.stand_ins(node);
        edits.retain(|edit| {
            let text = squeezed(&edit.text);
            let is_new =
                text != squeezed(&self.text()[edit.range.clone()]) && !seen.contains(&text);
            seen.push(text);
            is_new
        });
        edits
    }

    /// This file with locals of that function renamed, line for line. `None` if one is not a local of it.
    pub fn with_renamed_locals(
        &self,
        function: &Function,
        names: &[(String, String)],
    ) -> Option<Self> {
        let edits = self.dialect.rename(Node::new(self, function.node), names)?;
        Some(self.version(Splice::apply(self.text(), &edits)))
    }
}
