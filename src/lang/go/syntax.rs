//! How Go source is read.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::braces::{BraceRules, BraceSyntax, Braces, Parameter, Signature};
use crate::syntax::notation::{GLOB_IMPORT, NAME_SEPARATOR};
use crate::syntax::{Grammar, Import, Mention, Node, NodeRole, Normalization, Visit, load_lists};

pub static DIALECT: Braces = Braces(&GoSyntax);

/// A probe calls this function, which the build adds to the probe's package.
pub const MARKING_FUNCTION: &str = "witnessMark";

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let roles = include_str!("grammars/roles.scm");
    Grammar::new(
        tree_sitter_go::LANGUAGE.into(),
        roles,
        include_str!("grammars/conventions.toml"),
    )
});
static RULES: LazyLock<BraceRules> =
    LazyLock::new(|| load_lists(include_str!("grammars/rules.toml")));

static TEST_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(Test|Fuzz|Example)($|\P{Ll})"));
static EXPECTED_OUTPUT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)//\s*(unordered )?output:"));
/// This finds the name that a package has by custom, in its import path.
static PACKAGE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)([./]v\d+|[-.]go)?$"));

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("a fixed pattern")
}

struct GoSyntax;

impl BraceSyntax for GoSyntax {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn rules(&self) -> &'static BraceRules {
        &RULES
    }

    fn visit(&self, node: Node) -> Option<Visit> {
        match node.kind() {
            "comment"
                if node
                    .next()
                    .is_some_and(|next| next.bytes() == b"import \"C\"") =>
            {
                Some(Visit::Whole)
            }
            // Such an import is there for its effect.
            "import_spec" if node.child_text("name") == "_" => Some(Visit::Whole),
            "import_declaration" | "import_spec_list" => Some(Visit::Children),
            "import" | "(" | ")" if node.parent_kind().starts_with("import_") => {
                Some(Visit::Hidden(Normalization::Import))
            }
            "interface_type" if node.named_children().next().is_none() => {
                Some(Visit::Text(b"any".to_vec()))
            }
            "var_declaration" if node.bytes().starts_with(b"var _ ") && is_type_check(node) => {
                Some(Visit::Hidden(Normalization::Typing))
            }
            _ => None,
        }
    }

    fn is_test(&self, function: Node) -> bool {
        let name = function.child_text("name");
        let is_run = match &*name {
            "TestMain" => false,
            _ if name.starts_with("Example") => EXPECTED_OUTPUT.is_match(&function.text()),
            _ => true,
        };
        is_run && function.kind() == "function_declaration" && TEST_NAME.is_match(&name)
    }

    fn name_of(&self, node: Node) -> String {
        let named = node
            .descendants()
            .find_map(|one| one.child("name").filter(|_name| one.field() != "receiver"));
        let own = node
            .child("name")
            .or(named)
            .map(Node::text)
            .unwrap_or_default();
        let mut receiver = node
            .child("receiver")
            .into_iter()
            .flat_map(Node::descendants);
        match receiver.find(|one| one.kind() == "type_identifier") {
            Some(owner) => format!("{}{NAME_SEPARATOR}{own}", owner.text()),
            None => own.into_owned(),
        }
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        let written = statement.child_text("path");
        let path = written.trim_matches(['"', '`']);
        let name = match &*statement.child_text("name") {
            "" => package_name(path).to_owned(),
            "." => GLOB_IMPORT.to_owned(),
            name => name.to_owned(),
        };
        vec![Import {
            name,
            origin: vec![path.to_owned()],
        }]
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        is_import_path(token).then_some(Mention::Imports)
    }

    fn name_in<'a>(&self, token: Node<'a>) -> Cow<'a, str> {
        if is_import_path(token) {
            package_name(&token.text()).to_owned().into()
        } else {
            token.text()
        }
    }

    fn signature(&self, function: Node) -> Option<Signature> {
        let results = match function.child("result") {
            None => Vec::new(),
            Some(list) if list.kind() == "parameter_list" => parameters(list)
                .into_iter()
                .map(|one| one.type_name)
                .collect(),
            Some(only) => vec![only.text().into_owned()],
        };
        Some(Signature {
            parameters: parameters(function.child("parameters")?),
            results,
        })
    }

    fn marking(&self, path: &str) -> String {
        format!("{MARKING_FUNCTION}({})", serde_json::Value::from(path))
    }
}

/// Returns one for each name. A parameter with no name gets the name `_`.
fn parameters(list: Node) -> Vec<Parameter> {
    let mut found = Vec::new();
    for declaration in list.named_children() {
        let names = declaration.children().filter(|one| one.field() == "name");
        let mut names: Vec<String> = names.map(|name| name.text().into_owned()).collect();
        if names.is_empty() {
            names.push("_".to_owned());
        }
        let prefix = if declaration.has_child("...") {
            "[]"
        } else {
            ""
        };
        let type_name = format!("{prefix}{}", declaration.child_text("type"));
        found.extend(names.into_iter().map(|name| Parameter {
            name,
            type_name: type_name.clone(),
        }));
    }
    found
}

/// Whether a declaration of `_` only has the compiler check that a type implements an interface.
fn is_type_check(declaration: Node) -> bool {
    let mut calls = declaration
        .descendants()
        .filter(|one| one.kind() == "call_expression");
    calls.all(|call| call.child_text("arguments") == "(nil)")
}

fn is_import_path(token: Node) -> bool {
    let literal = token.parent().filter(|one| one.field() == "path");
    token.is_named()
        && literal
            .and_then(Node::parent)
            .is_some_and(|one| one.is(NodeRole::Import))
}

fn package_name(path: &str) -> &str {
    let found = PACKAGE_NAME.captures(path).and_then(|parts| parts.get(1));
    found.map_or(path, |name| name.as_str())
}
