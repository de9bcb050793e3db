//! Recognises Python that is there for type checkers, though it may run.

use super::annotation_reader::{class_of_field, may_have_fields, may_read_signature};
use super::lists::EXCUSES;
use super::origin::may_come_from_typing;
use super::type_use::{DefinedType, is_cast, mentions, reads_type};
use crate::lang::python::syntax::annotation::{
    annotated_function, is_type_checking, is_type_checking_block,
};
use crate::lang::python::syntax::body::is_stub;
use crate::lang::python::syntax::lists::NAMES;
use crate::lang::python::syntax::scope::class_of_member;
use crate::lang::python::syntax::spelling::decorator_name;
use crate::lang::python::syntax::string::is_docstring;
use crate::syntax::{Node, NodeRole};

/// Whether the program would do the same without this node.
pub fn is_only_for_type_checkers(node: Node) -> bool {
    if is_cast_apart_from_value(node) {
        return true;
    }
    match node.kind() {
        "type" => is_unread_annotation(node),
        "type_parameter" => node.field() == "type_parameters",
        "type_alias_statement" => defines_unread_type(node),
        "if_statement" => is_type_checking(node) && node.child("alternative").is_none(),
        "block" => is_type_checking_block(node),
        "import_from_statement" => imports_typing_names(node) && is_under_version_test(node),
        "try_statement" => only_tries_typing_imports(node),
        "decorator" => is_checker_decorator(node),
        "decorated_definition" => is_overload(node) || is_unread_member(node),
        "function_definition" => is_overridden_stub(node) || is_unread_member(node),
        "class_definition" => defines_unread_type(node) && holds_only_descriptions(node),
        "expression_statement" => {
            defines_unread_type(node) || is_unread_member(node) || only_declares_variable(node)
        }
        _ => false,
    }
}

/// Whether this is the call or the argument list of `cast(T, value)`.
pub fn wraps_cast_value(node: Node) -> bool {
    match node.kind() {
        "call" => is_cast(node),
        "argument_list" => node.parent().is_some_and(is_cast),
        _ => false,
    }
}

/// Whether this is any piece of `cast(T, value)` but the value.
fn is_cast_apart_from_value(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    if node.field() == "function" {
        return is_cast(parent);
    }
    parent.kind() == "argument_list"
        && wraps_cast_value(parent)
        && parent.named_children().last() != Some(node)
}

fn is_overload(decorated: Node) -> bool {
    decorated
        .children()
        .any(|part| part.is(NodeRole::Attribute) && decorator_name(part) == "overload")
}

/// Whether this is an overload whose decorator a hunk took away. A later definition takes its name
/// all the same.
fn is_overridden_stub(function: Node) -> bool {
    let has_same_name = |later: Node| {
        let undecorated = later.child("definition").unwrap_or(later);
        undecorated.child_text("name") == function.child_text("name")
    };
    function.child_text("body") == "..."
        && function.is_statement()
        && function.later().any(has_same_name)
}

fn is_checker_decorator(decorator: Node) -> bool {
    let is_plain_typing_name = |name: Node| name.kind() != "call" && may_come_from_typing(name);
    EXCUSES
        .checker_decorators
        .contains(&decorator_name(decorator))
        && decorator.only_child().is_some_and(is_plain_typing_name)
}

/// What `Annotated` adds to a type, such as a limit, is there to be read at run time.
fn has_metadata(node: Node) -> bool {
    mentions(node, "Annotated")
}

fn is_unread_annotation(annotation: Node) -> bool {
    if let Some(function) = annotated_function(annotation) {
        return !may_read_signature(function) && !has_metadata(annotation);
    }
    if annotation.parent_kind() != "assignment" {
        return false;
    }
    match class_of_field(annotation) {
        Some(class) => !may_have_fields(class) && !has_metadata(annotation),
        // Nothing reads the annotations of a module.
        None => true,
    }
}

/// Whether this is `x: int`, with no value, where that makes no field.
fn only_declares_variable(statement: Node) -> bool {
    let Some(assignment) = statement.only_child() else {
        return false;
    };
    assignment.child("right").is_none()
        && assignment.child("type").is_some_and(is_unread_annotation)
}

fn defines_unread_type(statement: Node) -> bool {
    let Some(defined) = DefinedType::by(statement) else {
        return false;
    };
    // Such a decorator as `runtime_checkable` reads the members.
    let is_decorated = !statement.attributes().all(is_checker_decorator);
    !is_decorated && !has_metadata(statement) && !reads_type(statement.tree, &defined)
}

/// Whether this is a key of a `TypedDict` or a member of a `Protocol`, which nothing reads.
fn is_unread_member(member: Node) -> bool {
    class_of_member(member)
        .is_some_and(|class| is_description(member) && defines_unread_type(class))
}

/// A protocol may also give its subclasses a value or a method that works.
fn is_description(member: Node) -> bool {
    let undecorated = member.child("definition").unwrap_or(member);
    match undecorated.kind() {
        "function_definition" => is_stub(undecorated),
        "expression_statement" => {
            let has_no_value =
                |inner: Node| inner.kind() == "assignment" && inner.child("right").is_none();
            is_docstring(member)
                || member.bytes() == b"..."
                || member.only_child().is_some_and(has_no_value)
        }
        kind => kind == "pass_statement",
    }
}

fn holds_only_descriptions(class: Node) -> bool {
    let body = class.child("body").into_iter();
    body.flat_map(Node::named_children).all(is_description)
}

fn imports_typing_names(statement: Node) -> bool {
    NAMES
        .typing_modules
        .contains(&statement.child_text("module_name"))
}

fn is_under_version_test(statement: Node) -> bool {
    statement.ancestors().any(|holder| {
        holder.kind() == "if_statement" && holder.child_text("condition").contains("version_info")
    })
}

/// Whether this takes names from `typing` or, failing that, from its backport.
fn only_tries_typing_imports(attempt: Node) -> bool {
    let inner = attempt.descendants().skip(1);
    let mut statements = inner.filter(|node| node.is_statement());
    statements.all(imports_typing_names)
}
