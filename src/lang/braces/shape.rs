//! Says what a node adds to the shape of its file, where its language has no rule of its own.

use super::Braces;
use super::statement::{first_word, lacks_braces, runs_in_order};
use crate::syntax::{NameList, Node, NodeRole, Normalization, Visit, is_spare_comma};

impl Braces {
    pub(super) fn usual_visit(self, node: Node) -> Visit {
        let rules = self.rules();
        if node.is(NodeRole::Comment) || self.is_spare_punctuation(node) {
            Visit::Nothing
        } else if node.is(NodeRole::Literal) || hides_a_token(node) {
            Visit::Text(node.bytes().to_vec())
        } else if rules.parentheses.contains(node.kind()) {
            Visit::Children
        } else if node.is(NodeRole::Import) {
            Visit::Hidden(Normalization::Import)
        } else if node.is_statement() || runs_in_order(node) || lacks_braces(node) {
            self.visit_statement(node)
        } else {
            Visit::Whole
        }
    }

    fn is_spare_punctuation(self, node: Node) -> bool {
        let rules = self.rules();
        match node.kind() {
            ";" => !rules.with_semicolons.contains(node.parent_kind()),
            "\n" => true,
            "," => is_spare_comma(node, &NameList::default()),
            "(" | ")" => rules.parentheses.contains(node.parent_kind()),
            _ => false,
        }
    }

    fn visit_statement(self, statement: Node) -> Visit {
        let rules = self.rules();
        let calls = || {
            statement
                .descendants()
                .filter(|one| rules.calls.contains(one.kind()))
        };
        if rules.log_calls.matches(statement.bytes()) && calls().count() == 1 {
            Visit::Hidden(Normalization::Logging)
        } else if rules.routine.matches(statement.bytes()) {
            Visit::Hidden(Normalization::Routine)
        } else if first_word(statement) == b"return" && self.is_idle_jump(statement) {
            Visit::Hidden(Normalization::LastReturn)
        } else {
            Visit::Whole
        }
    }
}

/// A grammar may give a token no node. A change to it would then look like one of layout.
fn hides_a_token(node: Node) -> bool {
    if node.is_leaf() || node.is_root() {
        return false;
    }
    let text = node.tree.text();
    let holds_code = |gap: &[u8]| {
        gap.iter()
            .any(|byte| !byte.is_ascii_whitespace() && *byte != b';')
    };
    let mut done = node.range().start;
    for child in node.children_and_comments() {
        if holds_code(&text[done..child.range().start.max(done)]) {
            return true;
        }
        done = done.max(child.range().end);
    }
    holds_code(&text[done..node.range().end.max(done)])
}
