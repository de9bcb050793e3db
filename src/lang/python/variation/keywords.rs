//! Finds the optional arguments that a call in a test could add, and values for them.

use std::collections::HashMap;

use itertools::Itertools;

use super::code::{arguments, callee};
use super::literal;
use crate::syntax::{Node, NodeRole};
use crate::variation::{Slot, TestModule, Value};

const MOST_ADDED: usize = 16;

pub struct Keywords<'a> {
    /// These are the product's functions, by the name that calls them. A name that two share has none.
    callees: HashMap<String, Option<Node<'a>>>,
    /// For each name that the module's tests call, these are the keywords and values that they give it.
    given: HashMap<String, Vec<(String, Value)>>,
}

impl<'a> Keywords<'a> {
    pub fn new(module: &'a TestModule<'a>) -> Self {
        let mut callees = HashMap::new();
        let nodes = module
            .product
            .iter()
            .flat_map(|(_, source)| source.root().descendants());
        for function in
            nodes.filter(|node| node.is(NodeRole::Function) && node.function().is_none())
        {
            let class = function
                .ancestors()
                .find(|node| node.is(NodeRole::Container));
            let named = if function.child_text("name") == "__init__" {
                class
            } else {
                None
            };
            let name = named.unwrap_or(function).child_text("name").into_owned();
            let is_overload = function
                .attributes()
                .any(|one| one.text().contains("overload"));
            if !is_overload {
                callees
                    .entry(name)
                    .and_modify(|known| *known = None)
                    .or_insert(Some(function));
            }
        }
        let nodes = module.source.root().descendants();
        let given = nodes
            .filter(|node| node.kind() == "keyword_argument")
            .filter_map(|argument| {
                let value = literal::read(argument.child("value")?)?;
                Some((
                    callee(argument.parent()?.parent()?),
                    (argument.child_text("name").into_owned(), value),
                ))
            });
        Self {
            callees,
            given: given.unique().into_group_map(),
        }
    }

    /// Returns a slot for each optional argument that this call leaves out.
    pub fn left_out(&self, call: Node) -> Vec<Slot> {
        let (name, given) = (callee(call), arguments(call));
        if given
            .iter()
            .any(|argument| argument.kind() == "dictionary_splat")
        {
            return Vec::new();
        }
        let function = self.callees.get(&name).copied().flatten();
        let parameters = function.and_then(|function| function.child("parameters"));
        let parameters = parameters.into_iter().flat_map(Node::named_children);
        let parameters = parameters
            .filter(|one| !matches!(one.bytes(), b"self" | b"cls"))
            .collect_vec();
        let by_place = given
            .iter()
            .filter(|one| one.kind() != "keyword_argument")
            .count();
        let (filled, open) = parameters.split_at(by_place.min(parameters.len()));

        let mut samples = self.given.get(&name).cloned().unwrap_or_default();
        for parameter in open
            .iter()
            .filter(|one| one.is(NodeRole::OptionalParameter))
        {
            samples.extend(
                sample_for(*parameter)
                    .map(|value| (parameter.child_text("name").into_owned(), value)),
            );
        }
        let is_given = |keyword: &str| {
            given
                .iter()
                .chain(filled)
                .any(|one| one.child_text("name") == keyword)
        };
        samples.retain(|(keyword, value)| {
            !is_given(keyword) && !keyword.starts_with('_') && *value != Value::Null
        });

        let slot = |keyword: &String| Slot {
            prefix: format!(", {keyword}="),
            samples: samples
                .iter()
                .filter(|(other, _)| other == keyword)
                .map(|(_, value)| value.clone())
                .collect(),
            ..Slot::of(Value::Absent)
        };
        samples
            .iter()
            .map(|(keyword, _)| keyword)
            .unique()
            .take(MOST_ADDED)
            .map(slot)
            .collect()
    }
}

/// Returns the parameter's default or, failing that, a value of its type.
fn sample_for(parameter: Node) -> Option<Value> {
    let default = parameter.child("value").and_then(literal::read);
    let annotation = parameter.child_text("type").replace("Optional[", "");
    default
        .filter(|value| *value != Value::Null)
        .or(match annotation.split([' ', ']']).next() {
            Some("bool") => Some(Value::Bool(true)),
            Some("int") => Some(Value::Integer(1)),
            Some("float") => Value::float(1.5),
            Some("str") => Some(Value::Text("a".to_owned())),
            _ => None,
        })
}
