//! How Rust's tests are varied. The part that runs among them is `runtime.rs.txt`.

mod checks;
mod code;
mod harness;
mod literal;
mod macros;
mod private;
mod readings;
mod steps;
mod tables;
mod writing;

use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{NameList, Node, Source, Splice, TestFunction, load_lists};
use crate::variation::{
    HarnessFiles, HarnessTest, Insertion, NewTest, Reading, Step, TestModule, TestVariation, Value,
    WrittenTest,
};
use code::RustTestReader;
use macros::ReadableText;

const USUAL_INPUTS: usize = 4000;

static LISTS: LazyLock<RustTestIdioms> =
    LazyLock::new(|| load_lists(include_str!("../grammars/variation.toml")));

/// `grammars/variation.toml` explains each list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RustTestIdioms {
    plain_attributes: NameList,
    takes_a_pattern: NameList,
    sets_nothing_up: NameList,
    unwraps: NameList,
    iterates: NameList,
    needs_constants: NameList,
    primary: NameList,
    scalars: NameList,
    owners: NameList,
}

pub struct RustVariation;

impl TestVariation for RustVariation {
    fn usual_inputs(&self) -> usize {
        USUAL_INPUTS
    }

    fn generated_tests(&self, module: &Source) -> Vec<TestFunction> {
        macros::generated_tests(module)
    }

    fn steps(&self, module: &TestModule, tests: &[&TestFunction]) -> Vec<Vec<Step>> {
        let text = ReadableText::new(module.source);
        let reader = RustTestReader {
            text: &text,
            module: &text,
        };
        tests
            .iter()
            .map(|test| reader.test_steps(test).unwrap_or_default())
            .collect()
    }

    fn literal(&self, node: Node) -> Option<Value> {
        literal::read(node).map(|slot| slot.value)
    }

    fn private_names(&self, module: &TestModule) -> Vec<String> {
        private::private_names(module)
    }

    fn private_texts(&self, file: &Source) -> Vec<String> {
        private::private_texts(file)
    }

    fn probe(&self, token: Node, mark: usize, files: &HarnessFiles) -> Option<Vec<Splice>> {
        harness::probe(token, mark, files)
    }

    fn harness(
        &self,
        module: &Source,
        tests: &[HarnessTest],
        files: &HarnessFiles,
    ) -> Vec<Insertion> {
        harness::tests(module, tests, files)
    }

    fn input_fields(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(harness::field).collect()
    }

    fn readings(&self, fields: &[String]) -> Vec<Reading> {
        readings::readings(fields)
    }

    fn write_test(&self, module: &Source, test: &NewTest) -> Option<WrittenTest> {
        writing::write_test(module, test)
    }
}
