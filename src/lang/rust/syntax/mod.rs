//! Reads Rust source: its shape, names, guards and test code, and the edits that can be made to it.

mod attribute;
mod body;
mod build_probe;
mod calls;
mod cfg;
mod cfg_change;
mod doctest;
mod excuses;
mod flow;
mod guard;
mod imports;
mod logic;
mod module;
mod names;
mod one_line;
mod pieces;
mod reach;
mod rename;
mod same_mir;
mod shape;
mod stand_in;
mod test_code;
mod tokens;
mod unbound;

use std::sync::LazyLock;

use std::collections::BTreeSet;

pub use attribute::AttributeParts;
pub use body::{is_switchable, other_bodies};
pub use build_probe::{build_probes, is_gated};
pub use cfg::features_around;
pub use doctest::examples_in_markdown;
pub use module::{ModuleDeclaration, included_files, module_folders, modules};
pub use names::is_binding;
pub use reach::run_before;
pub use test_code::{is_all_test_code, may_define_tests};
pub use tokens::comma_separated;

use super::lists::NAMES;
use crate::syntax::{
    ConditionChange, Dialect, Grammar, GuardDescription, Import, LineRange, Mention, Node,
    NodeRole, PieceDialect, Splice, SyntaxTree, Visit,
};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::new(
        tree_sitter_rust::LANGUAGE.into(),
        include_str!("../grammars/roles.scm"),
        include_str!("../grammars/conventions.toml"),
    )
});

pub struct RustDialect;

impl Dialect for RustDialect {
    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&GRAMMAR)
    }

    fn visit(&self, node: Node) -> Visit {
        shape::visit(node)
    }

    fn is_test(&self, function: Node) -> bool {
        let mut attributes = function.attributes();
        attributes.any(|attribute| attribute.is(NodeRole::Test))
    }

    fn guard(&self, node: Node) -> Option<GuardDescription> {
        guard::guard(node)
    }

    fn is_logic(&self, token: Node) -> bool {
        logic::is_logic(token)
    }

    fn unbound(&self, tree: &SyntaxTree) -> BTreeSet<String> {
        unbound::unbound(tree)
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        names::mention(token)
    }

    fn name_of(&self, node: Node) -> String {
        names::name_of(node)
    }

    fn retypes_what_runs(&self, tree: &SyntaxTree, other: &SyntaxTree) -> bool {
        excuses::retypes_what_runs(tree, other)
    }

    fn condition_change(&self, tree: &SyntaxTree, other: &SyntaxTree) -> Option<ConditionChange> {
        cfg_change::condition_change(tree, other)
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        imports::imports(statement)
    }

    fn may_depend_on_its_file(&self, name: &str) -> bool {
        NAMES.file_dependent_names.contains(name)
    }

    fn may_stand_for_its_folder(&self, stem: &str) -> bool {
        NAMES.folder_stems.contains(stem)
    }

    fn rename(&self, function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
        rename::rename(function, names)
    }

    fn is_private(&self, name: Node) -> bool {
        rename::is_private(name)
    }

    fn literal_named_by<'a>(&self, name: Node<'a>) -> Option<Node<'a>> {
        rename::literal_named_by(name)
    }

    fn test_lines(&self, tree: &SyntaxTree) -> Vec<LineRange> {
        test_code::test_lines(tree)
    }

    fn doctests(&self, tree: &SyntaxTree) -> Vec<LineRange> {
        doctest::doctests(tree)
    }

    fn may_define_tests(&self, test_code: &[u8]) -> bool {
        may_define_tests(test_code)
    }

    fn stand_ins(&self, node: Node) -> Vec<Splice> {
        stand_in::stand_ins(node)
    }

    fn pieces(&self) -> Option<&dyn PieceDialect> {
        Some(&pieces::RustPieces)
    }

    fn reach_probe(&self, token: Node, mark: &str) -> Option<Vec<Splice>> {
        reach::probe(token, mark)
    }

    fn failing_probe(&self, tree: &SyntaxTree, lines: &[usize]) -> Option<Vec<Splice>> {
        reach::const_probe(tree, lines)
    }

    fn is_probe_failure(&self, build_error: &str) -> bool {
        build_error.contains("evaluation")
    }

    fn may_compile_alike(
        &self,
        tree: &SyntaxTree,
        other: &SyntaxTree,
        lines: &[LineRange],
    ) -> bool {
        same_mir::may_compile_alike(tree, other, lines)
    }
}
