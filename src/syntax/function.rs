//! Functions, and the stand-ins that can take the place of a body or a value.

use super::lines::LineRange;
use super::node::Node;
use super::notation::NAME_SEPARATOR;
use super::role::NodeRole;
use super::source::Source;
use super::splice::Splice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its name with those of what holds it, written the same in every language: `Bill::total`.
    pub name: String,
    pub lines: LineRange,
    node_index: usize,
}

impl Function {
    /// Returns its name without those of what holds it.
    pub fn own_name(&self) -> &str {
        self.name.rsplit(NAME_SEPARATOR).next().unwrap_or_default()
    }

    /// A deletion has no lines, and may lie at the very end of a function.
    pub fn is_touched_by(&self, lines: &LineRange) -> bool {
        lines.start <= self.lines.end && self.lines.start <= lines.end
    }
}

impl Source {
    /// Returns a function's name with those of what holds it.
    pub fn qualified_name(&self, function: Node) -> String {
        self.qualified_path(function).join(NAME_SEPARATOR)
    }

    pub fn is_constructor(&self, function: Node) -> bool {
        let constructors = &self.conventions().constructors;
        constructors.contains(&self.dialect.name_of(function))
    }

    fn function_of(&self, node: Node) -> Function {
        Function {
            name: self.qualified_name(node),
            lines: self.lines.lines_of(&node.code_range()),
            node_index: node.index,
        }
    }

    pub(super) fn node_of(&self, function: &Function) -> Node<'_> {
        Node::new(self, function.node_index)
    }

    /// Returns all functions, outer ones first.
    pub fn functions(&self) -> Vec<Function> {
        self.nodes_with(NodeRole::Function)
            .map(|node| self.function_of(node))
            .collect()
    }

    /// Returns the innermost function that this line belongs to, its signature included.
    pub fn function_at(&self, line: usize) -> Option<Function> {
        let innermost = functions_around(self.node_on(line)).next()?;
        Some(self.function_of(innermost))
    }

    pub fn outermost_function_at(&self, line: usize) -> Option<Function> {
        self.outermost_function_around(self.node_on(line))
    }

    pub(super) fn outermost_function_around(&self, node: Node) -> Option<Function> {
        let outermost = node.outermost_function_around()?;
        Some(self.function_of(outermost))
    }

    /// Whether these lines hold code, all of it in the body of a function that starts above them.
    pub fn is_inside_function(&self, lines: &LineRange) -> bool {
        let is_inside = |token: Node| {
            token
                .function()
                .is_some_and(|function| function.lines().start < lines.start)
        };
        self.tokens_on(lines).next().is_some() && self.tokens_on(lines).all(is_inside)
    }

    /// Whether the compiler may make the same code of `other`, which differs from this file on
    /// these lines.
    pub fn may_compile_alike(&self, other: &Self, lines: &[LineRange]) -> bool {
        self.parsed_cleanly
            && other.parsed_cleanly
            && lines.iter().all(|lines| self.is_in_a_body(lines))
            && self.dialect.may_compile_alike(self, other, lines)
    }

    fn is_in_a_body(&self, lines: &LineRange) -> bool {
        if !self.code_lines(lines).is_empty() {
            return self.is_inside_function(lines);
        }
        // Where code was taken from the end of a body, only the line above is still in it.
        let above = lines.start.saturating_sub(1);
        self.function_at(lines.start).is_some() || self.function_at(above).is_some()
    }

    /// Whether this function's body holds only documentation and statements that keep its place.
    pub fn is_empty_stub(&self, function: &Function) -> bool {
        let Some(body) = self.node_of(function).child("body") else {
            return false;
        };
        let does_nothing = |statement: Node| {
            let is_docstring = statement
                .only_child()
                .is_some_and(|value| value.is(NodeRole::Docstring));
            is_docstring
                || self
                    .conventions()
                    .stub_statements
                    .contains(&statement.text())
        };
        body.named_children().next().is_some() && body.named_children().all(does_nothing)
    }

    /// Returns other bodies for this function. None of them equals the body that it has.
    pub fn stand_ins(&self, function: &Function) -> Vec<Splice> {
        self.distinct_stand_ins(self.node_of(function))
    }

    /// For each arm and field that starts on these lines, returns its lines and other values for it.
    pub fn value_stand_ins(&self, lines: &LineRange) -> Vec<(LineRange, Vec<Splice>)> {
        let mut found = Vec::new();
        for node in self.nodes_on(lines) {
            if node.is(NodeRole::Function) {
                continue;
            }
            let edits = self.distinct_stand_ins(node);
            if !edits.is_empty() {
                found.push((node.lines(), edits));
            }
        }
        found
    }

    /// Returns the words that name the arm or field which starts on this line.
    pub fn value_name(&self, line: usize) -> Vec<String> {
        let separators = &self.conventions().value_separators;
        self.spelling(&(line..line + 1))
            .into_iter()
            .take_while(|word| !separators.contains(word))
            .collect()
    }

    /// Returns the dialect's stand-ins, less repeats and those that would change only space.
    fn distinct_stand_ins(&self, node: Node) -> Vec<Splice> {
        let mut seen = Vec::new();
        let mut distinct = Vec::new();
        for edit in self.dialect.stand_ins(node) {
            let new = without_space(&edit.text);
            let old = without_space(&self.text()[edit.range.clone()]);
            if new != old && !seen.contains(&new) {
                distinct.push(edit);
            }
            seen.push(new);
        }
        distinct
    }

    /// Returns this file with locals of that function renamed, line for line, or `None` if one of
    /// the old names is not a local of it.
    pub fn with_renamed_locals(
        &self,
        function: &Function,
        names: &[(String, String)],
    ) -> Option<Self> {
        let node = self.node_of(function);
        let edits = self.dialect.rename(node, names)?;
        Some(self.edited(&edits))
    }
}

/// Returns the functions that hold this node or are this node, innermost first.
fn functions_around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.upwards().filter(|node| node.is(NodeRole::Function))
}

fn without_space(text: &[u8]) -> Vec<u8> {
    text.iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect()
}
