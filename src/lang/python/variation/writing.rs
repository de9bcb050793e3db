//! Writes a suggested test, in the style of its neighbour.

use bstr::ByteSlice;
use itertools::Itertools;

use super::literal::{self, usual_quote};
use super::tables::ParameterTable;
use crate::lang::python::syntax::identifiers;
use crate::syntax::{Import, Node, NodeRole, Source};
use crate::variation::words;
use crate::variation::{
    Code, Expectation, Insertion, LineKind, NewTest, PINNED_COMMENT, Raised, Value, WrittenTest,
    indented, nested,
};

const LONGEST_LINE: usize = 80;

/// Returns the decorators and the `def` line of a test that has the set-up of this one. A fixture is
/// left out unless `is_needed` holds for it.
pub fn head(test: Node, name: &str, is_needed: &dyn Fn(&str) -> bool) -> String {
    let text =
        |node: Node| Code::read(&[node], node.tree.text(), &|_| None).written(|_| String::new());
    let tables = test.attributes().filter_map(ParameterTable::of);
    let from_tables = tables.flat_map(|table| table.names).collect_vec();
    let decorators = test
        .attributes()
        .filter(|decorator| ParameterTable::of(*decorator).is_none());
    let mut lines = decorators.map(text).collect_vec();
    lines.reverse();

    // A decorator may pass arguments, and a fixture that the body never names is there for its effect.
    let is_named_in_body = |name: &str| {
        test.child("body")
            .into_iter()
            .flat_map(identifiers)
            .any(|one| one.text() == name)
    };
    let is_kept = |parameter: &Node| {
        let name = identifiers(*parameter)
            .next()
            .map(Node::text)
            .unwrap_or_default();
        let has_a_use =
            name == "self" || !lines.is_empty() || is_needed(&name) || !is_named_in_body(&name);
        has_a_use && !from_tables.iter().any(|other| *other == name)
    };
    let parameters = test
        .child("parameters")
        .into_iter()
        .flat_map(Node::named_children);
    let parameters = parameters.filter(is_kept).map(text).join(", ");
    let result = if test.child("return_type").is_some() {
        " -> None"
    } else {
        ""
    };
    lines.push(format!("def {name}({parameters}){result}:"));
    lines.join("\n")
}

/// Returns how much further in than the test its body stands.
pub fn indent_of(test: Node) -> String {
    let margin = |node: Node| {
        node.tree
            .lines
            .before(node.range().start)
            .to_str_lossy()
            .into_owned()
    };
    let inner = test.child("body").map(margin).unwrap_or_default();
    match inner.strip_prefix(&margin(test)) {
        Some(indent) if !indent.is_empty() && indent.trim().is_empty() => indent.to_owned(),
        _ => "    ".to_owned(),
    }
}

pub fn write_test(module: &Source, test: &NewTest) -> Option<WrittenTest> {
    let neighbour = module.test_node(&test.scenario.test)?;
    let quote = usual_quote(module);
    let (mut lines, mut observed) =
        test.scenario
            .written(test.values, &|_, slot, value| match value {
                Value::Absent => String::new(),
                _ => format!("{}{}", slot.prefix, literal::write(value, quote)),
            });
    let mut writer = PythonTestWriter {
        module,
        indent: indent_of(neighbour),
        is_unittest: neighbour.ancestors().any(|class| {
            class.is(NodeRole::Container) && class.bytes().contains_str("self.assert")
        }),
        imports: Vec::new(),
    };

    let last = match test.expectation {
        Expectation::Passes => observed.clone(),
        Expectation::Reads(reading) if reading.view.variable.is_some() => {
            let (call, viewed) = (observed.clone(), reading.view.of(""));
            observed = format!("{call}\n{viewed}");
            format!("{call}\n{}", writer.equality(&viewed, &reading.literal))
        }
        Expectation::Reads(reading) => {
            observed = reading.view.of(&observed);
            writer.equality(&observed, &reading.literal)
        }
        Expectation::Raises(raised) => {
            let failing: usize = raised.details.first()?.parse().ok()?;
            if let Some(at) = lines.iter().position(|line| line.index == failing) {
                let line = lines
                    .drain(at..)
                    .next()
                    .filter(|line| !matches!(line.kind, LineKind::Opens(_)))?;
                observed = line.text;
            }
            format!(
                "{}\n{}",
                writer.expecting(raised)?,
                indented(&observed, &writer.indent)
            )
        }
    };

    let last = test
        .scenario
        .ended(&last, |slot| literal::write(&slot.value, quote));
    let body = format!(
        "# {PINNED_COMMENT}\n{}",
        nested(&lines, &last, &writer.indent)
    );
    let is_needed = |name: &str| words(&body).contains(&name);
    let text = format!(
        "{}\n{}",
        head(neighbour, test.name, &is_needed),
        indented(&body, &writer.indent)
    );
    let blank_lines = if test.scenario.test.path.len() > 1 {
        1
    } else {
        2
    };
    let mut insertions = writer.imports;
    insertions.push(Insertion::beside(
        module,
        &test.scenario.test,
        &text,
        blank_lines,
    ));
    Some(WrittenTest {
        insertions,
        input: nested(&lines, &observed, &writer.indent),
    })
}

struct PythonTestWriter<'a> {
    module: &'a Source,
    indent: String,
    is_unittest: bool,
    imports: Vec<Insertion>,
}

impl PythonTestWriter<'_> {
    fn equality(&self, value: &str, literal: &str) -> String {
        let check = |value: &str| match (self.is_unittest, literal) {
            (true, "None") => format!("self.assertIsNone({value})"),
            (true, "True" | "False") => format!("self.assertIs({value}, {literal})"),
            (true, _) => format!("self.assertEqual({value}, {literal})"),
            (false, "None" | "True" | "False") => format!("assert {value} is {literal}"),
            (false, _) => format!("assert {value} == {literal}"),
        };
        let is_long = check(value).len() > LONGEST_LINE && value.len() > "result".len();
        if is_long || value.contains('\n') {
            format!("result = {value}\n{}", check("result"))
        } else {
            check(value)
        }
    }

    /// Returns the line that opens a block which must raise this error.
    fn expecting(&mut self, raised: &Raised) -> Option<String> {
        let [_line, home, name] = &raised.details[..] else {
            return None;
        };
        let error = match self.import_of(|import| import.origin.join(".") == *home) {
            _ if home == "builtins" || self.import_of(|import| import.name == *name).is_some() => {
                name.clone()
            }
            Some(import) => format!("{}.{name}", import.name),
            None => {
                self.add_import(&format!("from {home} import {name}"));
                name.clone()
            }
        };
        if self.is_unittest {
            return Some(format!("with self.assertRaises({error}):"));
        }
        if self.import_of(|import| import.name == "raises").is_some() {
            return Some(format!("with raises({error}):"));
        }
        if self.import_of(|import| import.name == "pytest").is_none() {
            self.add_import("import pytest");
        }
        Some(format!("with pytest.raises({error}):"))
    }

    fn import_statements(&self) -> impl Iterator<Item = Node<'_>> {
        self.module
            .root()
            .children()
            .filter(|node| node.is(NodeRole::Import))
    }

    fn import_of(&self, is_wanted: impl Fn(&Import) -> bool) -> Option<Import> {
        let mut imports = self
            .import_statements()
            .flat_map(|node| self.module.dialect.imports(node));
        imports.find(is_wanted)
    }

    fn add_import(&mut self, statement: &str) {
        let line = self
            .import_statements()
            .last()
            .map_or(0, |last| last.lines().end);
        self.imports
            .push(Insertion::at(self.module, line, &format!("{statement}\n")));
    }
}
