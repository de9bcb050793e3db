//! Writes the test for a difference, and has the project's runner show that it tells the two apart.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use super::compare::Contrast;
use super::edits::TreeEdits;
use super::harness::Harness;
use super::scenarios::Input;
use super::seeds::Seed;
use super::{Search, SearchSubject, naming};
use crate::engine::{RunOptions, Side};
use crate::error::Result;
use crate::mutant::{AddedLines, Mutant};
use crate::observation::{Observation, Status, TestFilter, TestResult};
use crate::receipt::Difference;
use crate::syntax::Function;
use crate::test_id::TestId;
use crate::variation::{Expectation, NewTest};

/// Any seed will do but the usual one.
pub const CONFIRMING_SEED: u32 = 1;
const SEEDS_FOR_AN_ORDER: u32 = 8;
/// A new test must leave nothing behind that fails this many of the tests after it.
const LATER_TESTS: usize = 10;

/// A test that has passed twice on the commit.
struct PassingTest {
    name: String,
    input: String,
    ids: Vec<TestId>,
    edits: TreeEdits,
    patch: String,
}

/// Several survivors may be shown by one test, so the tests are kept.
#[derive(Default)]
pub struct Confirmer {
    tests: HashMap<(Input, Expectation), PassingTest>,
}

impl Confirmer {
    pub fn confirm(
        &mut self,
        search: &Search,
        harness: &mut Harness,
        survivor: &SearchSubject,
        seed: &Seed,
        contrast: &Contrast,
    ) -> Result<Option<Difference>> {
        let mutant = &survivor.mutant;
        let key = (seed.input.clone(), contrast.expectation.clone());
        if !self.tests.contains_key(&key)
            && let Some(test) = self.write(search, harness, mutant, seed, &contrast.expectation)?
            && passes_twice(
                search,
                harness,
                &test,
                seed.input.scenario,
                hash_seeds(contrast),
            )?
        {
            self.tests.insert(key.clone(), test);
        }
        let Some(test) = self.tests.get(&key) else {
            return Ok(None);
        };

        let edits = TreeEdits::of(mutant).and(&test.edits);
        let run = run(
            search,
            harness,
            &edits,
            test.ids.clone(),
            Some(CONFIRMING_SEED),
        )?;
        Ok(failure_in(&run, &test.ids).map(|failure| Difference {
            input: test.input.clone(),
            commit: contrast.expectation.summary().to_owned(),
            mutant: if survivor.is_trap {
                "gets to the failing line".to_owned()
            } else {
                contrast.mutant.clone()
            },
            test: failure.id.to_string(),
            patch: Some(test.patch.clone()),
        }))
    }

    fn write(
        &self,
        search: &Search,
        harness: &Harness,
        mutant: &Mutant,
        seed: &Seed,
        expectation: &Expectation,
    ) -> Result<Option<PassingTest>> {
        let known = &harness.scenarios[seed.input.scenario];
        let module = search.change.new.source(&known.module)?;
        let edit = &mutant.edits[0];
        let function = mutant
            .source(edit)
            .outermost_function_at(edit.lines[0].start);
        let function = function.as_ref().map(Function::own_name);
        let is_taken = |name: &str| {
            module.text().contains_str(name) || self.tests.values().any(|test| test.name == name)
        };
        let name = naming::test_name(&known.scenario, seed, expectation, function, is_taken);

        let new_test = NewTest {
            scenario: &known.scenario,
            values: &seed.input.values,
            expectation,
            name: &name,
        };
        let Some(written) = harness.variation.write_test(&module, &new_test) else {
            return Ok(None);
        };
        let (mut edits, mut added) = (TreeEdits::default(), AddedLines::default());
        for insertion in &written.insertions {
            edits.add(&known.module, [insertion.splice(&module)]);
            added.add(&known.module, &module, insertion.line, &insertion.text);
        }
        Ok(Some(PassingTest {
            // A test of a base class runs once for each class that inherits it.
            ids: known
                .runs
                .iter()
                .map(|id| id.sibling(&name))
                .unique()
                .collect(),
            name,
            input: written.input,
            edits,
            patch: added.patch(),
        }))
    }
}

