//! Recognises Python statements that only write to a log.

use super::lists::NAMES;
use super::spelling::last_name;
use crate::syntax::Node;

/// Whether this is a log call with harmless arguments, or the line that makes a module's logger.
pub fn is_log_statement(node: Node) -> bool {
    if node.kind() != "expression_statement" {
        return false;
    }
    let Some(expression) = node.only_child() else {
        return false;
    };
    (is_log_call(expression) || makes_module_logger(expression))
        && !expression.descendants().skip(1).any(may_have_effect)
}

fn is_log_call(expression: Node) -> bool {
    let Some(method) = expression.child("function") else {
        return false;
    };
    expression.kind() == "call"
        && NAMES.log_methods.contains(&method.child_text("attribute"))
        && method.child("object").is_some_and(is_logger)
}

/// Whether this is such as `log`, `self._logger` or `logging.getLogger("a")`.
fn is_logger(object: Node) -> bool {
    let name = last_name(object.child("function").unwrap_or(object)).to_lowercase();
    let last_word = name.rsplit('_').next().unwrap_or_default();
    NAMES.loggers.contains(last_word)
}

fn makes_module_logger(expression: Node) -> bool {
    expression.kind() == "assignment"
        && expression.child_text("right") == "logging.getLogger(__name__)"
        && expression.function().is_none()
}

fn may_have_effect(node: Node) -> bool {
    if node.kind() != "call" {
        return NAMES.has_effects.contains(node.kind());
    }
    let is_pure = |function: Node| NAMES.pure_functions.contains(&last_name(function));
    !node.child("function").is_some_and(is_pure)
}
