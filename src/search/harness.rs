//! Adds tests that run scenarios to the project's own, and gives them inputs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use itertools::Itertools;

use super::edits::TreeEdits;
use super::marks::{self, SurvivorMarks};
use super::protocol::{self, InputStart, Response};
use super::related::RelatedTest;
use super::{Search, cut};
use crate::engine::{Engine, Executor, RunOptions, Side};
use crate::error::{At, Result};
use crate::folder::empty_folder;
use crate::observation::TestFilter;
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::Project;
use crate::receipt::CutShort;
use crate::syntax::Source;
use crate::test_id::TestId;
use crate::variation::{
    HarnessFiles, HarnessTest, SCENARIO_LABEL, Scenario, Slot, TestModule, TestVariation, Value,
};

const MOST_SCENARIOS: usize = 300;
const MOST_EXAMPLES: usize = 64;
/// A compiler may report the errors of only one of its stages at a time.
const MOST_BUILDS: usize = 5;
/// A batch is started again after this many inputs have ended their process.
const MOST_RESTARTS: usize = 3;
/// Each input has a short bound of its own, so this is only for a harness that fails to keep that.
const LONGEST_BATCH: Duration = Duration::from_secs(60);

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

pub struct Harness<'a> {
    pub engine: Engine<'a>,
    pub variation: &'static dyn TestVariation,
    pub scenarios: Vec<KnownScenario>,
    /// These are in the order of the survivors.
    pub marks: Vec<SurvivorMarks>,
    /// A reading that holds one of these shows private state.
    pub private_texts: Vec<String>,
    pub log: &'a mut Log,
    project: &'a Project,
    files: HarnessFiles,
    tests: TreeEdits,
    /// This names the test that runs each scenario. One that does not build has none.
    test_ids: HashMap<usize, TestId>,
    on_commit: Overlay,
}

impl<'a> Harness<'a> {
    pub fn build<'e: 'a>(
        search: &'a Search,
        engine: Engine<'e>,
        tests: &[RelatedTest],
        log: &'a mut Log,
    ) -> Result<Result<Self, CutShort>> {
        let Some(variation) = search.language().variation() else {
            return Ok(Err(CutShort::NothingToVary));
        };
        if !engine.can_confine() {
            return Ok(Err(CutShort::Unconfined));
        }
        let files = HarnessFiles {
            folder: engine.marks_folder(),
        };
        let product = product_files(search)?;
        let (probes, marks) = marks::probes(search, variation, &files);
        let mut harness = Self {
            engine,
            variation,
            scenarios: known_scenarios(search, variation, tests, &product)?,
            private_texts: product
                .iter()
                .flat_map(|(_, source)| variation.private_texts(source))
                .collect(),
            marks,
            log,
            project: &search.change.new,
            files,
            tests: TreeEdits::default(),
            test_ids: HashMap::new(),
            on_commit: Overlay::new(),
        };

        let mut usable: Vec<usize> = (0..harness.scenarios.len()).collect();
        for _ in 0..MOST_BUILDS {
            if usable.is_empty() {
                return Ok(Err(CutShort::NothingToVary));
            }
            harness.write_tests(&usable)?;
            harness.on_commit = probes
                .clone()
                .and(&harness.tests)
                .overlay(harness.project)?;
            let built = harness
                .engine
                .build_on(Side::Commit, &harness.on_commit, harness.log)?;
            let Err(failure) = built else {
                return Ok(Ok(harness));
            };
            let places = failure
                .errors
                .iter()
                .filter_map(|error| error.places.last());
            let blamed: HashSet<usize> = places.filter_map(|at| harness.scenario_at(at)).collect();
            if blamed.is_empty() {
                break;
            }
            usable.retain(|number| !blamed.contains(number));
        }
        Ok(Err(CutShort::Failed))
    }

