//! Reads the statements of a test as steps.

use bstr::ByteSlice;
use itertools::Itertools;

use super::checks::{holds_a_check, is_assertion, takes_an_error};
use super::code::RustTestReader;
use super::macros::{ReadableText, expansion};
use super::tables::{bound_by, method_call};
use super::{LISTS, literal};
use crate::lang::rust::syntax::AttributeParts;
use crate::syntax::{Node, NodeRole, TestFunction};
use crate::variation::{Code, Statement, Step};

/// Helpers and macros that call others are followed this far.
const MOST_HELPERS: usize = 3;

impl RustTestReader<'_> {
    pub fn test_steps(&self, test: &TestFunction) -> Option<Vec<Step>> {
        if let Some(function) = self.text.source.test_node(test) {
            return self.function_steps(function);
        }
        let source = &self.module.source;
        let mut nodes = source.nodes_in(source.lines.bytes_of(&test.lines));
        let call = nodes.find(|node| node.kind() == "macro_invocation")?;
        let text = self.readable(expansion(source, call, &self.text.written)?);
        let function = text
            .source
            .test_node(text.source.test_functions().first()?)?;
        RustTestReader {
            text: &text,
            ..*self
        }
        .function_steps(function)
    }

    fn readable(&self, text: String) -> ReadableText {
        ReadableText::new(&self.module.source.version(text.into_bytes()))
    }

    fn function_steps(&self, test: Node) -> Option<Vec<Step>> {
        let mut attributes = test.attributes().filter_map(AttributeParts::of);
        let is_plain = attributes.all(|attribute| LISTS.plain_attributes.contains(&attribute.name));
        is_plain.then(|| self.block_steps(test.child("body"), 0))
    }

    /// `depth` counts the helpers and macros that this lies in.
    fn block_steps(&self, block: Option<Node>, depth: usize) -> Vec<Step> {
        let statements = block.into_iter().flat_map(Node::named_children);
        statements
            .flat_map(|statement| self.statement_steps(statement, depth))
            .collect()
    }

    fn statement_steps(&self, statement: Node, depth: usize) -> Vec<Step> {
        let declaration = |binds: Vec<String>, has_effect| {
            let code = Code::read(&[statement], &self.text.written, &|_| None);
            let code = if statement.attributes().next().is_some() {
                self.code(statement)
            } else {
                code
            };
            vec![Step::Statement(Statement {
                code,
                binds,
                has_effect,
                value: None,
            })]
        };
        match statement.kind() {
            "attribute_item" | "empty_statement" | "macro_definition" => Vec::new(),
            "let_declaration" => self.let_steps(statement),
            "use_declaration" => {
                let imports = self.module.source.dialect.imports(statement);
                let names = imports.into_iter().map(|import| import.name).collect_vec();
                // A trait is used without being named.
                let may_be_a_trait = names
                    .iter()
                    .any(|name| !name.starts_with(char::is_lowercase));
                declaration(names, may_be_a_trait)
            }
            "impl_item" => declaration(Vec::new(), true),
            kind if kind.ends_with("_item") => {
                declaration(vec![statement.child_text("name").into_owned()], false)
            }
            "expression_statement" => statement
                .only_child()
                .map_or(Vec::new(), |one| self.expression_steps(one, depth)),
            _ => self.expression_steps(statement, depth),
        }
    }

    fn let_steps(&self, statement: Node) -> Vec<Step> {
        let binds = statement.child("pattern").map(bound_by).unwrap_or_default();
        let Some(value) = statement.child("value") else {
            return vec![Step::Barred(binds)];
        };
        let is_plain = statement.named_children().count() == 2
            && statement
                .child("pattern")
                .is_some_and(|pattern| pattern.kind() == "identifier")
            && value.kind().ends_with("string_literal");
        // Only its variable may tell the compiler the value's type.
        let mut steps = match (statement.child("type"), method_call(value)) {
            _ if literal::read(value).is_some() => Vec::new(),
            (Some(kind), Some((method, parsing)))
                if LISTS.unwraps.contains(&method) && parsing.bytes().ends_with(b".parse()") =>
            {
                let text = method_call(parsing)
                    .map(|(_, text)| self.code(text))
                    .unwrap_or_default();
                vec![Step::value(Code::joined([
                    text,
                    Code::text(format!(".parse::<{}>()", kind.text())),
                ]))]
            }
            (Some(_), _) => Vec::new(),
            (None, _) => self.observations(value),
        };
        if takes_an_error(value) {
            steps.push(Step::Barred(binds));
            return steps;
        }
        steps.push(Step::Statement(Statement {
            code: self.code(statement),
            has_effect: binds.is_empty(),
            binds,
            value: is_plain.then(|| self.code(value)),
        }));
        steps
    }

    fn expression_steps(&self, node: Node, depth: usize) -> Vec<Step> {
        let scoped = |steps| {
            vec![Step::Cases {
                rows: vec![Vec::new()],
                steps,
            }]
        };
        if let Some(helper) = self.helper(node)
            && depth < MOST_HELPERS
            && let Some(row) = self.call_row(node, helper)
        {
            let reader = RustTestReader {
                text: self.module,
                ..*self
            };
            return vec![Step::Cases {
                rows: vec![row],
                steps: reader.block_steps(helper.child("body"), depth + 1),
            }];
        }
        if depth < MOST_HELPERS
            && let Some(expanded) = expansion(&self.module.source, node, &self.text.written)
        {
            let text = self.readable(format!("fn expanded() {{\n{expanded}\n}}"));
            let body = text
                .source
                .root()
                .only_child()
                .and_then(|function| function.child("body"));
            return scoped(
                RustTestReader {
                    text: &text,
                    ..*self
                }
                .block_steps(body, depth + 1),
            );
        }
        let calls_a_helper = || node.descendants().any(|inner| self.helper(inner).is_some());
        let ending = if node.bytes().ends_with(b"}") && node.kind() != "assignment_expression" {
            ""
        } else {
            ";"
        };
        let for_effect = || {
            Step::Statement(Statement::for_effect(Code::joined([
                self.code(node),
                Code::text(ending),
            ])))
        };
        match node.kind() {
            _ if is_assertion(node) => self.checks_in(node),
            _ if node.bytes() == b"Ok(())"
                || LISTS.sets_nothing_up.contains(&node.child_text("macro")) =>
            {
                Vec::new()
            }
            "block" => scoped(self.block_steps(Some(node), depth)),
            "for_expression" if holds_a_check(node) || calls_a_helper() => {
                let table = node.child("pattern").zip(node.child("value"));
                let rows = table
                    .map(|(pattern, values)| self.loop_rows(pattern, values))
                    .unwrap_or_default();
                vec![Step::Cases {
                    rows,
                    steps: self.block_steps(node.child("body"), depth),
                }]
            }
            "match_expression" => node
                .child("value")
                .map_or(Vec::new(), |value| self.observations(value)),
            "call_expression" if holds_a_check(node) => {
                let arguments = node
                    .child("arguments")
                    .into_iter()
                    .flat_map(Node::named_children);
                let mut steps = arguments
                    .flat_map(|argument| self.observations(argument))
                    .collect_vec();
                steps.push(Step::checking(self.code(node)));
                steps
            }
            _ if holds_a_check(node) || node.bytes().contains_str("return") => Vec::new(),
            "call_expression" | "try_expression" => {
                [self.observations(node), vec![for_effect()]].concat()
            }
            _ => vec![for_effect()],
        }
    }

    /// Returns the function of the module that is called here, if that holds a check.
    fn helper(&self, call: Node) -> Option<Node<'_>> {
        let name = call
            .child("function")
            .filter(|name| name.kind() == "identifier" && !is_assertion(call))?;
        let functions = self
            .module
            .source
            .root()
            .descendants()
            .filter(|node| node.is(NodeRole::Function));
        let mut helpers = functions.filter(|function| function.child_text("name") == name.text());
        helpers.find(|helper| {
            helper.child("return_type").is_none() && helper.child("body").is_some_and(holds_a_check)
        })
    }
}
