//! Writes a test that hands its scenarios to the reporter.

use itertools::Itertools;

use super::literal::usual_quote;
use super::writing::head;
use crate::lang::python::syntax::bytes_literal;
use crate::syntax::Source;
use crate::variation::{
    HarnessFiles, HarnessTest, Insertion, LineKind, SCENARIO_LABEL, Scenario, Value, indented,
    nested,
};

const INDENT: &str = "    ";

pub fn test(module: &Source, test: &HarnessTest, files: &HarnessFiles) -> Option<Insertion> {
    // One scenario that Python cannot read would take the whole module with it.
    let functions = test
        .scenarios
        .iter()
        .map(|(number, scenario)| (number, function(*number, scenario)));
    let functions =
        functions.filter(|(_, text)| module.version(text.clone().into_bytes()).parsed_cleanly);
    let (numbers, functions): (Vec<usize>, Vec<String>) = functions.unzip();

    let by_number = numbers
        .iter()
        .map(|number| format!("{number}: {SCENARIO_LABEL}{number}"))
        .join(", ");
    let folder = bytes_literal(&files.folder.to_string_lossy());
    let quote = usual_quote(module).to_string();
    let body = format!(
        "{}\nfrom witness_reporter.inputs import serve as _witness_serve\n_witness_serve({folder}, {quote:?}, {{{by_number}}})",
        functions.join("\n")
    );
    let node = module.test_node(test.beside)?;
    let indent = super::writing::indent_of(node);
    let text = format!(
        "{}\n{}",
        head(node, &test.name, &|_| true),
        indented(&body, &indent)
    );
    Some(Insertion::beside(module, test.beside, &text, 1))
}

fn function(number: usize, scenario: &Scenario) -> String {
    let (mut lines, observed) =
        scenario.written(&scenario.own_values(), &|number, slot, value| match value {
            Value::Absent => {
                let name = slot.prefix.trim_matches([',', ' ', '=']);
                format!(", **_witness.keyword({name:?}, {number})")
            }
            _ => format!("_witness[{number}]"),
        });
    for line in &mut lines {
        if line.kind == LineKind::Optional {
            line.text = format!(
                "if _witness[{}]:\n{}",
                line.first_slot,
                indented(&line.text, INDENT)
            );
        }
        line.text = format!("_witness.line = {}\n{}", line.index, line.text);
    }

    let variables = scenario
        .variables
        .iter()
        .map(|name| format!("{name:?}: {name}"))
        .join(", ");
    let last = if scenario.check.is_statement {
        format!("{observed}\nreturn {{{variables}}}")
    } else {
        format!("return {{'': {observed}, {variables}}}")
    };
    let last = format!("_witness.line = {}\n{last}", scenario.lines.len());
    let body = indented(&nested(&lines, &last, INDENT), INDENT);
    format!("def {SCENARIO_LABEL}{number}(_witness):\n{body}")
}
