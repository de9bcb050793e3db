//! What the languages with braces and statements have in common.
//!
//! Such a language gives its queries, its [`BraceRules`] and a [`BraceSyntax`]. [`Braces`] makes a
//! whole dialect of those, with guards, pieces, stand-ins, near misses and probes.

mod bodies;
mod crash;
mod guard;
mod names;
mod near_miss;
mod pieces;
mod probe;
mod rules;
mod shape;
mod stand_in;
pub mod statement;
#[cfg(test)]
mod tests;
mod value;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub use crash::{Crash, StackFrame};
pub use rules::BraceRules;
pub use stand_in::{Parameter, Signature};

use crate::syntax::{
    Dialect, Grammar, GuardDescription, Import, LineRange, Mention, Node, NodeRole, PieceDialect,
    Splice, SyntaxTree, Visit,
};

/// What a language with braces must say that its queries and rules cannot.
pub trait BraceSyntax: Sync {
    fn grammar(&self) -> &'static Grammar;

    fn rules(&self) -> &'static BraceRules;

    /// Returns `None` for a node that adds to the shape of its file as it would in any such language.
    fn visit(&self, node: Node) -> Option<Visit>;

    fn is_test(&self, function: Node) -> bool;

    fn name_of(&self, node: Node) -> String;

    fn imports(&self, statement: Node) -> Vec<Import>;

    /// Returns `None` for a function whose body cannot be replaced, such as a constructor.
    fn signature(&self, function: Node) -> Option<Signature>;

    /// Returns a statement that creates the file at this path.
    fn marking(&self, path: &str) -> String;

    /// Returns what the file needs, besides, for that statement to build.
    fn marking_support(&self, _tree: &SyntaxTree) -> Option<Splice> {
        None
    }

    /// See [`PieceDialect::type_probe`]. The name of each type must be that of a kind in the rules.
    fn type_probe(&self, _value: Node, _mark: &str) -> Option<Vec<Splice>> {
        None
    }

    /// Returns edits that may give another value of this one's type, whatever that is.
    fn last_resorts(&self, _value: Node) -> Vec<Splice> {
        Vec::new()
    }

    /// See [`PieceDialect::without_type_checks`].
    fn without_type_checks(&self, _tree: &SyntaxTree) -> Option<Splice> {
        None
    }

    /// Returns `None` for a token that the rules give its mention.
    fn mention(&self, _token: Node) -> Option<Mention> {
        None
    }

    fn name_in<'a>(&self, token: Node<'a>) -> Cow<'a, str> {
        token.text()
    }

    /// Whether this statement gives the value of what holds it, with no `return`.
    fn gives_value(&self, _statement: Node) -> bool {
        false
    }

    /// Whether a function gives this value to its caller by a call, in place of returning it.
    fn is_passed_as_result(&self, _value: Node) -> bool {
        false
    }

    /// Returns the edit that keeps an `if` from taking its first branch.
    fn never_taken(&self, conditional: Node) -> Option<Splice> {
        let condition = conditional.child("condition")?;
        let is_wrapped = self.rules().parentheses.contains(condition.kind());
        let never = if is_wrapped { "(false)" } else { "false" };
        Some(Splice::new(condition.range(), never))
    }

    /// Returns the edit that takes this statement away, if what is left can build.
    fn removal(&self, statement: Node) -> Option<Splice> {
        Some(Splice::removing(statement))
    }

    /// Only a language with no compiler has any.
    fn unbound(&self, _tree: &SyntaxTree) -> BTreeSet<String> {
        BTreeSet::new()
    }
}

/// The dialect of one language with braces.
#[derive(Clone, Copy)]
pub struct Braces(pub &'static dyn BraceSyntax);

impl Braces {
    fn rules(self) -> &'static BraceRules {
        self.0.rules()
    }
}

impl Dialect for Braces {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(self.0.grammar())
    }

    fn visit(&self, node: Node) -> Visit {
        self.0.visit(node).unwrap_or_else(|| self.usual_visit(node))
    }

    fn is_test(&self, function: Node) -> bool {
        self.0.is_test(function)
    }

    fn guard(&self, node: Node) -> Option<GuardDescription> {
        self.describe_guard(node)
    }

    fn is_logic(&self, token: Node) -> bool {
        let rules = self.rules();
        for node in token.upwards() {
            if node.is(NodeRole::Import) || rules.types.contains(node.kind()) {
                return false;
            }
            let is_body =
                node.field() == "body" && node.parent().is_some_and(|one| self.is_callable(one));
            if is_body || node.is(NodeRole::Branch) || node.is(NodeRole::Guard) {
                return true;
            }
        }
        false
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        self.0.mention(token).or_else(|| self.usual_mention(token))
    }

    fn name_in<'a>(&self, token: Node<'a>) -> Cow<'a, str> {
        self.0.name_in(token)
    }

    fn name_of(&self, node: Node) -> String {
        self.0.name_of(node)
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        self.0.imports(statement)
    }

    fn binds_late(&self) -> bool {
        !self.rules().is_compiled
    }

    fn unbound(&self, tree: &SyntaxTree) -> BTreeSet<String> {
        self.0.unbound(tree)
    }

    fn is_called_implicitly(&self, function: &str) -> bool {
        self.rules().implicit_names.matches(function.as_bytes())
    }

    fn may_stand_for_its_folder(&self, stem: &str) -> bool {
        self.rules().folder_stems.contains(stem)
    }

    fn rename(&self, function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
        self.renaming(function, names)
    }

    fn stand_ins(&self, node: Node) -> Vec<Splice> {
        self.other_bodies(node).unwrap_or_default()
    }

    fn pieces(&self) -> Option<&dyn PieceDialect> {
        Some(self)
    }

    fn reach_probe(&self, token: Node, mark: &str) -> Option<Vec<Splice>> {
        self.probe_near(token, mark)
    }

    fn may_compile_alike(&self, _: &SyntaxTree, _: &SyntaxTree, _: &[LineRange]) -> bool {
        false
    }
}
