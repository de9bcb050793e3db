//! Hides the TypeScript that is erased before anything runs.

use super::RULES;
use crate::syntax::{Node, Normalization, SyntaxTree, Visit};

/// Returns `None` for a node that is not TypeScript's own, or that stays.
pub fn visit(node: Node) -> Option<Visit> {
    let is_cast = |one: Node| {
        matches!(
            one.kind(),
            "as_expression" | "satisfies_expression" | "non_null_expression" | "type_assertion"
        )
    };
    if is_cast(node) {
        return Some(Visit::Wrapper(erased_from(node.tree)));
    }
    let parent = node.parent()?;
    let is_cast_away =
        is_cast(parent) && parent.kind() != "type_assertion" && node.previous().is_some();
    let is_erased = is_cast_away || only_names_types(node) || is_erased_word(node, parent);
    is_erased.then(|| Visit::Hidden(erased_from(node.tree)))
}

/// Whether nothing is left of this node once types are erased.
pub fn only_names_types(node: Node) -> bool {
    match node.kind() {
        "import_statement" | "import_specifier" | "export_specifier" => node.has_child("type"),
        "export_statement" => {
            node.has_child("type") || node.child("declaration").is_some_and(only_names_types)
        }
        "public_field_definition" => node.has_child("declare") || node.has_child("abstract"),
        kind => RULES.types.contains(kind),
    }
}

fn is_erased_word(node: Node, parent: Node) -> bool {
    match node.kind() {
        // On a parameter, one of these makes a property.
        "accessibility_modifier" | "readonly" | "override_modifier" => {
            !parent.kind().ends_with("_parameter")
        }
        "?" => matches!(
            parent.kind(),
            "optional_parameter" | "public_field_definition" | "method_definition"
        ),
        "!" => matches!(
            parent.kind(),
            "variable_declarator" | "public_field_definition"
        ),
        "," => node
            .next()
            .or(node.previous())
            .is_some_and(|item| item.kind().ends_with("_specifier") && item.has_child("type")),
        _ => false,
    }
}

/// A compiler may hand the types of what is decorated to the decorator, so there a run must show
/// that they do not matter.
fn erased_from(tree: &SyntaxTree) -> Normalization {
    struct HasDecorators(bool);

    let has_any = || {
        HasDecorators(
            tree.root()
                .descendants()
                .any(|node| node.kind() == "decorator"),
        )
    };
    if tree.remember(has_any).0 {
        Normalization::Typing
    } else {
        Normalization::Annotation
    }
}
