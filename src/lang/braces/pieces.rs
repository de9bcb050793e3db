//! How a language with braces is cut into pieces, and how each is tried.

use super::Braces;
use super::statement::first_word;
use crate::syntax::{Node, NodeRole, PieceDialect, Probe, Splice, SyntaxTree};

impl PieceDialect for Braces {
    fn acts(&self, node: Node) -> bool {
        if node.is(NodeRole::Function) {
            return !self.is_stub(node);
        }
        let is_empty = node.is(NodeRole::Block) && node.named_children().next().is_none();
        !(is_empty
            || node.is(NodeRole::Import)
            || self.only_declares(node)
            || self.is_idle_jump(node))
    }

    fn only_declares(&self, item: Node) -> bool {
        let rules = self.rules();
        let has_no_code = || {
            self.values_below(item).is_empty()
                && !item.descendants().any(|one| one.is(NodeRole::Block))
        };
        rules.types.contains(item.kind()) || (rules.bindings.contains(item.kind()) && has_no_code())
    }

    fn is_result(&self, statement: Node) -> bool {
        !self.results_of(statement).is_empty()
    }

    fn results_of<'a>(&self, statement: Node<'a>) -> Vec<Node<'a>> {
        let mut results = Vec::new();
        for value in self.values_in(statement) {
            let function = self.result_of(value).map(|(function, _)| function);
            if function.is_some_and(|one| self.is_called_from_outside(one)) {
                results.push(value);
            }
            let with_parts = [value].into_iter().chain(self.values_below(value));
            results.extend(with_parts.filter(|&one| self.0.is_passed_as_result(one)));
        }
        results
    }

    fn is_part(&self, node: Node) -> bool {
        node.is(NodeRole::Entry) || other_side(node).is_some()
    }

    fn is_used_unnamed(&self, definition: Node) -> bool {
        let mut head = definition
            .descendants()
            .take_while(|one| one.field() != "name");
        head.any(|one| one.bytes() == b"override")
            || self
                .rules()
                .implicit_names
                .matches(self.0.name_of(definition).as_bytes())
    }

    fn is_in_a_message(&self, token: Node) -> bool {
        self.is_in_message(token)
    }

    fn removals(&self, node: Node) -> Vec<Splice> {
        if let Some(guard) = self.describe_guard(node) {
            return guard.edits;
        }
        if let (Some(whole), Some(other)) = (node.parent(), other_side(node)) {
            return vec![Splice::new(whole.range(), other.bytes())];
        }
        if node.is(NodeRole::Entry) {
            let comma = node.next().filter(|next| next.kind() == ",");
            return vec![Splice::new(
                node.range().start..comma.unwrap_or(node).range().end,
                "",
            )];
        }
        if self.rules().bindings.contains(node.kind()) || node.is(NodeRole::Definition) {
            return Vec::new();
        }
        // A statement at the top of a file is in no block.
        let at_top = node
            .parent()
            .is_some_and(Node::is_root)
            .then(|| Splice::removing(node));
        Vec::from_iter(self.removal_of(node).or(at_top))
    }

    fn values_of<'a>(&self, node: Node<'a>) -> Vec<Node<'a>> {
        self.values_in(node)
    }

    fn inner_values<'a>(&self, value: Node<'a>) -> Vec<Node<'a>> {
        self.values_below(value)
    }

    fn near_misses(&self, value: Node, types: &[String]) -> Vec<Splice> {
        self.other_values(value, types)
    }

    fn last_resorts(&self, value: Node, _types: &[String]) -> Vec<Splice> {
        [self.other_results(value), self.0.last_resorts(value)].concat()
    }

    fn without_type_checks(&self, tree: &SyntaxTree) -> Option<Splice> {
        self.0.without_type_checks(tree)
    }

    fn probe(&self, node: Node, probe: Probe) -> Option<Vec<Splice>> {
        self.probe_at(node, probe)
    }

    fn type_probe(&self, value: Node, mark: &str) -> Option<Vec<Splice>> {
        // A type checker would learn nothing more from a condition that is wrapped.
        let mut holders = value.upwards().take_while(|one| !one.is(NodeRole::Block));
        let is_in_condition = holders.any(|one| one.field() == "condition");
        if is_in_condition || self.kind_by_form(value).is_some() || self.opens_its_statement(value)
        {
            return None;
        }
        self.0.type_probe(value, mark)
    }
}

/// For an operand of `&&` or `||`, or a side of a conditional expression, returns the other one.
fn other_side(node: Node) -> Option<Node> {
    let whole = node.parent()?;
    let is_junction = matches!(&*whole.child_text("operator"), "&&" | "||");
    let is_choice = whole.has_child("?") && first_word(whole) != b"if";
    match node.field() {
        "left" if is_junction => whole.child("right"),
        "right" if is_junction => whole.child("left"),
        "consequence" if is_choice => whole.child("alternative"),
        "alternative" if is_choice => whole.child("consequence"),
        _ => None,
    }
}