    fn write_tests(&mut self, usable: &[usize]) -> Result<()> {
        (self.tests, self.test_ids) = Default::default();
        let mut by_module: BTreeMap<&RepoPath, BTreeMap<usize, HarnessTest>> = BTreeMap::new();
        for &number in usable {
            let KnownScenario {
                scenario,
                module,
                runs,
                ..
            } = &self.scenarios[number];
            let line = scenario.test.lines.start;
            let test = by_module
                .entry(module)
                .or_default()
                .entry(line)
                .or_insert(HarnessTest {
                    beside: &scenario.test,
                    name: format!("test_witness_harness_{line}"),
                    scenarios: Vec::new(),
                });
            test.scenarios.push((number, scenario));
            self.test_ids.insert(number, runs[0].sibling(&test.name));
        }
        for (module, tests) in by_module {
            let source = self.project.source(module)?;
            let tests = tests.into_values().collect_vec();
            let insertions = self.variation.harness(&source, &tests, &self.files);
            self.tests
                .add(module, insertions.iter().map(|one| one.splice(&source)));
        }
        Ok(())
    }

    fn scenario_at(&self, (path, byte): &(RepoPath, usize)) -> Option<usize> {
        let before = self.on_commit.get(path)?.as_ref()?.get(..*byte)?;
        let (_, after_label) = before.rsplit_once_str(SCENARIO_LABEL)?;
        let digits = after_label.iter().take_while(|byte| byte.is_ascii_digit());
        String::from_iter(digits.map(|&digit| char::from(digit)))
            .parse()
            .ok()
    }

    pub fn is_usable(&self, scenario: usize) -> bool {
        self.test_ids.contains_key(&scenario)
    }

    pub fn on_commit(&mut self, inputs: &[(&Input, InputStart)]) -> Result<Vec<Option<Response>>> {
        self.run(Side::Commit, &self.on_commit.clone(), inputs)
    }

    pub fn on_mutant(
        &mut self,
        mutant: &TreeEdits,
        inputs: &[(&Input, InputStart)],
    ) -> Result<Vec<Option<Response>>> {
        let overlay = mutant.clone().and(&self.tests).overlay(self.project)?;
        self.run(Side::Mutant, &overlay, inputs)
    }

    /// Returns a response to each input, unless it was lost.
    fn run(
        &mut self,
        side: Side,
        overlay: &Overlay,
        inputs: &[(&Input, InputStart)],
    ) -> Result<Vec<Option<Response>>> {
        let (mut responses, started) = (HashMap::new(), Instant::now());
        for _ in 0..=MOST_RESTARTS {
            let waiting = (0..inputs.len()).filter(|number| !responses.contains_key(number));
            let by_scenario = waiting.into_group_map_by(|&number| inputs[number].0.scenario);
            if by_scenario.is_empty() {
                break;
            }
            self.write_inputs(&by_scenario, inputs)?;
            let tests = by_scenario
                .keys()
                .map(|scenario| self.test_ids[scenario].clone());
            let filter = TestFilter::Only(tests.sorted().dedup().collect());
            let options = RunOptions::new(&filter, LONGEST_BATCH);
            let run = self.engine.run_confined(side, overlay, options, self.log)?;

            let answers = std::fs::read(self.files.answers()).unwrap_or_default();
            let readings = |fields: &[String]| self.variation.readings(fields);
            let started = protocol::read_answers(&answers.to_str_lossy(), readings);
            let is_cut_short =
                run.failure.is_some() || run.tests.iter().any(|test| test.status.is_failure());
            let may_go_on = is_cut_short && !started.is_empty();
            responses.extend(started);
            if !may_go_on {
                break;
            }
        }
        if !inputs.is_empty() {
            let (asked, answered) = (inputs.len(), responses.values().flatten().count());
            self.log.note(&format!(
                "{side:?}: {answered} of {asked} inputs answered in {:.2?}",
                started.elapsed()
            ));
        }
        let response = |number| responses.remove(&number).flatten();
        Ok((0..inputs.len()).map(response).collect())
    }

    fn write_inputs(
        &self,
        by_scenario: &HashMap<usize, Vec<usize>>,
        inputs: &[(&Input, InputStart)],
    ) -> Result<()> {
        empty_folder(&self.files.folder)?;
        for (&scenario, numbers) in by_scenario {
            let lines = numbers.iter().map(|&number| {
                let (input, start) = inputs[number];
                protocol::input_line(number, start, &self.variation.input_fields(&input.values))
            });
            let path = self.files.inputs(scenario);
            std::fs::write(&path, String::from_iter(lines)).at("write", &path)?;
        }
        Ok(())
    }
}

/// Returns the scenarios of these tests. Those that differ only in their literals are made one.
fn known_scenarios(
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
fn product_files(search: &Search) -> Result<Vec<(RepoPath, Arc<Source>)>> {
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
