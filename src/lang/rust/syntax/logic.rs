//! Which Rust is logic, and what can stand in for a function's body, an arm or a field value.

use crate::syntax::Splice;
use crate::syntax::{Node, NodeRole};

const EMPTY_VALUES: &[&str] = &[
    "None",
    "0",
    "false",
    "\"\"",
    "()",
    "Vec::new()",
    "vec![]",
    "String::new()",
    "Default::default()",
    "PhantomData",
    "Ok(())",
];

pub fn is_logic(token: Node) -> bool {
    for node in token.upwards() {
        match node.kind() {
            _ if node.is(NodeRole::Import) || node.is(NodeRole::Attribute) => return false,
            "shorthand_field_initializer" => return false,
            "field_initializer" if node.child("value").is_some_and(only_stores) => return false,
            _ if node.field() == "name" && node.parent_kind() == "struct_expression" => {
                return false;
            }
            "macro_rule" | "closure_expression" => return true,
            "block"
                if node
                    .parent()
                    .is_some_and(|function| function.is(NodeRole::Function)) =>
            {
                return true;
            }
            kind if kind.ends_with("_item") => return false,
            _ => {}
        }
    }
    false
}

/// A field that starts empty, takes a variable as it is, or is copied from its namesake.
fn only_stores(value: Node) -> bool {
    let name = value
        .parent()
        .map(|field| field.child_text("field"))
        .unwrap_or_default();
    let is_copy = value
        .text()
        .trim_end_matches(".clone()")
        .split_once('.')
        .is_some_and(|(_, field)| field == name);
    is_copy || value.kind() == "identifier" || EMPTY_VALUES.contains(&&*value.text())
}

pub fn stand_ins(node: Node) -> Option<Vec<Splice>> {
    if node.is(NodeRole::Function) {
        let body = node.child("body")?;
        let range = body.named_children().next()?.attributed_range().start
            ..body.named_children().last()?.range().end;
        return Some(
            bodies(node)
                .into_iter()
                .map(|text| Splice::new(range.clone(), text))
                .collect(),
        );
    }
    let value = node
        .child("value")
        .filter(|_| matches!(node.kind(), "match_arm" | "field_initializer"))?;
    let is_literal = |text: &str| value.bytes() == text.as_bytes();
    let others: &[&str] = match node.kind() {
        _ if is_literal("false") => &["true"],
        _ if is_literal("true") => &["false"],
        _ if EMPTY_VALUES.iter().any(|empty| is_literal(empty)) => &[],
        "match_arm" => &["Default::default()", "Ok(Default::default())", "true"],
        _ => &["Default::default()", "true"],
    };
    // A block needs no comma after it, and what takes its place does.
    let wrap = |text: &&str| {
        if value.bytes().ends_with(b"}") {
            format!("{{ {text} }}")
        } else {
            text.to_string()
        }
    };
    Some(
        others
            .iter()
            .map(|text| Splice::new(value.range(), wrap(text)))
            .collect(),
    )
}

fn bodies(function: Node) -> Vec<String> {
    let Some(result) = function.child("return_type") else {
        return vec!["()".into()];
    };
    let is_result = head(result).ends_with("Result");
    let inner = if is_result {
        first_argument(result)
    } else {
        Some(result)
    };
    let mut values = inner.map_or_else(
        || vec!["()".to_owned()],
        |inner| [arguments(function, inner), empties(inner)].concat(),
    );
    if is_result {
        values = values
            .into_iter()
            .map(|value| format!("Ok({value})"))
            .chain(arguments(function, result))
            .collect();
    }
    values
}

/// `Vec` for `std::vec::Vec<u8>`.
fn head(kind: Node) -> String {
    kind.text()
        .split('<')
        .next()
        .unwrap_or_default()
        .rsplit("::")
        .next()
        .unwrap_or_default()
        .to_owned()
}

fn first_argument(kind: Node) -> Option<Node> {
    kind.child("type_arguments")?
        .named_children()
        .find(|argument| argument.kind() != "lifetime")
}

/// Without lifetimes and spaces.
fn spelled(kind: Node) -> String {
    let tokens = kind
        .descendants()
        .filter(|token| token.is_leaf() && token.parent_kind() != "lifetime");
    tokens.map(Node::text).collect()
}

fn arguments(function: Node, result: Node) -> Vec<String> {
    let owner = function
        .ancestors()
        .find(|holder| holder.kind() == "impl_item")
        .and_then(|block| block.child("type"));
    let wanted = if owner.is_some_and(|owner| spelled(owner) == spelled(result)) {
        "Self".to_owned()
    } else {
        spelled(result)
    };
    let as_result = |parameter: Node| {
        if parameter.kind() == "self_parameter" {
            let is_same = matches!(
                (&*wanted, &*spelled(parameter)),
                ("Self", "self" | "mutself") | ("&mutSelf", "&mutself")
            );
            return is_same.then(|| "self".to_owned());
        }
        let name = parameter
            .child("pattern")
            .filter(|pattern| pattern.kind() == "identifier")?
            .text();
        match (&*spelled(parameter.child("type")?), &*wanted) {
            (given, wanted) if given == wanted || given == spelled(result) => {
                Some(name.into_owned())
            }
            ("&str", "String" | "Cow<,str>" | "Cow<str>") => Some(format!("{name}.into()")),
            (given, wanted) if wanted == format!("Option<{given}>") => {
                Some(format!("Some({name})"))
            }
            _ => None,
        }
    };
    function
        .child("parameters")
        .into_iter()
        .flat_map(Node::named_children)
        .filter_map(as_result)
        .collect()
}

fn empties(kind: Node) -> Vec<String> {
    let values: &[&str] = match (&*head(kind), &*spelled(kind)) {
        (_, "bool") => &["true", "false"],
        (_, "()") => &["()"],
        (_, "&str") => &["\"\""],
        (_, "f32" | "f64") => &["0.0"],
        (_, "Option<bool>") => &["None", "Some(true)", "Some(false)"],
        ("Option", _) => &["None"],
        ("String", _) => &["String::new()"],
        ("Vec", _) => &["Vec::new()"],
        ("Ordering", _) => &["::core::cmp::Ordering::Equal"],
        (_, text) if text.starts_with("implIterator") => &["::core::iter::empty()"],
        (_, text) if kind.kind() == "primitive_type" && text.starts_with(['u', 'i']) => &["0"],
        // In `default` itself, and in the `new` that it calls, the default value would only recurse.
        (_, "Self") | (_, "!") => &[],
        _ => &["Default::default()"],
    };
    values.iter().map(|value| value.to_string()).collect()
}
