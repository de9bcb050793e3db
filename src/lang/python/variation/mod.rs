//! How Python's tests are varied. The part that runs among them is the reporter's `inputs.py`.

mod checks;
mod code;
mod harness;
mod keywords;
mod literal;
mod private;
mod steps;
mod tables;
mod writing;

use std::sync::LazyLock;

use serde::Deserialize;

use super::syntax::run_before;
use crate::syntax::{NameList, Node, Source, Splice, TestFunction, load_lists};
use crate::variation::{
    HarnessFiles, HarnessTest, Insertion, NewTest, Reading, Step, TestModule, TestVariation, Value,
    View, WrittenTest,
};

const USUAL_INPUTS: usize = 500;

static LISTS: LazyLock<PythonTestIdioms> =
    LazyLock::new(|| load_lists(include_str!("../grammars/variation.toml")));

/// `grammars/variation.toml` explains each list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PythonTestIdioms {
    expects_error: NameList,
    only_watches: NameList,
    holds_messages: NameList,
    replaces: NameList,
    sets_nothing_up: NameList,
    looks_at_argument: NameList,
    takes_other_inputs: NameList,
    primary: NameList,
}

pub struct PythonVariation;

impl TestVariation for PythonVariation {
    fn usual_inputs(&self) -> usize {
        USUAL_INPUTS
    }

    fn forks_for_inputs(&self) -> bool {
        true
    }

    fn steps(&self, module: &TestModule, tests: &[&TestFunction]) -> Vec<Vec<Step>> {
        let reader = code::PythonTestReader::new(module);
        let steps_of = |test: &&TestFunction| reader.test_steps(module.source.test_node(test)?);
        tests
            .iter()
            .map(|test| steps_of(test).unwrap_or_default())
            .collect()
    }

    fn literal(&self, node: Node) -> Option<Value> {
        literal::read(node)
    }

    fn tested_type(&self, token: Node) -> Option<Value> {
        literal::of_tested_type(token)
    }

    fn private_names(&self, module: &TestModule) -> Vec<String> {
        private::private_names(module)
    }

    fn probe(&self, token: Node, mark: usize, _files: &HarnessFiles) -> Option<Vec<Splice>> {
        let marks = "__import__('sys').__dict__.get('_witness_marks', {0})";
        run_before(token, &format!("[{marks}.add({mark})]"))
    }

    fn harness(
        &self,
        module: &Source,
        tests: &[HarnessTest],
        files: &HarnessFiles,
    ) -> Vec<Insertion> {
        tests
            .iter()
            .filter_map(|test| harness::test(module, test, files))
            .collect()
    }

    fn input_fields(&self, values: &[Value]) -> Vec<String> {
        values
            .iter()
            .map(|value| literal::write(value, '"'))
            .collect()
    }

    fn readings(&self, fields: &[String]) -> Vec<Reading> {
        let [before, variable, after, literal, essence, is_weak] = fields else {
            return Vec::new();
        };
        vec![Reading {
            view: View {
                variable: (!variable.is_empty()).then(|| variable.clone()),
                ..View::around(before, after)
            },
            literal: literal.clone(),
            essence: essence.clone(),
            is_weak: is_weak == "true",
        }]
    }

    fn write_test(&self, module: &Source, test: &NewTest) -> Option<WrittenTest> {
        writing::write_test(module, test)
    }
}
