//! Reads the tables of a test: the lists that it loops over, and the calls of its helpers.

use itertools::Itertools;

use super::code::{RustTestReader, behind_prefix};
use super::{LISTS, literal};
use crate::lang::rust::syntax::is_binding;
use crate::syntax::Node;
use crate::variation::{Code, Statement, spread_sample};

pub fn bound_by(pattern: Node) -> Vec<String> {
    let names = pattern
        .descendants()
        .filter(|name| is_binding(*name) || name.kind() == "shorthand_field_identifier");
    names
        .map(|name| name.text().into_owned())
        .unique()
        .collect()
}

/// Returns the name of the method that this calls, and what it is called on.
pub fn method_call(call: Node) -> Option<(String, Node)> {
    let function = call.child("function")?;
    let member = function.child("function").unwrap_or(function);
    Some((
        member.child("field")?.text().into_owned(),
        member.child("value")?,
    ))
}

impl RustTestReader<'_> {
    /// Returns no rows for a table that only running the code would show.
    pub fn loop_rows(&self, pattern: Node, values: Node) -> Vec<Vec<Statement>> {
        let Some((items, is_borrowed)) = items(values) else {
            return Vec::new();
        };
        let is_copied = pattern.kind() == "reference_pattern";
        let pattern = if is_copied {
            pattern.only_child().unwrap_or(pattern)
        } else {
            pattern
        };
        let borrow = if is_borrowed && !is_copied { "&" } else { "" };
        let row = |item: Node| {
            let is_split = pattern.kind() == "tuple_pattern" && item.kind() == "tuple_expression";
            let cells = match is_split {
                true => pattern
                    .children()
                    .zip(item.children())
                    .filter(|(name, _)| name.is_named())
                    .collect(),
                false => vec![(pattern, item)],
            };
            cells
                .into_iter()
                .map(|(name, value)| self.binding(name, borrow, value))
                .collect()
        };
        spread_sample(items).map(row).collect()
    }

    fn binding(&self, pattern: Node, borrow: &str, value: Node) -> Statement {
        let is_text = value.kind().ends_with("string_literal");
        let can_stand_in = pattern.kind() == "identifier"
            && borrow.is_empty()
            && (is_text || value.kind() == "call_expression");
        let opening = Code::text(format!("let {} = {borrow}", pattern.text()));
        Statement {
            code: Code::joined([opening, self.code(value), Code::text(";")]),
            binds: bound_by(pattern),
            has_effect: false,
            value: can_stand_in.then(|| self.code(value)),
        }
    }

    /// Returns the statements that give a helper's parameters the arguments of this call.
    pub fn call_row(&self, call: Node, helper: Node) -> Option<Vec<Statement>> {
        let parameters = helper.child("parameters")?.named_children();
        let mut row = Vec::new();
        for (parameter, value) in parameters.zip(call.child("arguments")?.named_children()) {
            let (pattern, kind) = (parameter.child("pattern")?, parameter.child_text("type"));
            let mut statement = self.binding(pattern, "", value);
            // The parameter's type may be what gives a number its own.
            let is_generic = helper.child("type_parameters").is_some() || kind.contains("impl ");
            let is_text = literal::read(value).is_some() && kind.ends_with("str");
            if !is_generic && !is_text {
                let name = parameter.text().split(':').next()?.to_owned();
                let opening = Code::text(format!("let {name}: {kind} = "));
                statement.code = Code::joined([opening, self.code(value), Code::text(";")]);
            }
            if value.text() != pattern.text() {
                row.push(statement);
            }
        }
        Some(row)
    }
}

/// Returns what a loop over this expression goes through, and whether it gets references to them.
fn items(values: Node) -> Option<(Vec<Node>, bool)> {
    if let Some((prefix, array)) = behind_prefix(values) {
        return Some((array.named_children().collect(), prefix == "&"));
    }
    match values.kind() {
        "array_expression" => Some((values.named_children().collect(), false)),
        "range_expression" => Some((values.named_children().take(1).collect(), false)),
        "reference_expression" => Some((items(values.child("value")?)?.0, true)),
        "identifier" => items(given_to(values)?),
        _ => {
            let (method, table) =
                method_call(values).filter(|(method, _)| LISTS.iterates.contains(method))?;
            let (items, is_borrowed) = items(table)?;
            Some((
                items,
                method == "iter" || (method == "into_iter" && is_borrowed),
            ))
        }
    }
}

/// Returns the value of the variable or constant of this name that was last declared above it.
fn given_to(name: Node) -> Option<Node> {
    let mut earlier = name.upwards().flat_map(Node::earlier);
    let declares = |node: &Node| {
        node.is_statement()
            && ["pattern", "name"]
                .iter()
                .any(|field| node.child_text(field) == name.text())
    };
    earlier.find(declares)?.child("value")
}
