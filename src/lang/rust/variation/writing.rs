//! Writes a suggested test, as rustfmt would lay out a short one.

use super::literal;
use super::readings::VARIANT;
use crate::syntax::{Node, NodeRole, Source, TestFunction};
use crate::variation::{
    Expectation, Insertion, NewTest, PINNED_COMMENT, Reading, WrittenTest, indented, nested,
};

const INDENT: &str = "    ";
/// rustfmt gives each argument a line if together they are wider than this.
const WIDEST_ARGUMENTS: usize = 60;

/// Returns the `cfg` attributes of a test, each on a line.
pub fn conditions_of(module: &Source, test: &TestFunction) -> String {
    let nodes = module.nodes_in(module.lines.bytes_of(&test.lines));
    let attributes = nodes.take_while(|node| !node.is(NodeRole::Function));
    let conditions = attributes
        .filter(|node| node.is(NodeRole::Attribute) && node.bytes().starts_with(b"#[cfg("));
    conditions
        .map(Node::text)
        .map(|text| text.replace('\r', "") + "\n")
        .collect()
}

pub fn write_test(module: &Source, test: &NewTest) -> Option<WrittenTest> {
    let (lines, observed) = test.scenario.written(test.values, &|_, slot, value| {
        format!("{}{}{}", slot.prefix, literal::write(value), slot.suffix)
    });
    let (attribute, input, last) = match test.expectation {
        Expectation::Raises(_) if test.scenario.check.is_statement => return None,
        Expectation::Raises(_) => (
            "#[should_panic]\n",
            observed.clone(),
            format!("let _ = {observed};"),
        ),
        Expectation::Passes if test.scenario.check.is_statement => {
            ("", observed.clone(), format!("{observed};"))
        }
        Expectation::Passes => ("", observed.clone(), format!("let _ = {observed};")),
        Expectation::Reads(reading) if reading.view.after == VARIANT => {
            let method = reading.essence.to_lowercase();
            (
                "",
                observed.clone(),
                format!("assert!({observed}.is_{method}());"),
            )
        }
        Expectation::Reads(reading) => {
            ("", reading.view.of(&observed), equality(reading, &observed))
        }
    };

    let last = test.scenario.ended(&last, |slot| {
        format!(
            "{}{}{}",
            slot.prefix,
            literal::write(&slot.value),
            slot.suffix
        )
    });
    let body = indented(
        &format!("// {PINNED_COMMENT}\n{}", nested(&lines, &last, INDENT)),
        INDENT,
    );
    let conditions = conditions_of(module, &test.scenario.test);
    let text = format!(
        "{conditions}#[test]\n{attribute}fn {}() {{\n{body}\n}}",
        test.name
    );
    Some(WrittenTest {
        insertions: vec![Insertion::beside(module, &test.scenario.test, &text, 1)],
        input: nested(&lines, &input, INDENT),
    })
}

fn equality(reading: &Reading, observed: &str) -> String {
    let (value, literal) = (reading.view.of(observed), &reading.literal);
    match &**literal {
        "true" => format!("assert!({value});"),
        "false" => format!("assert!(!{value});"),
        "[]" => format!("assert!({}.is_empty());", value.trim_start_matches('*')),
        _ if value.len() + literal.len() + 2 > WIDEST_ARGUMENTS => {
            format!(
                "assert_eq!(\n{}\n);",
                indented(&format!("{value},\n{literal}"), INDENT)
            )
        }
        _ => format!("assert_eq!({value}, {literal});"),
    }
}
