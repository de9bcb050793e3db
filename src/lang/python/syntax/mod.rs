//! Python.

mod guard;
mod lists;
mod logic;
mod names;
mod quiet;
mod reach;
mod scope;
mod shape;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;

use crate::syntax::{
    Dialect, Grammar, GuardDescription, Import, LineRange, Mention, Node, NodeRole, Source, Splice,
    SyntaxTree, Visit,
};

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
    fn prepare(&self, text: &mut [u8]) {
        for at in 0..text.len() {
            if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
                text[at] = b'\n';
            }
        }
    }

    fn visit(&self, node: Node) -> Visit {
        shape::visit(node)
    }

    fn is_test(&self, function: Node) -> bool {
        function.child_text("name").starts_with("test") && function.function().is_none()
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

    fn imports(&self, statement: Node) -> Vec<Import> {
        names::imports(statement)
    }

    fn rename(&self, function: Node, names: &[(String, String)]) -> Option<Vec<Splice>> {
        names::rename(function, names)
    }

    fn reach_probe(&self, token: Node, mark: &str) -> Option<Vec<Splice>> {
        reach::probe(token, mark)
    }

    fn unbound(&self, tree: &SyntaxTree) -> BTreeSet<String> {
        let mut names = scope::unbound(tree);
        names.retain(|name| !is_builtin(name));
        names
    }

    fn defers_annotations(&self, tree: &SyntaxTree) -> bool {
        defers_annotations(tree)
    }

    fn binds_late(&self) -> bool {
        true
    }

    fn is_called_implicitly(&self, function: &str) -> bool {
        function.starts_with("__")
    }

    fn may_depend_on_its_file(&self, name: &str) -> bool {
        matches!(
            name,
            "__name__" | "__file__" | "globals" | "module_path" | "file"
        )
    }

    fn may_stand_for_its_folder(&self, stem: &str) -> bool {
        matches!(stem, "__init__" | "mod" | "lib" | "main")
    }
}

/// Whether Python knows this name with no import. Only those that a module might bind as its own are listed.
fn is_builtin(name: &str) -> bool {
    const NAMES: &str = "abs aiter all anext any ascii bin bool bytearray bytes callable chr compile complex dict dir divmod enumerate \
        eval filter float format frozenset hash help hex id input int iter len list map max min next object oct open ord pow print \
        property range repr reversed round set slice sorted str sum super tuple type vars zip BaseExceptionGroup ConnectionError \
        ExceptionGroup FileNotFoundError ImportError ModuleNotFoundError PermissionError TimeoutError Warning";
    NAMES.split(' ').any(|builtin| builtin == name)
}

fn defers_annotations(tree: &SyntaxTree) -> bool {
    let mut imports = tree
        .root()
        .children()
        .filter(|node| node.kind() == "future_import_statement");
    imports.any(|import| {
        import
            .named_children()
            .any(|name| name.bytes() == b"annotations")
    })
}

/// The lines among these that sit under a test of the platform or the interpreter's version, if all the rest are
/// only those tests themselves.
pub fn platform_bound(source: &Source, lines: &LineRange) -> Option<Vec<usize>> {
    let asks = |clause: Node| {
        let names = [
            "sys.platform",
            "os.name",
            "sys.version_info",
            "platform.system()",
        ];
        clause
            .child("condition")
            .is_some_and(|test| names.iter().any(|name| test.bytes().contains_str(name)))
    };
    // An `else` or `elif` sits under the tests before it too.
    let is_bound = |node: Node| {
        let clause = if node.field() == "alternative" {
            Some(node)
        } else {
            node.parent().filter(|_| node.is(NodeRole::List))
        };
        clause.is_some_and(|clause| match node.field() {
            "consequence" => asks(clause),
            "alternative" => clause.parent().is_some_and(asks) || clause.earlier().any(asks),
            _ => false,
        })
    };
    let is_head = |line: &usize| {
        source
            .node_on(*line)
            .parent()
            .is_some_and(|clause| asks(clause) && clause.lines().start == *line)
    };
    let mut code = source.code_lines(lines);
    code.extend(code.is_empty().then_some(lines.start));
    code.retain(|line| !is_head(line));
    (!code.is_empty()
        && code
            .iter()
            .all(|&line| source.node_on(line).upwards().any(is_bound)))
    .then_some(code)
}
