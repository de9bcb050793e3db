//! Recognises Python that nobody writes a test for: the package's version, help text, the message
//! of an `assert`, the block that runs a module as a script, and `__hash__`.

use super::effect::is_pure;
use super::lists::EXCUSES;
use super::origin::calls_one_of;
use crate::lang::python::syntax::scope::{class_of_member, is_at_module_level};
use crate::lang::python::syntax::usage::identifiers;
use crate::syntax::Node;

pub fn is_routine(node: Node) -> bool {
    match node.kind() {
        "expression_statement" => node.only_child().is_some_and(is_routine_assignment),
        "keyword_argument" => is_help_argument(node),
        "," => comes_with_help_argument(node) || node.next().is_some_and(is_assert_message),
        _ if is_assert_message(node) => true,
        "if_statement" => is_skipped_on_import(node) && node.child("alternative").is_none(),
        "block" => node.field() == "consequence" && node.parent().is_some_and(is_skipped_on_import),
        "function_definition" => computes_hash(node),
        _ => false,
    }
}

/// Whether this is the text after the condition of an `assert`, which only a failure shows.
fn is_assert_message(node: Node) -> bool {
    let follows_the_condition = node.previous().is_some_and(|comma| comma.kind() == ",");
    node.parent_kind() == "assert_statement" && follows_the_condition && is_pure(node)
}

fn is_routine_assignment(assignment: Node) -> bool {
    let (Some(target), Some(value)) = (assignment.child("left"), assignment.child("right")) else {
        return false;
    };
    if assignment.kind() != "assignment" {
        return false;
    }
    let Some(class) = assignment.parent().and_then(class_of_member) else {
        return holds_version(target, value) && is_at_module_level(target);
    };
    match target.bytes() {
        // With `None` the class cannot be hashed, which a test can show.
        b"__hash__" => value.kind() != "none",
        b"help" => is_text(value) && class.child_text("superclasses").contains("Command"),
        _ => false,
    }
}

fn holds_version(target: Node, value: Node) -> bool {
    let name = target.text();
    if EXCUSES.version_names.contains(&name) {
        return true;
    }
    EXCUSES.possible_version_names.contains(&name)
        && (is_release_number(value) || is_part_of_version(target))
}

/// Whether this is such as `"1.2.3"` or `"1.2.3rc1"`. The version of a format is seldom so long.
fn is_release_number(value: Node) -> bool {
    let text = value.text();
    let parts: Vec<&str> = text.trim_matches(['"', '\'']).split('.').collect();
    let is_number = |part: &&str| part.starts_with(|letter: char| letter.is_ascii_digit());
    value.kind() == "string" && parts.len() >= 3 && parts[..3].iter().all(is_number)
}

/// Whether a statement of the module uses this name together with such as `__version__`.
fn is_part_of_version(name: Node) -> bool {
    let statements = name.tree.root().named_children();
    let mut assignments = statements.filter_map(Node::only_child);
    assignments.any(|assignment| {
        EXCUSES
            .version_names
            .contains(&assignment.child_text("left"))
            && identifiers(assignment).any(|other| other.bytes() == name.bytes())
    })
}

fn is_help_argument(argument: Node) -> bool {
    if argument.kind() != "keyword_argument" {
        return false;
    }
    let call = argument.parent().and_then(Node::parent);
    let (Some(call), Some(value)) = (call, argument.child("value")) else {
        return false;
    };
    let keyword = argument.child_text("name");
    let builds_command_line = || calls_one_of(call, &EXCUSES.command_line_builders);
    if EXCUSES.help_keywords.contains(&keyword) {
        return is_text(value) || (builds_command_line() && is_pure(value));
    }
    EXCUSES.command_line_help_keywords.contains(&keyword) && builds_command_line() && is_pure(value)
}

/// Whether this is a string, which may be translated or formatted.
fn is_text(value: Node) -> bool {
    let is_literal = |part: Node| part.kind() == "string" && part.parent_kind() != "subscript";
    value.descendants().any(is_literal) && is_pure(value)
}

/// Whether the call would lack this comma if it had no help text.
fn comes_with_help_argument(comma: Node) -> bool {
    if comma.parent_kind() != "argument_list" {
        return false;
    }
    let is_argument = |node: &Node| node.is_named() && node.kind() != "comment";
    comma.next().is_some_and(is_help_argument)
        || comma.earlier().filter(is_argument).all(is_help_argument)
}

/// Whether this is `if __name__ == "__main__":`, or the `if False:` that a mutant makes of it.
fn is_skipped_on_import(statement: Node) -> bool {
    if statement.kind() != "if_statement" || statement.parent_kind() != "module" {
        return false;
    }
    let condition = statement.child_text("condition");
    let condition = condition.replace([' ', '(', ')'], "").replace('\'', "\"");
    matches!(
        condition.as_str(),
        "__name__==\"__main__\"" | "\"__main__\"==__name__" | "False"
    )
}

/// A constant is a correct hash, so no test can fail on one. A method that refuses is another thing.
fn computes_hash(function: Node) -> bool {
    let raises = |node: Node| node.kind() == "raise_statement";
    function.child_text("name") == "__hash__"
        && class_of_member(function).is_some()
        && !function.descendants().any(raises)
}
