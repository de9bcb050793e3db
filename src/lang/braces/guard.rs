//! Finds guards, and the edits that disarm them.

use super::Braces;
use super::statement::{first_word, lacks_braces, runs_in_order};
use crate::syntax::{GuardDescription, GuardForm, Node, NodeRole, Splice};

impl Braces {
    pub(super) fn describe_guard(self, node: Node) -> Option<GuardDescription> {
        if node.is(NodeRole::Arm) {
            return (first_word(node) == b"case").then(|| GuardDescription {
                kind: node.kind(),
                form: GuardForm::Arm,
                removal: None,
                edits: vec![Splice::removing(node)],
            });
        }
        if !node.is(NodeRole::Guard) {
            return None;
        }
        let removal = self.removal_of(node);
        let edits = self.disarming(node, removal.clone());
        if removal.is_none() && edits.is_empty() {
            return None;
        }
        let (kind, form) = match first_word(node) {
            b"return" => ("return", GuardForm::Return),
            b"switch" => (node.kind(), GuardForm::Match),
            _ => (node.kind(), GuardForm::Other),
        };
        Some(GuardDescription {
            kind,
            form,
            removal,
            edits,
        })
    }

    fn disarming(self, guard: Node, removal: Option<Splice>) -> Vec<Splice> {
        if self.is_idle_jump(guard) {
            return Vec::new();
        }
        if let Some(edit) = self.other_last_boolean(guard) {
            return vec![edit];
        }
        let mut edits = Vec::new();
        // What comes before the condition is no part of the guard, and a test may fail without it.
        if guard.child("initializer").is_none() || first_word(guard) != b"if" {
            edits.extend(removal);
        }
        if first_word(guard) == b"if" {
            edits.extend(self.0.never_taken(guard));
        }
        edits
    }

    /// Falling off the end of a function is as good as `false` where no compiler minds.
    fn other_last_boolean(self, guard: Node) -> Option<Splice> {
        let value = guard.only_child()?;
        let is_last_false = value.bytes() == b"false" && self.ends_its_function(guard);
        (is_last_false && !self.rules().is_compiled).then(|| Splice::new(value.range(), "true"))
    }

    /// Returns the edit that takes a statement away, unless its function would be left with no result.
    pub(super) fn removal_of(self, statement: Node) -> Option<Splice> {
        if lacks_braces(statement) {
            let is_else_if = statement.field().is_empty() && first_word(statement) == b"if";
            return (!is_else_if).then(|| Splice::new(statement.range(), "{}"));
        }
        let is_last_result = first_word(statement) == b"return"
            && self.ends_its_function(statement)
            && !self.is_idle_jump(statement);
        if !runs_in_order(statement) || is_last_result || self.0.gives_value(statement) {
            return None;
        }
        self.0.removal(statement)
    }
}
