//! Says what an identifier does with its name, and renames locals.

use super::Braces;
use crate::syntax::{Dialect, Mention, Node, NodeRole, Splice};

impl Braces {
    pub(super) fn usual_mention(self, token: Node) -> Option<Mention> {
        let rules = self.rules();
        let is_member = rules.members.contains(token.kind());
        if !is_member && !rules.identifiers.contains(token.kind()) {
            return None;
        }
        let is_in_code = |node: Node| self.is_callable(node) || node.is(NodeRole::Block);
        Some(if token.ancestors().any(|node| node.is(NodeRole::Import)) {
            Mention::Imports
        } else if rules.is_at(token, &rules.declaring) {
            Mention::Declares
        } else if is_member || rules.is_at(token, &rules.referring) {
            Mention::Refers
        } else if !rules.is_at(token, &rules.binding) {
            Mention::Reads
        } else if token.ancestors().any(is_in_code) {
            Mention::Local
        } else {
            Mention::Declares
        })
    }

    pub(super) fn renaming(
        self,
        function: Node,
        names: &[(String, String)],
    ) -> Option<Vec<Splice>> {
        let mut edits = Vec::new();
        for (old, new) in names {
            let is_variable = |token: &Node| {
                let is_named = token.is_leaf() && token.bytes() == old.as_bytes();
                is_named && !matches!(self.mention(*token), None | Some(Mention::Refers))
            };
            let uses: Vec<Node> = function.descendants().filter(is_variable).collect();
            // A use that comes before the binding is of some other variable.
            let binding = uses
                .first()
                .filter(|first| self.mention(**first) == Some(Mention::Local))?;
            let is_scope = |node: &Node| {
                node.is(NodeRole::Block) || node.is(NodeRole::Guard) || self.is_callable(*node)
            };
            let bindings = uses
                .iter()
                .filter(|one| self.mention(**one) == Some(Mention::Local));
            let scopes: Vec<Node> = bindings
                .filter_map(|one| one.ancestors().find(is_scope))
                .collect();
            let is_own = |token: &Node| {
                !self.rules().shorthands.contains(token.kind())
                    && self.mention(*token) != Some(Mention::Declares)
                    && (token == binding || scopes.iter().any(|scope| scope.holds(*token)))
            };
            if !uses.iter().all(is_own) {
                return None;
            }
            edits.extend(
                uses.iter()
                    .map(|token| Splice::new(token.range(), new.as_str())),
            );
        }
        Some(edits)
    }
}
