//! How Swift source is read.

use std::sync::LazyLock;

use crate::lang::braces::statement::first_word;
use crate::lang::braces::{BraceRules, BraceSyntax, Braces, Parameter, Signature};
use crate::syntax::notation::GLOB_IMPORT;
use crate::syntax::{
    Grammar, Import, Mention, Node, NodeRole, Normalization, Splice, SyntaxTree, Visit, load_lists,
};

pub static DIALECT: Braces = Braces(&SwiftSyntax);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let roles = include_str!("grammars/roles.scm");
    Grammar::new(
        tree_sitter_swift::LANGUAGE.into(),
        roles,
        include_str!("grammars/conventions.toml"),
    )
});
static RULES: LazyLock<BraceRules> =
    LazyLock::new(|| load_lists(include_str!("grammars/rules.toml")));

/// Probes and the switch use this module. To import Foundation would change what some methods of
/// strings do, all through the module: `"a".contains("")` becomes false.
pub const C_LIBRARY: &str = if cfg!(target_os = "macos") {
    "Darwin"
} else {
    "Glibc"
};

/// Returns what ends a file that has a probe or a switch.
pub fn import_of_c_library() -> String {
    format!("\nimport {C_LIBRARY}\n")
}

/// These only advise the compiler.
const INERT_ATTRIBUTES: [&str; 6] = [
    "@available",
    "@discardableResult",
    "@frozen",
    "@inlinable",
    "@inline",
    "@usableFromInline",
];

/// The two libraries that tests are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestLibrary {
    XcTest,
    SwiftTesting,
}

/// Returns the library that runs this function, if it is a test.
pub fn library_of(function: Node) -> Option<TestLibrary> {
    let modifiers = function
        .children()
        .filter(|one| one.kind() == "modifiers")
        .flat_map(Node::children);
    let mut words =
        modifiers.map(|one| one.text().split('(').next().unwrap_or_default().to_owned());
    if words.any(|word| word == "@Test" || word == "@Testing.Test") {
        return Some(TestLibrary::SwiftTesting);
    }
    let holder = function.parent()?.parent()?;
    let is_hidden = |one: Node| {
        matches!(
            one.bytes(),
            b"private" | b"fileprivate" | b"static" | b"class"
        )
    };
    let is_test_method = function.kind() == "function_declaration"
        && function.child_text("name").starts_with("test")
        && !function.has_child("parameter")
        && !function
            .descendants()
            .take_while(|one| one.field() != "name")
            .any(is_hidden)
        && matches!(
            &*holder.child_text("declaration_kind"),
            "class" | "extension"
        );
    is_test_method.then_some(TestLibrary::XcTest)
}

struct SwiftSyntax;

