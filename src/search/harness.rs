//! Adds tests that run scenarios to the project's own, and gives them inputs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use itertools::Itertools;

use super::Search;
use super::edits::TreeEdits;
use super::marks::{self, SurvivorMarks};
use super::protocol::{self, InputStart, Response};
use super::related::RelatedTest;
use super::scenarios::{Input, KnownScenario, known_scenarios, product_files};
use crate::engine::{Engine, Executor, RunOptions, Side};
use crate::error::{At, Result};
use crate::folder::empty_folder;
use crate::observation::{Status, TestFilter, TestResult};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::Project;
use crate::receipt::CutShort;
use crate::test_id::TestId;
use crate::variation::{HarnessFiles, HarnessTest, SCENARIO_LABEL, TestVariation};

/// A compiler may report the errors of only one of its stages at a time.
const MOST_BUILDS: usize = 5;
/// A batch is started again after this many inputs have ended their process.
const MOST_RESTARTS: usize = 3;
/// Each input has a short bound of its own, so this is only for a harness that fails to keep that.
const LONGEST_BATCH: Duration = Duration::from_secs(60);
const LONGEST_OPENING_TEST: Duration = Duration::from_millis(500);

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
    /// These are too slow to open a batch, or fail when they are confined.
    unfit_openers: HashSet<TestId>,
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
            unfit_openers: HashSet::new(),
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
            let opener = self.opening_test(by_scenario.keys().copied());
            let tests = tests.chain(opener.clone());
            let filter = TestFilter::Only(tests.sorted().dedup().collect());
            let options = RunOptions::new(&filter, LONGEST_BATCH);
            let run = self.engine.run_confined(side, overlay, options, self.log)?;
            let is_quick = |test: &TestResult| {
                test.status == Status::Passed && run.time_of(test) <= LONGEST_OPENING_TEST
            };
            let unfit = run
                .tests
                .iter()
                .filter(|test| Some(&test.id) == opener.as_ref() && !is_quick(test));
            self.unfit_openers.extend(unfit.map(|test| test.id.clone()));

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

    /// Returns one of the project's own tests, to run before these scenarios. Whatever the project
    /// sets up on first use is then there for all of them, and is not set up again in each fork.
    fn opening_test(&self, scenarios: impl Iterator<Item = usize>) -> Option<TestId> {
        let known = scenarios.map(|scenario| &self.scenarios[scenario]);
        let first = known.min_by_key(|known| (&known.module, known.scenario.test.lines.start))?;
        let is_fit =
            self.variation.forks_for_inputs() && !self.unfit_openers.contains(&first.runs[0]);
        is_fit.then(|| first.runs[0].clone())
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
