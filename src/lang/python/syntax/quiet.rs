//! Python that runs but changes no result: typing, log calls, imports and a last `return None`.

use super::guard::is_last;
use super::scope::is_type_checking;
use super::shape::{annotated_function, decorator_name};
use crate::syntax::Normalization;
use crate::syntax::Visit;
use crate::syntax::{Node, NodeRole};

const TYPE_MAKERS: &[&str] = &["TypeVar", "ParamSpec", "TypeVarTuple", "NewType"];
const TYPE_FORMS: &[&str] = &[
    "Union", "Optional", "Callable", "Literal", "Dict", "List", "Set", "Tuple", "Type", "Mapping",
    "Sequence", "Iterable", "Iterator", "dict", "list", "set", "tuple",
];
const LOG_METHODS: &[&str] = &[
    "debug",
    "info",
    "warning",
    "warn",
    "error",
    "exception",
    "critical",
    "log",
];
/// Calls that only look at their arguments.
const READERS: &[&str] = &[
    "len",
    "str",
    "repr",
    "type",
    "id",
    "int",
    "float",
    "round",
    "format",
    "getLogger",
    "getattr",
];

pub fn visit(node: Node) -> Option<Visit> {
    let normalization = match node.kind() {
        "call" if is_cast(node) => return Some(Visit::Wrapper(Normalization::Typing)),
        "argument_list" if node.parent().is_some_and(is_cast) => {
            return Some(Visit::Wrapper(Normalization::Typing));
        }
        _ if is_around_a_cast_value(node) => Normalization::Typing,
        "type" if annotated_function(node).is_some() || annotates_an_unread_variable(node) => {
            Normalization::Typing
        }
        "type_parameter" if node.field() == "type_parameters" => Normalization::Typing,
        "type_alias_statement" => Normalization::Typing,
        "if_statement" if is_type_checking(node) && node.child("alternative").is_none() => {
            Normalization::Typing
        }
        "block" if node.field() == "consequence" && node.parent().is_some_and(is_type_checking) => {
            Normalization::Typing
        }
        "decorated_definition"
            if node
                .children()
                .any(|part| part.is(NodeRole::Attribute) && decorator_name(part) == "overload") =>
        {
            Normalization::Typing
        }
        "function_definition" if is_overridden_stub(node) => Normalization::Typing,
        "expression_statement" if node.only_child().is_some_and(is_type_alias) => {
            Normalization::Typing
        }
        "expression_statement" if node.only_child().is_some_and(is_logging) => {
            Normalization::Logging
        }
        "pass_statement" => Normalization::Logging,
        "expression_statement"
            if node
                .only_child()
                .is_some_and(|all| all.child_text("left") == "__all__") =>
        {
            Normalization::Import
        }
        _ if node.is(NodeRole::Import) => Normalization::Import,
        "return_statement"
            if node.named_children().all(|value| value.kind() == "none") && is_last(node) =>
        {
            Normalization::LastReturn
        }
        _ => return None,
    };
    Some(Visit::Hidden(normalization))
}

/// An overload whose decorator a hunk took away: a later definition takes its name all the same.
fn is_overridden_stub(function: Node) -> bool {
    let is_namesake = |later: Node| {
        later
            .child("definition")
            .unwrap_or(later)
            .child_text("name")
            == function.child_text("name")
    };
    function.child_text("body") == "..."
        && function.is_statement()
        && function.later().any(is_namesake)
}

fn last_name(node: Node) -> String {
    node.child("attribute").unwrap_or(node).text().into_owned()
}

fn is_cast(call: Node) -> bool {
    call.kind() == "call"
        && matches!(
            &*call.child_text("function"),
            "cast" | "t.cast" | "typing.cast" | "tp.cast" | "typing_extensions.cast"
        )
        && call
            .child("arguments")
            .is_some_and(|arguments| arguments.named_children().count() == 2)
        && bstr::ByteSlice::contains_str(call.tree.text(), "typing")
}

/// All of `cast(T, value)` but the value.
fn is_around_a_cast_value(node: Node) -> bool {
    match node.parent() {
        Some(call) if node.field() == "function" => is_cast(call),
        Some(list) if list.kind() == "argument_list" => {
            list.parent().is_some_and(is_cast) && list.named_children().last() != Some(node)
        }
        _ => false,
    }
}

/// A decorator, base class or metaclass may build fields from a class's annotations. Nothing reads a module's.
fn annotates_an_unread_variable(annotation: Node) -> bool {
    let is_plain = |class: Node| {
        let mut bases = class
            .child("superclasses")
            .into_iter()
            .flat_map(Node::named_children);
        class.attributes().next().is_none()
            && bases.all(|base| {
                matches!(
                    &*last_name(base.child("value").unwrap_or(base)),
                    "Generic" | "Protocol" | "ABC" | "object"
                )
            })
    };
    annotation.parent_kind() == "assignment"
        && annotation
            .ancestors()
            .find(|holder| holder.is(NodeRole::Container))
            .is_none_or(is_plain)
}

fn is_type_alias(assignment: Node) -> bool {
    let Some(value) = assignment
        .child("right")
        .filter(|_| assignment.kind() == "assignment")
    else {
        return false;
    };
    let is_from = |field, names: &[&str]| {
        value
            .child(field)
            .is_some_and(|head| names.contains(&&*last_name(head)))
    };
    assignment.child_text("type").contains("TypeAlias")
        || value.kind() == "call" && is_from("function", TYPE_MAKERS)
        || value.kind() == "subscript"
            && assignment.function().is_none()
            && is_from("value", TYPE_FORMS)
}

/// A log call, or the line that makes a module's logger.
fn is_logging(node: Node) -> bool {
    let is_reader = |call: Node| {
        call.child("function")
            .is_some_and(|name| READERS.contains(&&*last_name(name)))
    };
    let is_logger = |object: Node| {
        let name = last_name(object.child("function").unwrap_or(object)).to_lowercase();
        matches!(
            name.rsplit('_').next(),
            Some("log" | "logger" | "logging" | "getlogger")
        )
    };
    let logs = match (node.kind(), node.child("function")) {
        ("call", Some(method)) => {
            LOG_METHODS.contains(&&*method.child_text("attribute"))
                && method.child("object").is_some_and(is_logger)
        }
        ("assignment", _) => {
            node.child_text("right") == "logging.getLogger(__name__)" && node.function().is_none()
        }
        _ => false,
    };
    logs && node.descendants().skip(1).all(|part| match part.kind() {
        "call" => is_reader(part),
        kind => !matches!(
            kind,
            "await" | "yield" | "named_expression" | "for_in_clause" | "list_splat"
        ),
    })
}
