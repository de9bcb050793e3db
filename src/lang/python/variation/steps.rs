//! Reads the statements of a test as steps.

use itertools::Itertools;

use super::checks::{holds_a_check, is_assertion_call};
use super::code::{PythonTestReader, callee};
use super::tables::ParameterTable;
use super::{LISTS, literal};
use crate::lang::python::syntax::{Usage, identifiers, is_docstring, usage};
use crate::syntax::{Node, NodeRole};
use crate::variation::{Code, Statement, Step};

/// Helpers that call helpers are followed this far.
const MOST_HELPERS: usize = 2;

impl PythonTestReader<'_> {
    pub fn test_steps(&self, test: Node) -> Option<Vec<Step>> {
        let mut decorators = test.attributes().filter_map(Node::only_child);
        if test.has_child("async")
            || decorators.any(|call| LISTS.takes_other_inputs.contains(&callee(call)))
        {
            return None;
        }
        let mut steps = self.block_steps(test.child("body"), 0);
        // Several tables give every combination. Their rows side by side are enough to start from.
        let tables = test.attributes().filter_map(ParameterTable::of);
        let tables = tables
            .map(|table| self.parameter_rows(&table))
            .collect_vec();
        if tables.iter().any(Vec::is_empty) {
            return None;
        }
        if let Some(longest) = tables.iter().map(Vec::len).max() {
            let row = |index: usize| {
                tables
                    .iter()
                    .flat_map(|rows| rows[index % rows.len()].clone())
                    .collect()
            };
            steps = vec![Step::Cases {
                rows: (0..longest).map(row).collect(),
                steps,
            }];
        }
        Some(
            self.constants(test)
                .into_iter()
                .map(Step::Statement)
                .chain([Step::Barred(
                    LISTS.holds_messages.iter().map(str::to_owned).collect(),
                )])
                .chain(steps)
                .collect(),
        )
    }

    /// `depth` counts the helpers that this lies in.
    fn block_steps(&self, block: Option<Node>, depth: usize) -> Vec<Step> {
        let statements = block.into_iter().flat_map(Node::named_children);
        statements
            .flat_map(|statement| self.statement_steps(statement, depth))
            .collect()
    }

    fn statement_steps(&self, statement: Node, depth: usize) -> Vec<Step> {
        let leaves_early = || {
            let mut inside = statement
                .descendants()
                .filter(|inner| inner.function() == statement.function());
            inside.any(|inner| {
                matches!(
                    inner.kind(),
                    "return" | "yield" | "break" | "continue" | "raise"
                )
            })
        };
        match statement.kind() {
            _ if is_docstring(statement) => Vec::new(),
            "pass_statement" | "global_statement" => Vec::new(),
            "assert_statement" => statement
                .named_children()
                .take(1)
                .flat_map(|one| self.checks_in(one))
                .collect(),
            "expression_statement" => match statement.only_child() {
                Some(call) if call.kind() == "call" => self.call_steps(call, depth),
                Some(assignment) if assignment.kind().ends_with("assignment") => {
                    self.assignment_steps(assignment)
                }
                Some(value) => self.observations(value),
                None => Vec::new(),
            },
            "with_statement" => self.with_steps(statement, depth),
            "try_statement" => self.try_steps(statement, depth),
            "for_statement" if holds_a_check(statement) || self.calls_a_helper(statement) => {
                let rows = statement.child("left").zip(statement.child("right"));
                let rows = rows
                    .map(|(target, values)| self.loop_rows(target, values))
                    .unwrap_or_default();
                let steps = self.block_steps(statement.child("body"), depth);
                vec![
                    Step::Cases { rows, steps },
                    Step::Barred(bound_in(statement)),
                ]
            }
            "function_definition" | "class_definition" | "decorated_definition" => {
                let definition = statement.child("definition").unwrap_or(statement);
                // A decorator such as `@app.route` changes what it comes from.
                let has_effect = statement
                    .children()
                    .any(|part| part.is(NodeRole::Attribute) && part.text().contains('.'));
                vec![Step::Statement(Statement {
                    code: self.code(statement),
                    binds: vec![definition.child_text("name").into_owned()],
                    has_effect,
                    value: None,
                })]
            }
            _ if holds_a_check(statement) || leaves_early() => {
                vec![Step::Barred(bound_in(statement))]
            }
            _ => vec![Step::Statement(Statement {
                code: self.code(statement),
                binds: bound_in(statement),
                has_effect: !statement.is(NodeRole::Import),
                value: None,
            })],
        }
    }

    fn call_steps(&self, call: Node, depth: usize) -> Vec<Step> {
        if let Some(helper) = self.helper(call)
            && depth < MOST_HELPERS
            && let Some(row) = self.call_row(call, helper)
        {
            let steps = self.block_steps(helper.child("body"), depth + 1);
            return vec![Step::Cases {
                rows: vec![row],
                steps,
            }];
        }
        if is_assertion_call(call) || LISTS.expects_error.contains(&callee(call)) {
            return self.assertion_steps(call);
        }
        if LISTS.sets_nothing_up.contains(&callee(call)) {
            return Vec::new();
        }
        let code = self.code(call);
        vec![
            Step::value(code.clone()),
            Step::Statement(Statement::for_effect(code)),
        ]
    }

    /// Returns the function of this module that is called here, if that holds a check.
    fn helper(&self, call: Node) -> Option<Node<'_>> {
        let called = call.child_text("function");
        let name = called.strip_prefix("self.").unwrap_or(&called);
        let mut functions = self
            .module
            .source
            .root()
            .descendants()
            .filter(|node| node.is(NodeRole::Function));
        functions.find(|function| {
            function.child_text("name") == name
                && function.function().is_none_or(|outer| outer.holds(call))
                && holds_a_check(*function)
        })
    }

    fn calls_a_helper(&self, node: Node) -> bool {
        node.descendants()
            .any(|inner| inner.kind() == "call" && self.helper(inner).is_some())
    }

    fn assignment_steps(&self, assignment: Node) -> Vec<Step> {
        let (Some(target), Some(value)) = (assignment.child("left"), assignment.child("right"))
        else {
            return Vec::new();
        };
        let code = self.code(assignment.parent().unwrap_or(assignment));
        let binds = bound_in(assignment);
        if binds.is_empty() {
            return vec![
                Step::checking(code.clone()),
                Step::Statement(Statement::for_effect(code)),
            ];
        }
        let is_plain = target.kind() == "identifier" && literal::read(value).is_some();
        let statement = Step::Statement(Statement {
            code,
            binds,
            has_effect: false,
            value: is_plain.then(|| self.code(value)),
        });
        let has_call = value.descendants().any(|inner| inner.kind() == "call");
        let mut steps = if has_call {
            self.observations(value)
        } else {
            Vec::new()
        };
        steps.push(statement);
        steps
    }

    fn with_steps(&self, statement: Node, depth: usize) -> Vec<Step> {
        let mut steps = self.block_steps(statement.child("body"), depth);
        let Some(clause) = statement
            .children()
            .find(|part| part.kind() == "with_clause")
        else {
            return Vec::new();
        };
        let calls = clause.descendants().map(callee).collect_vec();
        let barred = Step::Barred(bound_in(clause));
        if calls.iter().any(|name| LISTS.expects_error.contains(name)) {
            // What failed there is no set-up for what follows.
            return vec![
                Step::Cases {
                    rows: vec![Vec::new()],
                    steps,
                },
                barred,
            ];
        }
        if calls.iter().any(|name| LISTS.only_watches.contains(name)) {
            return std::iter::once(barred).chain(steps).collect();
        }
        let opening = Statement {
            code: Code::joined([
                Code::text("with "),
                Code::read(&[clause], clause.tree.text(), &|node| self.parts(node)),
                Code::text(":"),
            ]),
            binds: bound_in(clause),
            has_effect: true,
            value: None,
        };
        if calls.iter().any(|name| LISTS.holds_messages.contains(name)) {
            steps.insert(0, barred);
        }
        vec![Step::Block {
            opening,
            closing: String::new(),
            steps,
        }]
    }

    fn try_steps(&self, statement: Node, depth: usize) -> Vec<Step> {
        let mut steps = self.block_steps(statement.child("body"), depth);
        let is_clause = |part: &Node| part.kind().ends_with("_clause");
        for clause in statement.children().filter(is_clause) {
            if clause.kind() == "finally_clause" {
                let closing =
                    Code::read(&[clause], clause.tree.text(), &|_| None).written(|_| String::new());
                steps = vec![Step::Block {
                    opening: Statement::for_effect(Code::text("try:")),
                    closing,
                    steps,
                }];
            } else {
                steps.push(Step::Barred(bound_in(clause)));
            }
        }
        steps
    }
}

fn bound_in(node: Node) -> Vec<String> {
    let is_nested = |name: &Node| {
        let mut holders = name.ancestors().take_while(|holder| *holder != node);
        holders.any(|holder| matches!(holder.kind(), "lambda" | "for_in_clause"))
    };
    let bound = identifiers(node).filter(|name| usage(*name) == Usage::Binds && !is_nested(name));
    bound
        .map(|name| name.text().into_owned())
        .unique()
        .collect()
}
