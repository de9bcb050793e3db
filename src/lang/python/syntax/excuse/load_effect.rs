//! Says whether a module does more than define its own names when it is imported.

use super::annotation_reader::{has_unknown_class_decorator, may_have_fields, may_read_signature};
use super::effect::is_pure;
use super::lists::EXCUSES;
use super::logging::is_log_statement;
use super::origin::origin;
use super::routine::is_routine;
use super::unused_import::UnusedImport;
use crate::lang::python::syntax::annotation::is_type_checking_block;
use crate::syntax::{Node, SyntaxTree};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadEffect {
    None,
    /// It extends a class, which matters only where something keeps track of subclasses.
    DefinesSubclass,
    Acts,
}

/// Returns what this import does by loading the module.
pub fn load_effect(import: &UnusedImport, module: &SyntaxTree) -> LoadEffect {
    let mut effect = LoadEffect::None;
    let mut pending = vec![module.root()];
    while let Some(node) = pending.pop() {
        if is_routine(node) || is_type_checking_block(node) {
            continue;
        }
        let acts = match node.kind() {
            "expression_statement" => acts_outside_module(node, import),
            // An unknown decorator may register what it decorates.
            "function_definition" => may_read_signature(node),
            "class_definition" if has_unknown_class_decorator(node) => true,
            "class_definition" if may_have_fields(node) => {
                effect = LoadEffect::DefinesSubclass;
                import.is_marked
            }
            "class_definition" => false,
            _ => {
                pending.extend(node.named_children());
                false
            }
        };
        if acts {
            return LoadEffect::Acts;
        }
    }
    effect
}

/// Returns a regular expression for code that may keep track of subclasses.
pub fn subclass_watcher_pattern() -> String {
    let words: Vec<String> = EXCUSES
        .subclass_watchers
        .iter()
        .map(regex::escape)
        .collect();
    words.join("|")
}

/// Whether this statement is a call, or changes something that may belong to another module.
fn acts_outside_module(statement: Node, import: &UnusedImport) -> bool {
    let Some(expression) = statement.only_child() else {
        return false;
    };
    if is_log_statement(statement) {
        return false;
    }
    let Some(target) = expression.child("left") else {
        return expression.kind() == "call";
    };
    let extends_an_import = expression.kind() == "augmented_assignment" && origin(target).is_some();
    // Most calls in a constant only make its value, so it takes a mark to suspect them.
    let may_register = import.is_marked && !is_pure(expression);
    matches!(target.kind(), "attribute" | "subscript") || extends_an_import || may_register
}
