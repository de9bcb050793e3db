//! Where each Python name is bound.

use std::collections::{BTreeSet, HashSet};

use super::shape::annotated_function;
use crate::syntax::SyntaxTree;
use crate::syntax::{Node, NodeRole};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Binds,
    Reads,
    /// `x` in `self.x = 1`.
    SetsMember,
    /// `x` in `a.x`, `f(x=1)` or `from a import x as y`.
    NamesMember,
}

pub fn usage(name: Node) -> Usage {
    let Some(parent) = name.parent() else {
        return Usage::Reads;
    };
    let is_first = name.previous().is_none();
    match (parent.kind(), name.field()) {
        ("attribute", "attribute") if is_target(parent) => Usage::SetsMember,
        ("attribute", "attribute") | ("keyword_argument", "name") | ("keyword_pattern", _) => {
            Usage::NamesMember
        }
        ("member_type", _) => Usage::NamesMember,
        ("function_definition" | "class_definition" | "named_expression", "name")
        | ("aliased_import", "alias") => Usage::Binds,
        ("splat_pattern", _) => Usage::Binds,
        ("as_pattern", _) if !is_first => Usage::Binds,
        ("dotted_name", _) => match parent.parent_kind() {
            _ if !is_first => Usage::NamesMember,
            "import_statement" | "import_from_statement" if parent.field() == "name" => {
                Usage::Binds
            }
            "case_pattern" | "keyword_pattern" | "union_pattern"
                if parent.only_child().is_some() =>
            {
                Usage::Binds
            }
            "case_pattern" | "keyword_pattern" | "union_pattern" | "class_pattern"
            | "dict_pattern" => Usage::Reads,
            _ => Usage::NamesMember,
        },
        _ if is_target(name) || parameter_of(name).is_some() || declares_a_type(name) => {
            Usage::Binds
        }
        _ => Usage::Reads,
    }
}

fn is_target(node: Node) -> bool {
    let unpacks = |kind: &str| {
        kind.ends_with("_pattern") && kind != "as_pattern"
            || matches!(
                kind,
                "pattern_list" | "tuple" | "list" | "list_splat" | "parenthesized_expression"
            )
    };
    let whole = node
        .upwards()
        .find(|node| !unpacks(node.parent_kind()))
        .unwrap_or(node);
    match (whole.parent_kind(), whole.field()) {
        ("assignment", "left") => whole
            .parent()
            .is_some_and(|all| all.child("right").is_some() || all.function().is_none()),
        ("for_statement" | "for_in_clause", "left")
        | ("as_pattern_target", _)
        | ("except_clause", "alias") => true,
        _ => false,
    }
}

/// The function or lambda that this name is a parameter of.
pub fn parameter_of(name: Node) -> Option<Node> {
    let wraps = |node: &Node| {
        node.kind().ends_with("_parameter") || node.kind().ends_with("_splat_pattern")
    };
    let list = name
        .ancestors()
        .find(|node| !wraps(node))
        .filter(|_| name.field() != "value")?;
    matches!(list.kind(), "parameters" | "lambda_parameters").then(|| list.parent())?
}

/// `X` and `T` in `type X[T] = ..` and `def f[T]()`.
fn declares_a_type(name: Node) -> bool {
    name.upwards().take(6).any(|node| {
        node.field() == "type_parameters"
            || node.field() == "left" && node.parent_kind() == "type_alias_statement"
    })
}

/// The functions, classes and comprehensions whose own names this node can be among, innermost first.
pub fn scopes(node: Node) -> impl Iterator<Item = Node> {
    let is_comprehension =
        |kind: &str| kind.ends_with("_comprehension") || kind == "generator_expression";
    // `:=` binds outside the comprehension that it stands in.
    let escapes = node.parent_kind() == "named_expression" && node.field() == "name";
    let outer = node.upwards().filter_map(move |inner| {
        inner.parent().filter(|holder| match holder.kind() {
            "function_definition" | "class_definition" | "lambda" => inner.field() == "body",
            kind => is_comprehension(kind) && !escapes,
        })
    });
    parameter_of(node).into_iter().chain(outer)
}

pub struct Bindings<'a> {
    /// The scope's node, the root for the module, and the name.
    bound: HashSet<(usize, &'a [u8])>,
}

impl<'a> Bindings<'a> {
    pub fn of(tree: &'a SyntaxTree) -> Self {
        let scope = |name: Node| scopes(name).next().map_or(0, |scope| scope.index);
        let declared = |kind| -> HashSet<_> {
            names(tree)
                .filter(|name| name.parent_kind() == kind)
                .map(|name| (scope(name), name.bytes()))
                .collect()
        };
        let (global, nonlocal) = (declared("global_statement"), declared("nonlocal_statement"));
        let bound = (names(tree).filter(|name| usage(*name) == Usage::Binds))
            .map(|name| (scope(name), name.bytes()))
            .filter(|binding| !nonlocal.contains(binding))
            .map(|binding| {
                if global.contains(&binding) {
                    (0, binding.1)
                } else {
                    binding
                }
            });
        Self {
            bound: bound.collect(),
        }
    }

    /// The scope that binds this name: the root for the module, `None` for a built-in or unbound name.
    pub fn home(&self, name: Node<'a>) -> Option<Node<'a>> {
        // A function cannot see the names of the class around it.
        let mut in_function = false;
        let visible = scopes(name).filter(|scope| {
            let is_hidden = in_function && scope.is(NodeRole::Container);
            in_function |= matches!(scope.kind(), "function_definition" | "lambda");
            !is_hidden
        });
        visible
            .chain([name.tree.root()])
            .find(|scope| self.bound.contains(&(scope.index, name.bytes())))
    }
}

pub fn names(tree: &SyntaxTree) -> impl Iterator<Item = Node<'_>> {
    tree.root()
        .descendants()
        .filter(|node| node.kind() == "identifier")
}

pub fn is_evaluated(name: Node) -> bool {
    !name.upwards().any(|node| match node.kind() {
        "type" if node.parent_kind() == "assignment" => {
            node.tree.lazy_annotations || node.function().is_some()
        }
        "type" => node.tree.lazy_annotations && annotated_function(node).is_some(),
        "block" => node.field() == "consequence" && node.parent().is_some_and(is_type_checking),
        _ => false,
    })
}

pub fn is_type_checking(statement: Node) -> bool {
    statement.child_text("condition").rsplit('.').next() == Some("TYPE_CHECKING")
}

/// A member read from `self` that the file never sets is listed as `.name`.
pub fn unbound(tree: &SyntaxTree) -> BTreeSet<String> {
    let bindings = Bindings::of(tree);
    let has_star_import = tree
        .root()
        .descendants()
        .any(|node| node.kind() == "wildcard_import");
    let is_member = |name: &Node| match usage(*name) {
        Usage::Binds => scopes(*name)
            .next()
            .is_some_and(|scope| scope.is(NodeRole::Container)),
        usage => usage == Usage::SetsMember,
    };
    let members: HashSet<&[u8]> = names(tree).filter(is_member).map(Node::bytes).collect();
    let missing = |name: Node| match usage(name) {
        Usage::Reads if !has_star_import && bindings.home(name).is_none() && is_evaluated(name) => {
            Some(name.text().into_owned())
        }
        Usage::NamesMember if !members.contains(name.bytes()) => {
            let owner = name.parent()?.child("object")?;
            matches!(owner.bytes(), b"self" | b"cls").then(|| format!(".{}", name.text()))
        }
        _ => None,
    };
    names(tree).filter_map(missing).collect()
}
