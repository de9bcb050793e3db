//! How Python source is read. Each method of the dialect is answered by one file here.

mod annotation;
mod body;
mod doctest;
mod excuse;
mod flow;
mod guard;
mod lists;
mod logic;
mod names;
mod pieces;
mod platform;
mod reach;
mod rename;
mod scope;
mod shape;
mod spelling;
mod stand_in;
mod string;
mod usage;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::syntax::{
    Dialect, Grammar, GuardDescription, Import, Mention, Node, PieceDialect, Splice, SyntaxTree,
    Visit,
};
use lists::NAMES;

pub use doctest::examples;
pub use excuse::{
    Assumption, DefinedType, FileVersions, LoadEffect, ModuleName, UnusedImport,
    binds_to_other_than_logger, load_effect, reads_type, subclass_watcher_pattern, unused_imports,
};
pub use platform::platform_bound;
pub use reach::{bytes_literal, run_before};
pub use string::is_docstring;
pub use usage::{Usage, identifiers, usage};

pub struct PythonDialect;

impl Dialect for PythonDialect {
    fn grammar(&self) -> Option<&'static Grammar> {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                tree_sitter_python::LANGUAGE.into(),
                include_str!("../grammars/roles.scm"),
                include_str!("../grammars/conventions.toml"),
            )
        });
        Some(&GRAMMAR)
    }

    /// Python ends a line, and so a comment, at a lone carriage return. The grammar does not.
    fn adjust_for_parser(&self, text: &mut [u8]) {
        for index in 0..text.len() {
            if text[index] == b'\r' && text.get(index + 1) != Some(&b'\n') {
                text[index] = b'\n';
            }
        }
    }

    fn visit(&self, node: Node) -> Visit {
        shape::visit(node)
    }

    fn is_test(&self, function: Node) -> bool {
        body::is_test(function)
    }

    fn guard(&self, node: Node) -> Option<GuardDescription> {
        guard::describe(node)
    }

    fn is_logic(&self, token: Node) -> bool {
        logic::is_logic(token)
    }

    fn stand_ins(&self, node: Node) -> Vec<Splice> {
        stand_in::stand_ins(node)
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        names::mention(token)
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        names::imports(statement)
    }

    fn rename(&self, function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
        rename::rename_locals(function, names)
    }

    fn is_private(&self, name: Node) -> bool {
        rename::is_private(name)
    }

    fn literal_named_by<'a>(&self, name: Node<'a>) -> Option<Node<'a>> {
        rename::literal_named_by(name)
    }

    fn pieces(&self) -> Option<&dyn PieceDialect> {
        Some(&pieces::PythonPieces)
    }

    fn reach_probe(&self, token: Node, mark: &str) -> Option<Vec<Splice>> {
        reach::probe(token, mark)
    }

    fn unbound(&self, tree: &SyntaxTree) -> BTreeSet<String> {
        names::unbound(tree)
    }

    fn defers_annotations(&self, tree: &SyntaxTree) -> bool {
        annotation::imports_future_annotations(tree)
    }

    fn is_changed_in_place(&self, token: Node) -> bool {
        usage::is_changed_in_place(token)
    }

    fn binds_late(&self) -> bool {
        true
    }

    fn is_called_implicitly(&self, function: &str) -> bool {
        function.starts_with("__")
    }

    fn may_depend_on_its_file(&self, name: &str) -> bool {
        NAMES.depends_on_its_file.contains(name)
    }

    fn may_stand_for_its_folder(&self, stem: &str) -> bool {
        NAMES.stands_for_its_folder.contains(stem)
    }
}
