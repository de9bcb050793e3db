//! Finds the types and annotations that a file reads at run time.

use std::collections::{HashMap, HashSet};

use super::annotation_reader::{class_of_field, may_read_field_types, may_read_signature};
use super::lists::EXCUSES;
use super::origin::{imports_any_of, may_come_from_typing};
use super::type_definition::{defined_name, only_describes};
use crate::lang::python::syntax::annotation::{annotated_function, is_type_checking_block};
use crate::lang::python::syntax::scope::class_of_member;
use crate::lang::python::syntax::usage::{Usage, identifiers, usage};
use crate::syntax::{Node, SyntaxTree};

/// How surely code depends on what a type holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum TypeUse {
    /// It is in an annotation that some decorator or base class may read.
    OpenAnnotation,
    /// It is called, or is a base class.
    Instantiated,
    Read,
}

/// A type that a statement defines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DefinedType {
    pub name: String,
    /// Each of these uses would make the definition matter.
    telling_uses: Vec<TypeUse>,
}

impl DefinedType {
    pub(super) fn by(statement: Node) -> Option<Self> {
        let name = defined_name(statement)?.text().into_owned();
        let mut telling_uses = vec![TypeUse::Read];
        if mentions(statement, "Literal") {
            telling_uses.push(TypeUse::OpenAnnotation);
        }
        // A call of a `NewType` or a `TypedDict` gives the same whatever the definition says.
        let is_alias = statement.kind() != "class_definition"
            && !statement.descendants().any(|part| part.kind() == "call");
        if is_alias {
            telling_uses.push(TypeUse::Instantiated);
        }
        Some(Self { name, telling_uses })
    }
}

pub fn mentions(node: Node, name: &str) -> bool {
    identifiers(node).any(|token| token.bytes() == name.as_bytes())
}

/// Whether this file depends, when it runs, on what the type holds.
pub fn reads_type(tree: &SyntaxTree, defined: &DefinedType) -> bool {
    let uses = tree.remember(|| TypeUses::of(tree));
    let mut telling = defined.telling_uses.iter();
    telling.any(|&how| uses.0.contains(&(defined.name.clone(), how)))
}

/// Each name of a file, with each way in which it is used.
struct TypeUses(HashSet<(String, TypeUse)>);

/// Where a name stands.
enum NamePlace<'a> {
    Unread,
    Used(TypeUse),
    /// It is part of the type of this name.
    InDefinition(Node<'a>),
}

impl TypeUses {
    fn of(tree: &SyntaxTree) -> Self {
        let mut pending = Vec::new();
        let mut parts_of_type: HashMap<String, Vec<String>> = HashMap::new();
        for token in identifiers(tree.root()).filter(|token| is_looked_up(*token)) {
            let name = token.text().into_owned();
            match place_of(token) {
                NamePlace::Unread => {}
                NamePlace::Used(how) => pending.push((name, how)),
                NamePlace::InDefinition(whole) => {
                    let parts = parts_of_type.entry(whole.text().into_owned());
                    parts.or_default().push(name);
                }
            }
        }

        // Whatever reads a type reads the types that it is made of.
        let mut uses = HashSet::new();
        while let Some((name, how)) = pending.pop() {
            if uses.insert((name.clone(), how)) && how != TypeUse::Instantiated {
                let parts = parts_of_type.get(&name).into_iter().flatten();
                pending.extend(parts.map(|part| (part.clone(), how)));
            }
        }
        Self(uses)
    }
}

fn is_looked_up(name: Node) -> bool {
    let is_member = matches!(name.parent_kind(), "attribute" | "member_type");
    match usage(name) {
        Usage::Reads => true,
        Usage::NamesMember => is_member,
        Usage::Binds | Usage::SetsMember => false,
    }
}

fn place_of(name: Node) -> NamePlace {
    if name.ancestors().any(is_type_checking_block) {
        return NamePlace::Unread;
    }
    let Some(statement) = name.ancestors().find(|node| node.is_statement()) else {
        return NamePlace::Unread;
    };
    let owner = match class_of_member(statement) {
        Some(class) if statement.kind() == "expression_statement" && only_describes(class) => class,
        _ => statement,
    };
    if let Some(defined) = defined_name(owner) {
        return NamePlace::InDefinition(defined);
    }

    for node in name.upwards().take_while(|node| *node != statement) {
        if node.kind() == "type" && matches!(node.field(), "type" | "return_type") {
            return place_in_annotation(node);
        }
        let is_argument_of_base = node.field() == "subscript"
            && node
                .ancestors()
                .any(|outer| outer.field() == "superclasses");
        if is_argument_of_base || is_type_of_cast(node) {
            return NamePlace::Unread;
        }
    }
    if is_called_or_extended(name) {
        return NamePlace::Used(TypeUse::Instantiated);
    }
    NamePlace::Used(TypeUse::Read)
}

fn is_called_or_extended(name: Node) -> bool {
    let is_head = |node: &Node| {
        node.field() == "attribute"
            || (node.field() == "value" && node.parent_kind() == "subscript")
    };
    let whole = name.upwards().find(|node| !is_head(node)).unwrap_or(name);
    whole.field() == "function" || whole.parent().map(Node::field) == Some("superclasses")
}

fn is_type_of_cast(node: Node) -> bool {
    let Some(arguments) = node.parent() else {
        return false;
    };
    arguments.parent().is_some_and(is_cast) && arguments.named_children().next() == Some(node)
}

pub fn is_cast(call: Node) -> bool {
    let has_two = |arguments: Node| arguments.named_children().count() == 2;
    call.kind() == "call"
        && EXCUSES.casts.contains(&call.child_text("function"))
        && call.child("arguments").is_some_and(has_two)
        // Other libraries have a `cast` too.
        && call.child("function").is_some_and(may_come_from_typing)
}

fn place_in_annotation(annotation: Node) -> NamePlace {
    let is_open = match annotated_function(annotation) {
        Some(function) => may_read_signature(function),
        None => class_of_field(annotation).is_some_and(may_read_field_types),
    };
    if !is_open {
        NamePlace::Unread
    } else if imports_any_of(annotation.tree, &EXCUSES.validating_packages) {
        NamePlace::Used(TypeUse::Read)
    } else {
        NamePlace::Used(TypeUse::OpenAnnotation)
    }
}
