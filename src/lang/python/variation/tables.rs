//! Reads the tables of a test: its parameters, the lists that it loops over, and the calls of its helpers.

use std::borrow::Cow;

use itertools::Itertools;

use super::code::{PythonTestReader, arguments, callee};
use super::literal;
use crate::lang::python::syntax::{Usage, identifiers, usage};
use crate::syntax::Node;
use crate::variation::{Code, Statement, Value, spread_sample};

const LONGEST_CONSTANT: usize = 120;

/// A `parametrize` decorator.
pub struct ParameterTable<'a> {
    pub names: Vec<String>,
    values: Node<'a>,
    /// Whether each row is a tuple of values, as it is even for a tuple of one name.
    has_tuples: bool,
}

impl<'a> ParameterTable<'a> {
    /// Returns `None` for any other decorator, and for one that feeds a fixture.
    pub fn of(decorator: Node<'a>) -> Option<Self> {
        let call = decorator
            .only_child()
            .filter(|call| callee(*call) == "parametrize")?;
        let [names, values, others @ ..] = &arguments(call)[..] else {
            return None;
        };
        if others
            .iter()
            .any(|argument| argument.child_text("name") == "indirect")
        {
            return None;
        }
        let names = names.child("value").unwrap_or(*names);
        let texts = names
            .descendants()
            .filter(|node| node.kind() == "string")
            .filter_map(literal::read);
        let joined = texts
            .filter_map(|value| {
                if let Value::Text(text) = value {
                    Some(text)
                } else {
                    None
                }
            })
            .join(",");
        let has_tuples = joined.contains(',') || matches!(names.kind(), "tuple" | "list");
        let names = joined
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        Some(Self {
            has_tuples,
            names: names.map(str::to_owned).collect(),
            values: values.child("value").unwrap_or(*values),
        })
    }
}

impl PythonTestReader<'_> {
    pub fn parameter_rows(&self, table: &ParameterTable) -> Vec<Vec<Statement>> {
        self.rows(&table.names, table.values, table.has_tuples)
    }

    pub fn loop_rows(&self, target: Node, values: Node) -> Vec<Vec<Statement>> {
        let names = identifiers(target)
            .map(|name| name.text().into_owned())
            .collect_vec();
        self.rows(&names, values, target.kind() != "identifier")
    }

    /// Returns no rows for a table that only running the code would show.
    fn rows(&self, names: &[String], values: Node, has_tuples: bool) -> Vec<Vec<Statement>> {
        let rows = items(values).into_iter().filter_map(|item| {
            let is_case = callee(item) == "param";
            let mut cells = match item.kind() {
                "call" if is_case => arguments(item),
                _ if !has_tuples => vec![item],
                "tuple" | "list" | "pair" => item.named_children().collect(),
                _ => return None,
            };
            cells.retain(|cell| cell.kind() != "keyword_argument");
            (cells.len() == names.len()).then(|| {
                names
                    .iter()
                    .zip(cells)
                    .map(|(name, cell)| self.binding(name, cell))
                    .collect()
            })
        });
        spread_sample(rows.collect()).collect()
    }

    /// Returns the statements that give a helper's parameters the arguments of this call.
    pub fn call_row(&self, call: Node, helper: Node) -> Option<Vec<Statement>> {
        let given = arguments(call);
        let parameters = helper
            .child("parameters")?
            .named_children()
            .filter(|one| one.bytes() != b"self");
        let mut row = Vec::new();
        for (place, parameter) in parameters.enumerate() {
            let name = identifiers(parameter)
                .next()
                .filter(|name| !name.parent_kind().contains("splat"))?
                .text();
            let by_name = given
                .iter()
                .find(|one| one.child_text("name") == name)
                .and_then(|one| one.child("value"));
            let by_place = given
                .get(place)
                .filter(|one| !one.kind().contains("splat") && one.kind() != "keyword_argument");
            let value = by_name.or(by_place.copied()).or(parameter.child("value"))?;
            if value.text() != name {
                row.push(self.binding(&name, value));
            }
        }
        Some(row)
    }

    /// Returns a statement for each of the module's short constants that this test names.
    pub fn constants(&self, test: Node) -> Vec<Statement> {
        let parameters = test.child_text("parameters");
        let names = identifiers(test)
            .filter(|name| usage(*name) == Usage::Reads)
            .map(Node::text)
            .unique();
        let statements = || {
            self.module
                .source
                .root()
                .children()
                .filter_map(Node::only_child)
        };
        let constant = |name: Cow<str>| {
            let mut mentions = statements().filter(|one| {
                identifiers(*one)
                    .next()
                    .is_some_and(|first| first.text() == name)
            });
            let value = mentions
                .next()
                .filter(|one| one.child_text("left") == name)?
                .child("right")?;
            let is_short = literal::read(value)?.size() <= LONGEST_CONSTANT;
            (is_short && mentions.next().is_none() && !parameters.contains(&*name))
                .then(|| self.binding(&name, value))
        };
        names.filter_map(constant).collect()
    }

    fn binding(&self, name: &str, value: Node) -> Statement {
        Statement {
            code: Code::joined([Code::text(format!("{name} = ")), self.code(value)]),
            binds: vec![name.to_owned()],
            has_effect: false,
            value: Some(self.operand(value)),
        }
    }
}

/// Returns what a loop over this expression goes through, as far as the text shows.
fn items(values: Node) -> Vec<Node> {
    let values = assigned_to(values).unwrap_or(values);
    match (values.kind(), &*callee(values)) {
        ("list" | "tuple" | "set" | "expression_list", _) => values.named_children().collect(),
        ("call", "range") => arguments(values).into_iter().take(1).collect(),
        ("call", "items") => {
            let object = values
                .child("function")
                .and_then(|function| function.child("object"));
            let table = object.map(|object| assigned_to(object).unwrap_or(object));
            let pairs = table.into_iter().flat_map(Node::named_children);
            pairs.filter(|pair| pair.kind() == "pair").collect()
        }
        _ => Vec::new(),
    }
}

/// Returns what was last assigned to this name above it, in a block that holds it.
fn assigned_to(name: Node) -> Option<Node> {
    let statements = name.upwards().flat_map(Node::earlier);
    let mut assignments = statements
        .filter_map(Node::only_child)
        .filter(|node| node.kind() == "assignment");
    assignments
        .find(|assignment| assignment.child_text("left") == name.text())?
        .child("right")
}
