//! Writes tests that hand their scenarios to `runtime.rs.txt`, and the probes that answer beside them.

use std::collections::HashSet;

use itertools::Itertools;

use super::literal;
use super::writing::conditions_of;
use crate::lang::rust::syntax::run_before;
use crate::syntax::{Node, Source, Splice};
use crate::variation::{
    HarnessFiles, HarnessTest, Insertion, LineKind, SCENARIO_LABEL, Scenario, Value, nested,
};

const RUNTIME: &str = include_str!("runtime.rs.txt");

/// `readings.rs` reads these six fields.
const FIELDS_OF_VALUE: &str = "{
    let (shape, inner, failure) = (&WitnessOf(witness_value)).witness_open();
    [
        shape.into(),
        inner.map(witness_type).unwrap_or_default(),
        inner.map(|inner| (&WitnessOf(inner)).witness_debug()).unwrap_or_default(),
        inner.map(|inner| (&WitnessOf(inner)).witness_display()).unwrap_or_default(),
        inner.map(|inner| (&WitnessOf(inner)).witness_eq()).unwrap_or_default(),
        failure.map(|failure| (&WitnessOf(failure)).witness_debug()).unwrap_or_default(),
    ]
}";

pub fn probe(token: Node, mark: usize, files: &HarnessFiles) -> Option<Vec<Splice>> {
    let (cell, answers) = ("witness_std::cell::Cell", files.answers());
    let (once, option, file) = (
        "witness_std::sync::OnceLock",
        "witness_std::option::Option",
        "witness_std::fs::File",
    );
    let statement = format!(
        "{{ extern crate std as witness_std; \
         witness_std::thread_local!(static SEEN: {cell}<bool> = {cell}::new(false)); \
         static FILE: {once}<{option}<{file}>> = {once}::new(); \
         if SEEN.try_with(|seen| !seen.replace(true)).unwrap_or(false) {{ \
         let _ = FILE.get_or_init(|| {file}::options().append(true).open({answers:?}).ok()).as_ref()\
         .map(|mut file| witness_std::io::Write::write_all(&mut file, b\"mark\\t{mark}\\n\")); }} }}; "
    );
    run_before(token, &statement)
}

pub fn field(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::Character(letter) => letter.to_string(),
        Value::Bytes(bytes) => Value::text_of_bytes(bytes),
        Value::List(items) => items.iter().map(|item| field(item) + "\u{1f}").collect(),
        _ => literal::write(value),
    }
}

pub fn tests(module: &Source, tests: &[HarnessTest], files: &HarnessFiles) -> Vec<Insertion> {
    let is_test = module.test_mask();
    let mut holders = HashSet::new();
    let mut insertions = Vec::new();
    for test in tests {
        let (beside, answers) = (test.beside, files.answers());
        if holders.insert(&beside.path[..beside.path.len() - 1]) {
            insertions.push(Insertion::beside(
                module,
                beside,
                &format!("#[cfg(test)]\n{RUNTIME}"),
                1,
            ));
        }
        let above = is_test[..beside.lines.start]
            .iter()
            .rposition(|is_test| !is_test);
        let tests_line = if beside.path.len() > 1 {
            above.unwrap_or(0)
        } else {
            0
        };
        let scenarios = test.scenarios.iter().map(|(number, scenario)| {
            let (inputs, name) = (files.inputs(*number), format!("{SCENARIO_LABEL}{number}"));
            // One scenario that the compiler cannot read would hide which are the others.
            let function = function(&name, scenario);
            let is_readable = module.version(function.clone().into_bytes()).parsed_cleanly;
            is_readable
                .then(|| format!("{function}\nwitness_serve({inputs:?}, {answers:?}, {name});"))
        });
        let text = format!(
            "{}#[test]\nfn {}() {{\nextern crate std as witness_std;\nuse self::witness_runtime::*;\nwitness_start(file!(), {tests_line});\n{}\n}}",
            conditions_of(module, beside),
            test.name,
            scenarios.flatten().join("\n")
        );
        insertions.push(Insertion::beside(module, beside, &text, 1));
    }
    insertions
}

fn function(name: &str, scenario: &Scenario) -> String {
    let (mut lines, observed) = scenario.written(&scenario.own_values(), &|number, slot, value| {
        let own = literal::write(value);
        match (value, &*slot.prefix) {
            (Value::List(_), "&") => format!("(&*witness_slot({number}, {own}.to_vec()).leak())"),
            (Value::List(_), _) => format!("witness_slot({number}, {own}.to_vec())"),
            (Value::Bytes(_), _) => format!("witness_slot({number}, &{own}[..])"),
            _ => format!("witness_slot({number}, {own}{})", slot.suffix),
        }
    });
    for line in lines
        .iter_mut()
        .filter(|line| line.kind == LineKind::Optional)
    {
        line.text = format!(
            "if witness_slot({}, true) {{ {} }}",
            line.first_slot, line.text
        );
    }
    // Only what a call returns can be taken, and so be iterated over.
    let last = if observed.ends_with(')') && !observed.starts_with('(') {
        format!(
            "let witness_fields = match {observed} {{ mut witness_owned => {{\n\
             let witness_items = (&WitnessTaken::new(&mut witness_owned)).witness_items();\n\
             let witness_value = &witness_owned;\n\
             witness_items.unwrap_or_else(|| {FIELDS_OF_VALUE}) }} }};"
        )
    } else {
        format!("let witness_fields = match &{observed} {{ witness_value => {FIELDS_OF_VALUE} }};")
    } + "\nwitness_fields";
    format!(
        "fn {name}() -> [witness_std::string::String; 6] {{\n{}\n}}",
        nested(&lines, &last, "")
    )
}