/// It runs first among its neighbours, and then alone in a process of its own.
fn passes_twice(
    search: &Search,
    harness: &mut Harness,
    test: &PassingTest,
    scenario: usize,
    hash_seeds: Range<u32>,
) -> Result<bool> {
    let beside = harness.scenarios[scenario].runs[0].clone();
    // Of a module that the survivors have not faced, only the related tests are known to pass.
    let related = harness.scenarios.iter().map(|known| &known.runs[0]);
    let from_there = search
        .passed
        .iter()
        .skip_while(|id| **id != beside)
        .chain(related);
    let others =
        from_there.filter(|id| id.file >= beside.file && !id.shares_function_with(&beside));
    let is_in_plan = |id: &&TestId| {
        harness
            .scenarios
            .iter()
            .any(|known| known.module == id.file)
    };
    let mut neighbours = others
        .filter(is_in_plan)
        .unique()
        .take(LATER_TESTS)
        .cloned()
        .collect_vec();
    neighbours.push(beside);

    let together = run(
        search,
        harness,
        &test.edits,
        [&test.ids[..], &neighbours].concat(),
        None,
    )?;
    if !passes(&together, &test.ids) {
        return Ok(false);
    }
    neighbours.retain(|id| together.status(id) != Some(&Status::Passed));
    if !neighbours.is_empty() {
        // They may fail only because they are confined.
        let without = run(search, harness, &test.edits, neighbours, None)?;
        if without.tests.iter().any(|one| one.status == Status::Passed) {
            return Ok(false);
        }
    }
    for seed in hash_seeds {
        if !passes(
            &run(search, harness, &test.edits, test.ids.clone(), Some(seed))?,
            &test.ids,
        ) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Answers that differ only in their order may come of a set, so they must hold under more seeds.
fn hash_seeds(contrast: &Contrast) -> Range<u32> {
    let letters = |text: &str| text.chars().sorted().collect_vec();
    let is_reordered = letters(contrast.expectation.summary()) == letters(&contrast.mutant);
    CONFIRMING_SEED..CONFIRMING_SEED + if is_reordered { SEEDS_FOR_AN_ORDER } else { 1 }
}

/// Both trees are run in one checkout, so that no path can tell them apart.
fn run(
    search: &Search,
    harness: &mut Harness,
    edits: &TreeEdits,
    tests: Vec<TestId>,
    hash_seed: Option<u32>,
) -> Result<Observation> {
    let filter = TestFilter::Only(tests);
    let mut options = RunOptions::new(
        &filter,
        search.context.mutant_time(harness.engine.test_time()),
    );
    if let Some(seed) = hash_seed {
        options = options.with_hash_seed(seed);
    }
    let overlay = edits.overlay(&search.change.new)?;
    harness
        .engine
        .run_confined(Side::Mutant, &overlay, options, harness.log)
}

fn results_of<'r>(run: &'r Observation, test: &TestId) -> Vec<&'r TestResult> {
    run.tests
        .iter()
        .filter(|result| result.id.is_within(test))
        .collect()
}

/// Whether each of these tests ran, and passed in all its cases.
pub fn passes(run: &Observation, tests: &[TestId]) -> bool {
    tests.iter().all(|test| {
        let results = results_of(run, test);
        !results.is_empty() && results.iter().all(|result| result.status == Status::Passed)
    })
}

/// A test that hangs, or asks for a name that is not there, shows no difference.
pub fn failure_in<'r>(run: &'r Observation, tests: &[TestId]) -> Option<&'r TestResult> {
    let mut results = tests.iter().flat_map(|test| results_of(run, test));
    results.find(|result| matches!(result.status, Status::Assertion | Status::Crash(_)))
}
