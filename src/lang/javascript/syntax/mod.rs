//! How JavaScript and TypeScript source is read. One set of rules serves their three grammars.

mod erased;
pub mod modules;
mod shape;
mod signature;
mod unbound;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::lang::braces::{BraceRules, BraceSyntax, Braces, Signature};
use crate::path::RepoPath;
use crate::syntax::{
    Grammar, Import, Mention, Node, NodeRole, Splice, SyntaxTree, Visit, load_lists,
};

pub static JAVASCRIPT: Braces = Braces(&ScriptSyntax::JavaScript);
static TYPESCRIPT: Braces = Braces(&ScriptSyntax::TypeScript);
static TSX: Braces = Braces(&ScriptSyntax::Tsx);

static RULES: LazyLock<BraceRules> =
    LazyLock::new(|| load_lists(include_str!("../grammars/rules.toml")));
const ROLES: &str = include_str!("../grammars/roles.scm");
const TYPED_ROLES: &str = concat!(
    include_str!("../grammars/roles.scm"),
    include_str!("../grammars/typescript.scm")
);
const CONVENTIONS: &str = include_str!("../grammars/conventions.toml");

pub fn dialect_of(path: &RepoPath) -> &'static Braces {
    match path.extension() {
        "ts" | "mts" | "cts" => &TYPESCRIPT,
        "tsx" => &TSX,
        _ => &JAVASCRIPT,
    }
}

#[derive(PartialEq, Eq)]
enum ScriptSyntax {
    JavaScript,
    TypeScript,
    Tsx,
}

impl BraceSyntax for ScriptSyntax {
    fn grammar(&self) -> &'static Grammar {
        static PLAIN: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(tree_sitter_javascript::LANGUAGE.into(), ROLES, CONVENTIONS)
        });
        static TYPED: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
                TYPED_ROLES,
                CONVENTIONS,
            )
        });
        static WITH_JSX: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                tree_sitter_typescript::LANGUAGE_TSX.into(),
                TYPED_ROLES,
                CONVENTIONS,
            )
        });
        match self {
            Self::JavaScript => &PLAIN,
            Self::TypeScript => &TYPED,
            Self::Tsx => &WITH_JSX,
        }
    }

    /// Without a guard that narrows a type, ts-jest and `tsc` refuse code that would run.
    fn without_type_checks(&self, tree: &SyntaxTree) -> Option<Splice> {
        let first = tree
            .root()
            .children()
            .find(|one| !one.is(NodeRole::Preamble))?;
        let start = first.range().start;
        (*self != Self::JavaScript).then(|| Splice::new(start..start, "// @ts-nocheck\n"))
    }

    fn rules(&self) -> &'static BraceRules {
        &RULES
    }

    fn visit(&self, node: Node) -> Option<Visit> {
        erased::visit(node).or_else(|| shape::visit(node))
    }

    fn is_test(&self, function: Node) -> bool {
        let is_test_call = |node: Node| node.is(NodeRole::Test) && node.is(NodeRole::Function);
        is_test_call(function) && !function.ancestors().any(is_test_call)
    }

    fn name_of(&self, node: Node) -> String {
        if node.is(NodeRole::Test) {
            let title = node
                .child("arguments")
                .and_then(|list| list.named_children().next());
            return title.map(shape::text_of_string).unwrap_or_default();
        }
        // A function that is wrapped in a call is known by what that call is given to.
        let wrapper = node.parent().filter(|list| list.kind() == "arguments");
        let value = wrapper.and_then(Node::parent).unwrap_or(node);
        let holder = value
            .parent()
            .filter(|_holder| matches!(value.field(), "value" | "right"));
        let mut named = holder.into_iter().chain(node.descendants().take(4));
        let name = named.find_map(|one| {
            ["name", "key", "property", "left"]
                .into_iter()
                .find_map(|field| one.child(field))
        });
        let declared = || node.descendants().find(|one| one.field() == "name");
        let name = if node.is(NodeRole::Function) {
            name
        } else {
            declared().or(name)
        };
        name.map_or("default".to_owned(), |name| {
            name.child("property").unwrap_or(name).text().into_owned()
        })
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        let as_import = |one: modules::ImportedName| Import {
            name: one.local,
            origin: vec![one.specifier, one.name],
        };
        modules::imported_by(statement)
            .into_iter()
            .map(as_import)
            .collect()
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        if !token.is_leaf() || !RULES.identifiers.contains(token.kind()) {
            let assigned = token
                .parent()
                .filter(|member| token.field() == "property" && member.field() == "left");
            return assigned
                .filter(|member| member.parent_kind() == "assignment_expression")
                .map(|_member| Mention::Sets);
        }
        // Only a type checker reads a type, and a tag in lower case names an element of the page.
        let is_in_type = !RULES.is_at(token, &RULES.declaring)
            && token
                .ancestors()
                .any(|one| RULES.types.contains(one.kind()));
        let is_tag = token.parent_kind().starts_with("jsx_")
            && token.field() == "name"
            && token.bytes().first().is_some_and(u8::is_ascii_lowercase);
        let is_passed_on = token.parent_kind() == "export_specifier"
            && token.ancestors().any(|one| one.child("source").is_some());
        let is_type = token.kind() == "type_identifier" && token.field() != "name";
        (is_in_type || is_tag || is_passed_on || is_type).then_some(Mention::Refers)
    }

    fn signature(&self, function: Node) -> Option<Signature> {
        signature::of(function)
    }

    fn is_passed_as_result(&self, value: Node) -> bool {
        signature::is_passed_to_callback(value)
    }

    fn marking(&self, path: &str) -> String {
        format!("Function({})()", quoted(&making(&quoted(path))))
    }

    fn type_probe(&self, value: Node, mark: &str) -> Option<Vec<Splice>> {
        // A call around part of an optional chain would cut the chain short.
        let is_in_chain = value.field() == "object"
            && value
                .descendants()
                .any(|one| one.kind() == "optional_chain");
        if is_in_chain
            || value.parent_kind() == "jsx_attribute"
            || value.ancestors().any(|one| one.kind() == "enum_body")
        {
            return None;
        }
        let path = format!("{} + (Array.isArray(v) ? 'array' : typeof v)", quoted(mark));
        let noting = format!(
            "Function('v', {})",
            quoted(&format!("{}; return v", making(&path)))
        );
        let opening = match self {
            Self::JavaScript => format!("{noting}("),
            Self::TypeScript | Self::Tsx => format!("({noting} as <T>(v: T) => T)("),
        };
        let (start, end) = (value.range().start, value.range().end);
        Some(vec![
            Splice::new(start..start, JAVASCRIPT.key_before(value) + &opening),
            Splice::new(end..end, ")"),
        ])
    }

    fn unbound(&self, tree: &SyntaxTree) -> BTreeSet<String> {
        unbound::in_file(tree, &JAVASCRIPT)
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Returns code that creates a file once. It is compiled at run time, so no type checker sees it, and
/// no name of the project's hides one that it uses. Tests seldom replace the function that it calls.
fn making(path: &str) -> String {
    format!(
        "const p = {path}, s = globalThis[Symbol.for('witness')] ??= new Set(); \
         if (!s.has(p)) {{ s.add(p); const fs = process.getBuiltinModule('fs'); try {{ fs.symlinkSync('.', p) }} catch {{}} }}"
    )
}
