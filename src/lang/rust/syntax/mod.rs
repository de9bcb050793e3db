//! Rust.

mod body;
mod cfg;
mod guard;
mod lists;
mod logic;
mod module;
mod names;
mod reach;
mod shape;
mod test_code;

use std::sync::LazyLock;

pub use body::{is_switchable, other_bodies};
pub use cfg::{build_probes, features_around, is_gated};
pub use module::{Module, module_folders, modules};
pub use test_code::{is_all_test_code, may_define_tests};

use crate::syntax::{
    Dialect, Grammar, GuardDescription, Import, LineRange, Mention, Node, NodeRole, Splice,
    SyntaxTree, Visit,
};

pub struct RustDialect;

impl Dialect for RustDialect {
    fn grammar(&self) -> Option<&'static Grammar> {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                tree_sitter_rust::LANGUAGE.into(),
                include_str!("../grammars/roles.scm"),
                include_str!("../grammars/conventions.toml"),
            )
        });
        Some(&GRAMMAR)
    }

    fn visit(&self, node: Node) -> Visit {
        shape::visit(node)
    }

    fn test_lines(&self, tree: &SyntaxTree) -> Vec<LineRange> {
        test_code::test_lines(tree)
    }

    fn is_test(&self, function: Node) -> bool {
        function
            .attributes()
            .any(|attribute| attribute.is(NodeRole::Test))
    }

    fn guard(&self, node: Node) -> Option<GuardDescription> {
        guard::guard(node)
    }

    fn is_logic(&self, token: Node) -> bool {
        logic::is_logic(token)
    }

    fn stand_ins(&self, node: Node) -> Vec<Splice> {
        logic::stand_ins(node).unwrap_or_default()
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        names::mention(token)
    }

    fn name_of(&self, node: Node) -> String {
        names::name_of(node)
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        names::imports(statement)
    }

    fn rename(&self, function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
        names::rename(function, names)
    }

    fn may_compile_alike(
        &self,
        tree: &SyntaxTree,
        other: &SyntaxTree,
        lines: &[LineRange],
    ) -> bool {
        lines.iter().all(|lines| cfg::is_plain_body(tree, lines))
            && body::operations(tree) == body::operations(other)
    }

    fn reach_probe(&self, token: Node, mark: &str) -> Option<Vec<Splice>> {
        reach::probe(token, mark)
    }

    fn doctests(&self, tree: &SyntaxTree) -> Vec<LineRange> {
        test_code::doctests(tree)
    }

    fn may_define_tests(&self, test_code: &[u8]) -> bool {
        may_define_tests(test_code)
    }

    fn may_depend_on_its_file(&self, name: &str) -> bool {
        matches!(name, "globals" | "module_path" | "file")
    }

    fn may_stand_for_its_folder(&self, stem: &str) -> bool {
        matches!(stem, "mod" | "lib" | "main")
    }

    fn failing_probe(&self, tree: &SyntaxTree, lines: &[usize]) -> Option<Vec<Splice>> {
        reach::const_probe(tree, lines)
    }

    fn is_probe_failure(&self, build_error: &str) -> bool {
        build_error.contains("evaluation")
    }
}

/// The attribute's name and what follows it: `cfg` and `(unix)`.
fn attribute_parts(item: Node) -> Option<(String, Option<Node>)> {
    let attribute = item.named_children().next()?;
    let name = attribute.named_children().next()?.text().into_owned();
    Some((
        name,
        attribute.child("arguments").or(attribute.child("value")),
    ))
}

/// The attributes that apply to this node, whether they stand before it or inside it.
fn attributes_of(node: Node) -> impl Iterator<Item = Node> {
    let holds_its_own = matches!(
        node.kind(),
        "match_arm" | "field_initializer" | "shorthand_field_initializer"
    );
    let inside = node
        .child("body")
        .unwrap_or(node)
        .children()
        .filter(move |child| match child.kind() {
            "inner_attribute_item" => node.kind() != "declaration_list",
            kind => kind == "attribute_item" && holds_its_own,
        });
    node.attributes()
        .filter(move |_| !node.is(NodeRole::Attribute))
        .chain(inside)
}
