//! Recognises a statement that only says that it is never reached.

use super::effect::is_pure;
use super::lists::{EXCUSES, holds_any};
use super::origin::calls_one_of;
use crate::lang::python::syntax::spelling::last_name;
use crate::syntax::{Node, NodeRole};

pub fn says_it_is_unreachable(statement: Node) -> bool {
    let says_so: fn(Node, Node) -> bool = match statement.kind() {
        "expression_statement" | "return_statement" => |_, value| is_unreachable_call(value),
        "assert_statement" => is_unreachable_assert,
        "raise_statement" => is_unreachable_raise,
        _ => return false,
    };
    let Some(first) = statement.named_children().next() else {
        return false;
    };
    // Anywhere else it would cut off the statements after it.
    statement.is_last_statement() && says_so(statement, first) && is_in_a_branch_or_after(statement)
}

/// A function that does nothing but fail, or a handler that fails, is meant to be reached.
fn is_in_a_branch_or_after(statement: Node) -> bool {
    let Some(holder) = statement.parent().and_then(Node::parent) else {
        return false;
    };
    match holder.kind() {
        "if_statement" | "elif_clause" | "else_clause" | "case_clause" => true,
        _ => follows_all_cases(statement),
    }
}

/// Whether this runs only where none of the cases before it applied.
fn follows_all_cases(statement: Node) -> bool {
    let holder = statement.parent().and_then(Node::parent);
    let has_cases = |earlier: Node| earlier.is(NodeRole::Guard);
    holder.is_some_and(|holder| matches!(holder.kind(), "else_clause" | "case_clause"))
        || statement.previous().is_some_and(has_cases)
}

fn is_unreachable_call(call: Node) -> bool {
    calls_one_of(call, &EXCUSES.unreachable_functions)
        && call.child("arguments").is_some_and(is_pure)
}

fn is_unreachable_assert(statement: Node, condition: Node) -> bool {
    if !matches!(condition.bytes(), b"False" | b"0") {
        return false;
    }
    let message = statement.named_children().nth(1);
    follows_all_cases(statement) || is_unreachable_assertion(statement, message)
}

fn is_unreachable_raise(statement: Node, error: Node) -> bool {
    let class = last_name(error.child("function").unwrap_or(error));
    let arguments = error.child("arguments");
    let message = arguments.and_then(|arguments| arguments.named_children().next());
    if class == "AssertionError" {
        return is_unreachable_assertion(statement, message);
    }
    let Some(message) = message else {
        return false;
    };
    let text = message.text().to_lowercase();
    let bare_text = text.trim_matches(|letter: char| !letter.is_alphabetic());
    EXCUSES.internal_errors.contains(&class)
        && (EXCUSES.unreachable_words.contains(bare_text)
            || holds_any(&text, &EXCUSES.unreachable_phrases))
}

/// A failed assertion with any other message is a check like any other.
fn is_unreachable_assertion(statement: Node, message: Option<Node>) -> bool {
    let Some(message) = message else {
        return follows_all_cases(statement) || statement.kind() == "assert_statement";
    };
    let text = message.text();
    let only_shows_the_value = matches!(message.kind(), "identifier" | "attribute")
        && statement.parent().and_then(Node::parent).map(Node::kind) != Some("function_definition");
    let names_a_missed_case = only_shows_the_value || holds_any(&text, &EXCUSES.unhandled_words);
    holds_any(&text, &EXCUSES.unreachable_words)
        || holds_any(&text, &EXCUSES.unreachable_phrases)
        || (names_a_missed_case && follows_all_cases(statement))
}
