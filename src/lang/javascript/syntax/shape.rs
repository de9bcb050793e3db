//! Says what a node adds to the shape of its file, where JavaScript differs from other languages.

use itertools::Itertools;

use super::modules::{exported_object, is_require};
use crate::syntax::{Node, NodeRole, Normalization, Visit};

pub fn visit(node: Node) -> Option<Visit> {
    let in_parameters = || node.parent_kind() == "formal_parameters";
    Some(match node.kind() {
        "string" if node.parent_kind() != "jsx_attribute" => {
            Visit::Text(format!("\"{}", text_of_string(node)).into())
        }
        "jsx_text" => jsx_words(node),
        // An arrow function's one parameter needs no parentheses.
        "formal_parameters" | "required_parameter" | "optional_parameter" => Visit::Children,
        "(" | ")" if in_parameters() => Visit::Nothing,
        // Parentheses end an optional chain.
        "parenthesized_expression" if node.field() == "object" && node.text().contains("?.") => {
            Visit::Whole
        }
        "statement_block" if has_spare_braces(node) => Visit::Children,
        "{" | "}" if node.parent().is_some_and(has_spare_braces) => Visit::Nothing,
        "empty_statement" if node.is_statement() => Visit::Nothing,
        // Such an import is there for its effect.
        "import_statement" if !node.has_child("import_clause") => Visit::Whole,
        "export_statement" if node.child("declaration").is_some() && !node.has_child("default") => {
            Visit::Wrapper(Normalization::Typing)
        }
        "export"
            if node
                .next()
                .is_some_and(|next| next.field() == "declaration") =>
        {
            Visit::Hidden(Normalization::Typing)
        }
        "export_statement" if node.has_child("export_clause") && !node.text().contains(" as ") => {
            Visit::Hidden(Normalization::Import)
        }
        "export_statement" if node.has_child("*") => Visit::Hidden(Normalization::Import),
        "expression_statement" if only_lists_exports(node) => Visit::Hidden(Normalization::Import),
        "let" | "const" if node.parent().is_some_and(|one| !is_require(one)) => {
            Visit::Replaced(Normalization::Typing, b"let".to_vec())
        }
        _ => return None,
    })
}

/// Whether this branch of an `if` or a loop is one simple statement in braces.
fn has_spare_braces(block: Node) -> bool {
    let is_simple = |statement: Node| {
        matches!(
            statement.kind(),
            "expression_statement"
                | "return_statement"
                | "throw_statement"
                | "break_statement"
                | "continue_statement"
        )
    };
    let may_be_bare = matches!(
        block.parent_kind(),
        "if_statement" | "else_clause" | "for_statement" | "for_in_statement" | "while_statement"
    );
    block.kind() == "statement_block" && may_be_bare && block.only_child().is_some_and(is_simple)
}

/// Returns what stands between a string's quotes, or else the node's whole text.
pub fn text_of_string(node: Node) -> String {
    let text = node.text();
    if !matches!(node.kind(), "string" | "template_string") || text.len() < 2 {
        return text.into_owned();
    }
    let inside = text.get(1..text.len() - 1).unwrap_or_default();
    inside
        .split("\\\\")
        .map(|part| part.replace("\\'", "'").replace("\\\"", "\""))
        .join("\\\\")
}

/// JSX drops the space around each line break, and joins the lines with one space.
fn jsx_words(node: Node) -> Visit {
    let text = node.text();
    let last = text.matches('\n').count();
    let lines = text.split('\n').enumerate().map(|(place, line)| {
        let line = if place > 0 { line.trim_start() } else { line };
        if place < last { line.trim_end() } else { line }
    });
    let words = lines.filter(|line| !line.is_empty()).join(" ");
    if words.is_empty() {
        Visit::Nothing
    } else {
        Visit::Text(words.into())
    }
}

/// Whether this is `module.exports = { a, b }`.
fn only_lists_exports(statement: Node) -> bool {
    let object = statement.only_child().and_then(exported_object);
    let is_name =
        |item: Node| item.kind() == "shorthand_property_identifier" || item.is(NodeRole::Comment);
    object.is_some_and(|object| object.named_children().all(is_name))
}