impl BraceSyntax for SwiftSyntax {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn rules(&self) -> &'static BraceRules {
        &RULES
    }

    fn visit(&self, node: Node) -> Option<Visit> {
        let is_inert = || {
            INERT_ATTRIBUTES
                .iter()
                .any(|name| node.text().split('(').next() == Some(name))
        };
        match node.kind() {
            "modifiers" => Some(Visit::Children),
            "attribute" if is_inert() => Some(Visit::Hidden(Normalization::Annotation)),
            "visibility_modifier" => Some(Visit::Hidden(Normalization::Typing)),
            "inheritance_modifier" if node.bytes() == b"final" => {
                Some(Visit::Hidden(Normalization::Typing))
            }
            // The grammar does not know how tightly each operator binds, so only these are surely spare.
            "tuple_expression" if has_spare_parentheses(node) => Some(Visit::Children),
            "(" | ")" if node.parent().is_some_and(has_spare_parentheses) => Some(Visit::Nothing),
            "control_transfer_statement" if is_spare_return(node) => {
                Some(Visit::Wrapper(Normalization::LastReturn))
            }
            "return" if node.parent().is_some_and(is_spare_return) => {
                Some(Visit::Hidden(Normalization::LastReturn))
            }
            _ => None,
        }
    }

    fn is_test(&self, function: Node) -> bool {
        library_of(function).is_some()
    }

    fn name_of(&self, node: Node) -> String {
        let name = node.child_text("name");
        name.split(" <").next().unwrap_or_default().to_owned()
    }

    fn imports(&self, statement: Node) -> Vec<Import> {
        let modules = statement
            .children()
            .filter(|one| one.kind() == "identifier");
        let import = |module: Node| Import {
            name: GLOB_IMPORT.to_owned(),
            origin: vec![module.text().into_owned(), GLOB_IMPORT.to_owned()],
        };
        modules.map(import).collect()
    }

    fn mention(&self, token: Node) -> Option<Mention> {
        let holder = token
            .parent()
            .filter(|_holder| token.kind() == "simple_identifier")?;
        // Callers spell the name of a parameter that has no label of its own.
        let is_label = holder.kind() == "parameter" && holder.child("external_name").is_none();
        let is_property = token.field() == "bound_identifier"
            && holder
                .parent()
                .and_then(Node::parent)
                .is_some_and(|list| list.field() == "body");
        // Only a name after a dot is a member, and not one after `!` or `-`.
        let is_operand = holder.kind() == "prefix_expression" && first_word(holder) != b".";
        if is_label || is_property {
            Some(Mention::Declares)
        } else {
            is_operand.then_some(Mention::Reads)
        }
    }

    fn signature(&self, function: Node) -> Option<Signature> {
        let result = match function.kind() {
            "function_declaration" => function
                .children()
                .find(|one| one.kind() == "->")
                .and_then(Node::next),
            "property_declaration" if function.child("body")?.has_child("statements") => function
                .children()
                .find(|one| one.kind() == "type_annotation")?
                .named_children()
                .last(),
            _ => return None,
        };
        let parameter = |node: Node| Parameter {
            name: node.child_text("name").into_owned(),
            type_name: node
                .children()
                .last()
                .map(Node::text)
                .unwrap_or_default()
                .into_owned(),
        };
        let results = result
            .map(|one| one.text().into_owned())
            .filter(|name| name != "Void");
        Some(Signature {
            parameters: function
                .children()
                .filter(|one| one.kind() == "parameter")
                .map(parameter)
                .collect(),
            results: Vec::from_iter(results),
        })
    }

    fn marking(&self, path: &str) -> String {
        format!("_ = {C_LIBRARY}.mkdir({path:?}, 0o700)")
    }

    fn marking_support(&self, tree: &SyntaxTree) -> Option<Splice> {
        let end = tree.text().len();
        Some(Splice::new(end..end, import_of_c_library()))
    }

    fn gives_value(&self, statement: Node) -> bool {
        let Some(list) = statement
            .parent()
            .filter(|list| list.is(NodeRole::Block) && list.only_child().is_some())
        else {
            return false;
        };
        is_expression(statement) && wants_a_value(list)
    }

    /// A call loses its last argument, if that has no label. This compiles where the arguments are a list.
    fn last_resorts(&self, value: Node) -> Vec<Splice> {
        let suffix = value.children().filter(|one| one.kind() == "call_suffix");
        let lists = suffix
            .flat_map(Node::children)
            .filter(|one| one.kind() == "value_arguments");
        match Vec::from_iter(lists.flat_map(Node::named_children))[..] {
            [.., before, last] if last.child("name").is_none() => {
                vec![Splice::new(before.range().end..last.range().end, "")]
            }
            _ => Vec::new(),
        }
    }

    fn never_taken(&self, conditional: Node) -> Option<Splice> {
        // The branch needs what the conditions bind, so they stay.
        let start = conditional.children().nth(1)?.range().start;
        Some(Splice::new(start..start, "false, "))
    }

    fn removal(&self, statement: Node) -> Option<Splice> {
        let list = statement.parent()?;
        let binds_a_name =
            statement.kind() == "guard_statement" && statement.child("bound_identifier").is_some();
        let must_leave = list.parent_kind() == "guard_statement" && statement.is_last_statement();
        if binds_a_name || must_leave {
            None
        } else if list.parent_kind() == "switch_entry" && list.only_child().is_some() {
            (statement.bytes() != b"break").then(|| Splice::new(statement.range(), "break"))
        } else if statement.tree.text()[statement.range().end..].starts_with(b";") {
            // A semicolon may not stand by itself.
            Some(Splice::new(
                statement.range().start..statement.range().end + 1,
                "",
            ))
        } else {
            Some(Splice::removing(statement))
        }
    }
}

/// An `if` or a `switch` is one only if it has every branch, and each of them gives a value or leaves.
fn is_expression(statement: Node) -> bool {
    let is_one_expression = |list: Node| {
        list.only_child().is_some_and(|only| {
            is_expression(only) || matches!(first_word(only), b"throw" | b"fatalError")
        })
    };
    match statement.kind() {
        "if_statement" => {
            let mut chained = statement
                .children()
                .filter(|one| one.kind() == "if_statement");
            statement.has_child("else")
                && branches(statement).all(is_one_expression)
                && chained.all(is_expression)
        }
        "switch_statement" => {
            let arms = statement.children().filter(|one| one.is(NodeRole::Arm));
            arms.flat_map(branches).all(is_one_expression)
        }
        "self_expression" => true,
        kind => RULES.values.contains(kind) && !statement.is(NodeRole::Guard),
    }
}

fn branches(holder: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    holder.children().filter(|one| one.is(NodeRole::Block))
}

/// Whether an expression that is all of this list of statements is a result.
fn wants_a_value(list: Node) -> bool {
    let Some(holder) = list.parent() else {
        return false;
    };
    match holder.kind() {
        "lambda_literal" | "computed_property" | "computed_getter" => true,
        "function_body" => holder
            .parent()
            .and_then(|one| SwiftSyntax.signature(one))
            .is_some_and(|one| !one.results.is_empty()),
        "if_statement" | "switch_entry" => {
            let mut outer = holder.upwards();
            outer
                .find(|one| one.parent_kind() == "statements")
                .is_some_and(|one| SwiftSyntax.gives_value(one))
        }
        _ => false,
    }
}

/// Whether these parentheses hold all of a condition, a result or a variable's value.
fn has_spare_parentheses(node: Node) -> bool {
    let is_whole = matches!(
        node.parent_kind(),
        "if_statement" | "while_statement" | "control_transfer_statement" | "property_declaration"
    );
    node.kind() == "tuple_expression" && node.children().count() == 3 && is_whole
}

/// Whether this `return` is all of a function that would give the same value without the word.
fn is_spare_return(statement: Node) -> bool {
    let list = statement
        .parent()
        .filter(|list| list.only_child().is_some());
    statement.child("result").is_some()
        && first_word(statement) == b"return"
        && list.is_some_and(|list| {
            matches!(
                list.parent_kind(),
                "function_body" | "computed_property" | "computed_getter"
            )
        })
}
