//! Edits that show whether some code runs. None of them adds a line before other code.

use super::Braces;
use super::statement::{block_of, first_word, lacks_braces, runs_in_order};
use crate::syntax::{Node, NodeRole, Probe, Splice, TRAP_MESSAGE};

impl Braces {
    /// Runs the probe when this statement starts, or this branch or arm is taken.
    pub(super) fn probe_at(self, node: Node, probe: Probe) -> Option<Vec<Splice>> {
        let (code, support) = match probe {
            Probe::Mark(path) => (self.0.marking(path), self.0.marking_support(node.tree)),
            Probe::Trap => (self.rules().trap.replace("{}", TRAP_MESSAGE), None),
        };
        let mut edits = match probe {
            // This ends as the probes of types do, so their order at one place does not matter.
            Probe::Mark(_) if node.is(NodeRole::BareBody) => {
                let (start, end) = (node.range().start, node.range().end);
                vec![
                    Splice::new(start..start, format!("({code}, ")),
                    Splice::new(end..end, ")"),
                ]
            }
            _ => self.run_first(node, &code)?,
        };
        edits.extend(support);
        Some(edits)
    }

    /// Probes the nearest code that runs whenever this token's line does.
    pub(super) fn probe_near(self, token: Node, mark: &str) -> Option<Vec<Splice>> {
        // A line that opens with `}` belongs to what follows that, such as the branch after an `else`.
        let after_brace = token
            .tree
            .nodes_in(token.range().end..token.tree.lines.bytes_of(&token.lines()).end);
        let mut words = after_brace.filter(|one| one.is_leaf());
        let next = words.next().filter(|_next| token.kind() == "}");
        let other_branch = next.filter(|next| next.bytes() == b"else");
        let start = match other_branch {
            Some(keyword) => keyword
                .later()
                .find(|one| one.is_named() && !one.is(NodeRole::Comment))?,
            None => next.unwrap_or(token),
        };
        for node in start.upwards() {
            let opens_function = node.is(NodeRole::Function) || self.defines_function(node);
            let place = if opens_function {
                node.descendants()
                    .find(|one| one.is(NodeRole::Function))?
                    .child("body")?
            } else if self.is_place_for_probe(node) {
                node
            } else if node == start && other_branch.is_some() && first_word(node) == b"{" {
                block_of(node)?
            } else {
                continue;
            };
            return self.probe_at(place, Probe::Mark(mark));
        }
        None
    }

    /// Whether this statement only gives a function its name.
    fn defines_function(self, node: Node) -> bool {
        let assigned = node
            .named_children()
            .next()
            .and_then(|one| one.child("right"));
        let assigns_one =
            node.is_statement() && assigned.is_some_and(|one| one.is(NodeRole::Function));
        (node.is(NodeRole::Definition) || assigns_one)
            && !node.is(NodeRole::Container)
            && node
                .descendants()
                .any(|one| one.is(NodeRole::Function) && one.range().end + 1 >= node.range().end)
    }

    fn is_place_for_probe(self, node: Node) -> bool {
        node.is(NodeRole::Arm)
            || node.is(NodeRole::Branch)
            || runs_in_order(node)
            || lacks_braces(node)
    }

    fn run_first(self, node: Node, code: &str) -> Option<Vec<Splice>> {
        let insert = |at: usize, text: String| Splice::new(at..at, text);
        let (start, end) = (node.range().start, node.range().end);
        if runs_in_order(node) && !node.is(NodeRole::Branch) {
            let mut edits = vec![insert(start, format!("{code}; "))];
            let word = self.word_to_keep_value(node)?;
            if !word.is_empty() {
                // As a replacement, this comes once and last, however many probes stand here.
                let text = [word.as_bytes(), node.bytes().get(..1)?].concat();
                edits.push(Splice::new(start..start + 1, text));
            }
            return Some(edits);
        }
        if lacks_braces(node) {
            return Some(vec![
                insert(start, format!("{{ {code}; ")),
                insert(end, " }".to_owned()),
            ]);
        }
        if node.is(NodeRole::Block) && first_word(node) == b"{" {
            return Some(vec![insert(start + 1, format!(" {code};"))]);
        }
        let holds_statements =
            node.is(NodeRole::Arm) || node.is(NodeRole::Block) || first_word(node) == b"{";
        if holds_statements {
            let list = block_of(node).unwrap_or(node);
            return self.run_first(list.children().find(|one| runs_in_order(*one))?, code);
        }
        let is_body_without_braces =
            node.field() == "body" && node.parent().is_some_and(|one| self.is_callable(one));
        is_body_without_braces.then(|| {
            vec![
                insert(start, format!("{{ {code}; return ")),
                insert(end, " }".to_owned()),
            ]
        })
    }

    /// A statement that gives a value needs a `return` once another stands before it. Returns `None`
    /// where that would leave more than the statement does.
    fn word_to_keep_value(self, statement: Node) -> Option<&'static str> {
        if !self.0.gives_value(statement) {
            return Some("");
        }
        let mut holders = statement
            .ancestors()
            .take_while(|one| !self.is_callable(*one));
        (!holders.any(|one| one.is(NodeRole::Guard))).then_some("return ")
    }
}
