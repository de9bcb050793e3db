//! Works out the type of a Rust value, as far as its own file spells that.

use super::LISTS;
use super::value::{callee, function_returning};
use crate::lang::rust::syntax::stand_in::first_type_argument;
use crate::syntax::{Node, NodeRole};

/// Only this many fields of a struct are varied.
const MOST_FIELDS: usize = 4;

/// A type, as far as it decides the near misses of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueType {
    Boolean,
    Integer,
    Float,
    OwnedText,
    BorrowedText,
    List(Box<ValueType>),
    /// An `Option` or a `Result`.
    Wrapped(Box<ValueType>),
    /// A struct of the same file, with the name and the type of its first fields that are plain.
    Struct(Vec<(String, ValueType)>),
    /// It is none of these.
    Other,
    Unknown,
}

pub fn type_of(value: Node) -> ValueType {
    match expected_type(value).or_else(|| declared_type(value)) {
        Some(written) => of_type_node(written),
        None => apparent_type(value),
    }
}

fn of_type_node(written: Node) -> ValueType {
    let argument = || Box::new(first_type_argument(written).map_or(ValueType::Other, of_type_node));
    let text = written.text();
    let path = text.split('<').next().unwrap_or_default();
    match path.rsplit("::").next().unwrap_or_default() {
        "Vec" => ValueType::List(argument()),
        name if name == "Option" || name.ends_with("Result") => ValueType::Wrapped(argument()),
        _ if written.kind() == "reference_type" && written.child_text("type") == "str" => {
            ValueType::BorrowedText
        }
        name => match of_name(name) {
            ValueType::Other => of_struct(written, name).unwrap_or(ValueType::Other),
            plain => plain,
        },
    }
}

fn of_struct(written: Node, name: &str) -> Option<ValueType> {
    let own_name = if name == "Self" {
        let block = written
            .ancestors()
            .find(|node| node.kind() == "impl_item")?;
        let own_type = block.child("type")?;
        own_type.child("type").unwrap_or(own_type).bytes()
    } else {
        name.as_bytes()
    };
    let body = declaration_of(written, own_name, "struct_item")?.child("body")?;
    // A tuple struct lists bare types, and any other lists named fields.
    let fields = body
        .named_children()
        .filter(|part| part.field() == "type" || part.kind() == "field_declaration");

    let mut plain = Vec::new();
    for (index, field) in fields.enumerate() {
        let (name, of_type) = match field.child("name") {
            Some(name) if field.kind() == "field_declaration" => {
                (name.text().into_owned(), field.child_text("type"))
            }
            _ => (index.to_string(), field.text()),
        };
        if of_name(&of_type) != ValueType::Other && plain.len() < MOST_FIELDS {
            plain.push((name, of_name(&of_type)));
        }
    }
    Some(ValueType::Struct(plain))
}

fn of_name(name: &str) -> ValueType {
    let is_sized = |size: &str| size == "size" || size.parse::<u8>().is_ok();
    match name {
        "bool" => ValueType::Boolean,
        "f32" | "f64" => ValueType::Float,
        "String" => ValueType::OwnedText,
        "&str" => ValueType::BorrowedText,
        _ if name.strip_prefix(['u', 'i']).is_some_and(is_sized) => ValueType::Integer,
        _ => ValueType::Other,
    }
}

/// Returns the type that the place of this value asks for.
fn expected_type(value: Node) -> Option<Node> {
    if let Some(function) = function_returning(value) {
        return function.child("return_type");
    }
    if value.kind() == "shorthand_field_initializer" {
        return type_declared_for(value, value.bytes(), "field_declaration");
    }
    let parent = value.parent()?;
    match parent.kind() {
        "let_declaration" | "const_item" | "static_item" => parent.child("type"),
        "field_initializer" => {
            type_declared_for(value, parent.child("field")?.bytes(), "field_declaration")
        }
        "arguments" => {
            let call = parent.parent()?;
            // A wrapper inside a wrapper is rare, and is not followed.
            let is_outermost = call.parent_kind() != "arguments";
            if !LISTS.wrappers.contains(&callee(call)) || !is_outermost {
                return None;
            }
            first_type_argument(expected_type(call)?)
        }
        _ => None,
    }
}

/// Returns the type that the declaration of a parameter, field or function gives this value.
fn declared_type(value: Node) -> Option<Node> {
    match value.kind() {
        "type_cast_expression" => value.child("type"),
        "field_expression" => {
            type_declared_for(value, value.child("field")?.bytes(), "field_declaration")
        }
        "call_expression" => type_declared_for(value, callee(value).as_bytes(), "function_item"),
        "identifier" => {
            let function = value.ancestors().find(|node| node.is(NodeRole::Function))?;
            let earlier = function.descendants().take_while(|node| *node != value);
            let binds_it = |node: &Node| node.field() == "pattern" && node.bytes() == value.bytes();
            earlier.filter(binds_it).last()?.parent()?.child("type")
        }
        _ => None,
    }
}

/// Returns the type of the field, or the result of the function, with this name.
fn type_declared_for<'a>(value: Node<'a>, name: &[u8], kind: &str) -> Option<Node<'a>> {
    let declaration = declaration_of(value, name, kind)?;
    declaration
        .child("type")
        .or(declaration.child("return_type"))
}

/// Returns the declaration of this kind and name, if the node's file has exactly one.
fn declaration_of<'a>(node: Node<'a>, name: &[u8], kind: &str) -> Option<Node<'a>> {
    let is_it =
        |one: &Node| one.bytes() == name && one.field() == "name" && one.parent_kind() == kind;
    let mut names = node.tree.root().descendants().filter(is_it);
    let first = names.next()?;
    if names.next().is_some() {
        return None;
    }
    first.parent()
}

fn apparent_type(value: Node) -> ValueType {
    if value.kind() == "binary_expression"
        && LISTS
            .boolean_operators
            .contains(&value.child_text("operator"))
    {
        return ValueType::Boolean;
    }
    if let Some(name) = LISTS.result_types.get(&callee(value)) {
        return of_name(name);
    }
    if LISTS.guessable.contains(value.kind()) {
        ValueType::Unknown
    } else {
        ValueType::Other
    }
}
