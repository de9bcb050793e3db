//! Recognises Python statements that only write to a log.

use super::effect::is_pure;
use super::lists::EXCUSES;
use super::logger::{
    LoggerEvidence, defines_function, evidence_about, is_named_as_logger, makes_logger,
};
use super::origin::{calls_one_of, comes_from};
use crate::lang::python::syntax::spelling::last_name;
use crate::syntax::Node;

/// Whether this is a log call with harmless arguments, or the line that makes a logger.
pub fn is_log_statement(node: Node) -> bool {
    if node.kind() != "expression_statement" {
        return false;
    }
    match node.only_child() {
        Some(call) if call.kind() == "call" => is_log_call(call),
        Some(assignment) if assignment.kind() == "assignment" => {
            assignment.child("right").is_some_and(makes_logger)
        }
        _ => false,
    }
}

fn is_log_call(call: Node) -> bool {
    let (Some(function), Some(arguments)) = (call.child("function"), call.child("arguments"))
    else {
        return false;
    };
    let method = last_name(function);
    let takes_a_level = method == "log" && arguments.named_children().count() >= 2;
    let writes_a_message = EXCUSES.log_levels.contains(&method) || takes_a_level;
    if !writes_a_message || !is_pure(arguments) {
        return false;
    }
    let Some(object) = receiver(call) else {
        return comes_from(function, &EXCUSES.logging_packages);
    };
    match evidence_about(object) {
        LoggerEvidence::Logger => true,
        LoggerEvidence::OtherObject => false,
        // Loggers are often inherited or imported. But a class beside the call may be its target.
        LoggerEvidence::None => is_named_as_logger(object) && !defines_function(call.tree, &method),
    }
}

/// Returns `log` for `log.info(..)`, and for `log.bind(a=1).info(..)`.
pub fn receiver(call: Node) -> Option<Node> {
    let mut object = call.child("function")?.child("object")?;
    while calls_one_of(object, &EXCUSES.logger_derivers)
        && object.child("arguments").is_some_and(is_pure)
    {
        object = object.child("function")?.child("object")?;
    }
    Some(object)
}
