//! Tells an `assert` that is there for a type checker from one that checks something.

use super::lists::{EXCUSES, holds_any};
use crate::lang::python::syntax::body::is_test;
use crate::lang::python::syntax::usage::{identifiers, parameter_of};
use crate::syntax::Node;

/// Whether this is such as `assert found is not None`, before code that uses `found`.
pub fn only_narrows_a_type(statement: Node) -> bool {
    if statement.kind() != "assert_statement" {
        return false;
    }
    let mut parts = statement.named_children();
    let (Some(condition), Some(function)) = (parts.next(), statement.function()) else {
        return false;
    };
    // A message is written for someone who is expected to see it.
    let has_message_for_callers = parts
        .next()
        .is_some_and(|message| !holds_any(&message.text(), &EXCUSES.checker_words));
    if has_message_for_callers || statement.ancestors().any(is_test) {
        return false;
    }

    let mut tests = vec![condition];
    while let Some(test) = tests.pop() {
        match test.kind() {
            "boolean_operator" | "parenthesized_expression" | "not_operator" => {
                tests.extend(test.named_children());
            }
            _ if narrows(test, function) => {}
            _ => return false,
        }
    }
    true
}

/// What a condition asks about, and the type that it asks for, unless that is "not `None`".
struct TypeTest<'a> {
    subject: Node<'a>,
    wanted: Option<Node<'a>>,
}

fn type_test(test: Node) -> Option<TypeTest> {
    if test.kind() == "call" && test.child_text("function") == "isinstance" {
        let mut arguments = test.child("arguments")?.named_children();
        return Some(TypeTest {
            subject: arguments.next()?,
            wanted: arguments.next(),
        });
    }
    let parts: Vec<Node> = test.children().collect();
    match parts[..] {
        [subject, operator, value] if operator.kind() == "is not" && value.kind() == "none" => {
            Some(TypeTest {
                subject,
                wanted: None,
            })
        }
        _ => None,
    }
}

fn narrows(test: Node, function: Node) -> bool {
    let Some(asked) = type_test(test) else {
        return false;
    };
    let is_plain = !asked
        .subject
        .descendants()
        .any(|part| part.kind() == "call");
    let is_later_use = |node: Node| {
        node.range().start >= test.range().end && node.bytes() == asked.subject.bytes()
    };
    is_plain && function.descendants().any(is_later_use) && !checks_an_argument(&asked, function)
}

/// A checker has nothing to narrow in a parameter with no type, or with the very type asked for.
fn checks_an_argument(asked: &TypeTest, function: Node) -> bool {
    let mut names = function
        .child("parameters")
        .into_iter()
        .flat_map(identifiers);
    let is_subject =
        |name: &Node| name.bytes() == asked.subject.bytes() && parameter_of(*name).is_some();
    let Some(parameter) = names.find(is_subject).and_then(Node::parent) else {
        return false;
    };
    let Some(declared) = parameter.child("type") else {
        return true;
    };
    match asked.wanted {
        Some(wanted) => wanted.bytes() == declared.bytes(),
        None => EXCUSES.plain_types.contains(&declared.text()),
    }
}
