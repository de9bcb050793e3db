//! Tells a logging library's loggers from other objects, by what a file gives to their names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::effect::is_pure;
use super::lists::EXCUSES;
use super::origin::{calls_one_of, comes_from};
use crate::lang::python::syntax::spelling::last_name;
use crate::lang::python::syntax::usage::identifiers;
use crate::syntax::{Node, SyntaxTree};

/// What a file shows of an object. Where it shows several things, the last one here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoggerEvidence {
    None,
    Logger,
    OtherObject,
}

/// What a file gives to each name, such as `log` or `self.log`, and the functions that it defines.
#[derive(Default)]
struct GivenValues {
    evidence: HashMap<String, LoggerEvidence>,
    functions: HashSet<String>,
}

impl GivenValues {
    fn add(&mut self, target: Option<Node>, evidence: LoggerEvidence) {
        if let Some(target) = target {
            let known = self.evidence.entry(target.text().into_owned());
            let known = known.or_insert(evidence);
            *known = evidence.max(*known);
        }
    }
}

fn given_values(tree: &SyntaxTree) -> Arc<GivenValues> {
    tree.remember(|| {
        let mut given = GivenValues::default();
        for node in tree.root().descendants() {
            match node.kind() {
                "assignment" => given.add(node.child("left"), evidence_in(node, "right")),
                "typed_parameter" | "typed_default_parameter" => {
                    given.add(node.named_children().next(), evidence_in(node, "value"));
                }
                "function_definition" => {
                    given.functions.insert(node.child_text("name").into_owned());
                }
                _ => {}
            }
        }
        given
    })
}

/// Reads the annotation of an assignment or parameter or, failing that, its value.
fn evidence_in(binding: Node, value_field: &str) -> LoggerEvidence {
    if let Some(annotation) = binding.child("type") {
        let text = annotation.text();
        let mut words = text.split(|letter: char| !letter.is_alphanumeric());
        if words.any(|word| EXCUSES.logger_types.contains(word)) {
            return LoggerEvidence::Logger;
        }
        return LoggerEvidence::OtherObject;
    }
    let Some(value) = binding.child(value_field) else {
        return LoggerEvidence::None;
    };
    // The value may be such as `logger or logging.getLogger()`.
    let has_a_logger = value.kind() != "call" && value.named_children().any(makes_logger);
    if makes_logger(value) || has_a_logger {
        LoggerEvidence::Logger
    } else if may_be_a_logger(value) {
        LoggerEvidence::None
    } else {
        LoggerEvidence::OtherObject
    }
}

fn may_be_a_logger(value: Node) -> bool {
    value.kind() == "none"
        || is_named_as_logger(value)
        || derives_logger(value)
        || may_wrap_logger_maker(value)
}

/// Whether this is such as `init_logger(__name__)`. A class that is given the name makes its own kind.
fn may_wrap_logger_maker(call: Node) -> bool {
    let is_function = |callee: Node| !last_name(callee).contains(char::is_uppercase);
    call.child_text("arguments") == "(__name__)" && call.child("function").is_some_and(is_function)
}

/// Whether this is such as `logging.getLogger("a")`.
pub fn makes_logger(call: Node) -> bool {
    calls_one_of(call, &EXCUSES.logger_makers) && call.child("arguments").is_some_and(is_pure)
}

/// Whether this is such as `log.bind(user=user)`.
fn derives_logger(call: Node) -> bool {
    let mut names = identifiers(call);
    calls_one_of(call, &EXCUSES.logger_derivers) && names.any(is_named_as_logger)
}

pub fn is_named_as_logger(object: Node) -> bool {
    let name = last_name(object).to_lowercase();
    EXCUSES.logger_names.contains(name.trim_matches('_'))
}

pub fn evidence_about(object: Node) -> LoggerEvidence {
    if makes_logger(object) {
        return LoggerEvidence::Logger;
    }
    let given = given_values(object.tree);
    match given.evidence.get(&*object.text()) {
        Some(&evidence) => evidence,
        None if comes_from(object, &EXCUSES.logging_packages) => LoggerEvidence::Logger,
        None => LoggerEvidence::None,
    }
}

pub fn defines_function(tree: &SyntaxTree, name: &str) -> bool {
    given_values(tree).functions.contains(name)
}

/// Whether the file gives this name to something that is no logger.
pub fn binds_to_other_than_logger(tree: &SyntaxTree, name: &str) -> bool {
    given_values(tree).evidence.get(name) == Some(&LoggerEvidence::OtherObject)
}
