//! Gathers the scenarios of the related tests, each with the inputs that those tests give it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::related::RelatedTest;
use super::{Search, cut};
use crate::error::Result;
use crate::path::RepoPath;
use crate::syntax::Source;
use crate::test_id::TestId;
use crate::variation::{Scenario, Slot, TestModule, TestVariation, Value};

const MOST_SCENARIOS: usize = 300;
const MOST_EXAMPLES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub scenario: usize,
    pub values: Vec<Value>,
}

/// A scenario, and what the project's tests give it.
pub struct KnownScenario {
    pub scenario: Scenario,
    pub module: RepoPath,
    /// These are the runs of the test that it comes from.
    pub runs: Vec<TestId>,
    pub slots: Vec<Slot>,
    pub examples: Vec<Vec<Value>>,
}

/// Returns the scenarios of these tests. Those that differ only in their literals are made one.
pub fn known_scenarios(
    search: &Search,
    variation: &dyn TestVariation,
    tests: &[RelatedTest],
    product: &[(RepoPath, Arc<Source>)],
) -> Result<Vec<KnownScenario>> {
    // Each comes with its place in its test, and the rank of that test.
    let mut found: Vec<((usize, usize), KnownScenario)> = Vec::new();
    for module in tests.iter().map(|test| &test.module).unique() {
        let source = search.change.new.source(module)?;
        let test_module = TestModule {
            path: module,
            source: &source,
            product,
        };
        let private = HashSet::from_iter(variation.private_names(&test_module));
        let own = tests
            .iter()
            .enumerate()
            .filter(|(_, test)| test.module == *module)
            .collect_vec();
        let functions = own.iter().map(|(_, test)| &test.function).collect_vec();

        let mut index_by_shape = HashMap::new();
        for ((rank, test), steps) in own
            .into_iter()
            .zip(variation.steps(&test_module, &functions))
        {
            let first_of_test = found.len();
            for scenario in cut::scenarios(&source, &test.function, &steps, &private) {
                let values = scenario.own_values();
                let index = *index_by_shape
                    .entry(shape(&scenario, &source))
                    .or_insert(found.len());
                if index == found.len() {
                    let known = KnownScenario {
                        slots: scenario.slots(),
                        scenario,
                        module: module.clone(),
                        runs: test.runs.clone(),
                        examples: Vec::new(),
                    };
                    found.push(((index - first_of_test, rank), known));
                }
                let examples = &mut found[index].1.examples;
                if examples.len() < MOST_EXAMPLES && !examples.contains(&values) {
                    examples.push(values);
                }
            }
        }
    }
    // A near test may have a few more scenarios than a far one, and no test has them all.
    found.sort_by_key(|&((place, rank), _)| 10 * place + rank);
    Ok(found
        .into_iter()
        .take(MOST_SCENARIOS)
        .map(|(_, known)| known)
        .collect())
}

/// Returns a text that two scenarios share if they differ only in the values of their slots.
fn shape(scenario: &Scenario, module: &Source) -> String {
    let test = &scenario.test;
    let (lines, observed) = scenario.written(&scenario.own_values(), &|_, slot, value| {
        format!("{}\0{}\0{}", slot.prefix, value.kind(), slot.suffix)
    });
    // What stands before the body, such as a fixture, is part of the set-up.
    let body = module.test_node(test).and_then(|node| node.child("body"));
    let head = module.lines.start(test.lines.start)..body.map_or(0, |body| body.range().start);
    let (name, holders) = test
        .path
        .split_last()
        .map_or(("", &[][..]), |(name, rest)| (name, rest));
    let head = module
        .text()
        .get(head)
        .unwrap_or_default()
        .replace(name, "");
    let lines = lines
        .iter()
        .map(|line| format!("{:?}", (&line.text, &line.kind)))
        .join("");
    format!("{holders:?}{}{lines}{observed}", head.as_bstr())
}

/// Returns the changed files, and those that stand for the folders that hold them.
pub fn product_files(search: &Search) -> Result<Vec<(RepoPath, Arc<Source>)>> {
    let (project, language) = (&search.change.new, search.language());
    let changed = search.change.files.iter().map(|file| &file.path);
    let mut paths = changed
        .filter(|path| language.is_source(path))
        .cloned()
        .collect_vec();
    let folders: HashSet<RepoPath> = paths.iter().flat_map(RepoPath::folders).collect();
    for (path, _) in project.tree.iter() {
        let stands_for_folder = || {
            let is_inside = folders.contains(&path.parent())
                && language.dialect().may_stand_for_its_folder(&path.stem());
            is_inside || folders.contains(&path.parent().join(path.stem().as_bytes()))
        };
        if language.is_source(path) && !paths.contains(path) && stands_for_folder() {
            paths.push(path.clone());
        }
    }
    let with_source = |path: RepoPath| Ok((path.clone(), project.source(&path)?));
    paths.into_iter().map(with_source).collect()
}
