//! Searches for an input on which a survivor and the commit differ, and writes the test that shows it.
//!
//! This comes after grading, and changes no outcome. The files are in the order of the work:
//!
//! | file | its part |
//! | --- | --- |
//! | `related.rs` | chooses the tests to start from |
//! | `older_tests.rs` | tries those that the survivors have not faced yet |
//! | `cut.rs`, `scenarios.rs` | cut tests into scenarios, each of which is one check and what that needs |
//! | `marks.rs` | puts probes near each survivor |
//! | `harness.rs`, `protocol.rs` | run scenarios on the commit or on a mutant, confined |
//! | `survey.rs` | runs the tests' own inputs, to learn which get near |
//! | `rounds.rs` | searches for one survivor's difference, with inputs from `seeds.rs` and `vary.rs` |
//! | `vocabulary.rs`, `patterns.rs` | gather from the code what those inputs are made of |
//! | `compare.rs` | says whether two answers differ in a way that a test should pin |
//! | `leads.rs`, `shrink.rs` | try such an input again, and take it back towards the test's own |
//! | `confirm.rs`, `naming.rs` | write the test, and run it under the project's runner |

mod compare;
mod confirm;
mod cut;
#[cfg(test)]
mod cut_tests;
mod edits;
mod harness;
mod leads;
mod marks;
mod naming;
mod older_tests;
mod patterns;
mod protocol;
mod related;
mod rounds;
mod scenarios;
mod seeds;
mod shrink;
mod survey;
mod vary;
mod vocabulary;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use crate::change::Change;
use crate::engine::{BaselineRequest, Engine, Executor, RunContext};
use crate::error::{Error, ErrorKind, Result, WithinBudget};
use crate::ids::HunkId;
use crate::mutant::Mutant;
use crate::observation::TestFilter;
use crate::process::Log;
use crate::project::{Language, LanguageId};
use crate::receipt::{CutShort, Difference, Searched};
use crate::runner::TestPlan;
use crate::settings::SearchSize;
use crate::test_id::TestId;
use harness::Harness;
use related::RelatedTest;
use rounds::Searcher;

/// The search for the survivors of one language.
pub struct Search<'a> {
    pub context: &'a RunContext<'a>,
    pub change: &'a Change,
    pub language: LanguageId,
    pub hunks: &'a [HunkId],
    pub survivors: Vec<SearchSubject<'a>>,
    /// These tests pass on the commit, and on each survivor.
    pub passed: &'a [TestId],
    /// Whether the survivors have faced all the tests that there are.
    pub has_faced_all_tests: bool,
}

pub struct SearchSubject<'a> {
    pub mutant: Mutant<'a>,
    /// Whether the mutant differs only where its own line runs.
    pub is_trap: bool,
    /// These tests were seen to run its function. There are none where that is not known.
    pub callers: HashSet<&'a TestId>,
}

#[derive(Clone, Default)]
pub struct SearchResult {
    pub difference: Option<Difference>,
    pub searched: Searched,
}

impl<'a> Search<'a> {
    /// Returns a result for each survivor, or none at all if the search is switched off.
    pub fn run(&'a self) -> Result<Vec<SearchResult>> {
        if self.survivors.is_empty() || self.inputs_for_each() == 0 {
            return Ok(Vec::new());
        }
        self.context.progress.stage("searching for differences");
        let mut results = vec![SearchResult::default(); self.survivors.len()];
        let (mut done, mut log) = (0, Log::default());
        let (started, built_before) = (Instant::now(), self.build_time());
        let searching = AssertUnwindSafe(|| self.search_each(&mut results, &mut done, &mut log));
        let ended = catch_unwind(searching)
            .unwrap_or_else(|_| Err(Error::internal("the search met a fault of its own")));
        let cut_short = match ended.within_budget() {
            Ok(Some(cut_short)) => cut_short,
            Ok(None) => Some(CutShort::Budget),
            Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
            // The verdict is known, and must not be lost to a fault in the search.
            Err(error) => {
                log.note(&error.message);
                Some(CutShort::Failed)
            }
        };
        log.note(&format!(
            "the search took {:.2?}, of which {:.2?} went on builds",
            started.elapsed(),
            self.build_time() - built_before
        ));
        self.context
            .logs
            .append(&format!("search-{}", self.language), &log)?;
        for result in results[done..]
            .iter_mut()
            .filter(|one| one.difference.is_none())
        {
            result.searched.cut_short = cut_short;
        }
        Ok(results)
    }

    /// Counts in `done` the survivors whose search has ended. Says why the others had none.
    fn search_each(
        &'a self,
        results: &mut [SearchResult],
        done: &mut usize,
        log: &mut Log,
    ) -> Result<Option<CutShort>> {
        let mut tests = related::related_tests(self)?;
        let is_never_varied = self.language().variation().is_none() && self.has_own_runner();
        if tests.is_empty() && is_never_varied {
            return Ok(Some(CutShort::Language));
        } else if tests.is_empty() {
            return Ok(Some(CutShort::NothingToVary));
        }
        let mut engine = self.open_engine(&mut tests, log)?;
        older_tests::try_on_each(self, &mut engine, &tests, results, log)?;
        if results.iter().all(|result| result.difference.is_some()) {
            return Ok(None);
        }
        if is_never_varied {
            return Ok(Some(CutShort::Language));
        }

        let harness = match Harness::build(self, engine, &tests, log)? {
            Ok(harness) => harness,
            Err(cut_short) => return Ok(Some(cut_short)),
        };
        let mut searcher = Searcher::new(self, harness)?;
        for (index, result) in results.iter_mut().enumerate() {
            if result.difference.is_none() {
                searcher.search(index, result)?;
            }
            *done += 1;
        }
        Ok(None)
    }

    /// Opens an engine for these tests, and takes out the older ones that do not pass.
    fn open_engine(&'a self, tests: &mut Vec<RelatedTest>, log: &mut Log) -> Result<Engine<'a>> {
        let mut plan = TestPlan::default();
        for test in tests.iter() {
            plan.modules.insert(test.module.clone());
        }
        if let Some(judging) = self.change.judging_tests(self.language) {
            plan.places = self.change.places(self.hunks, judging);
        }
        let mut engine = Engine::open(self.context, &self.change.new, self.language, &plan)?;

        // One test that is known to pass is enough for the engine to learn how tests are run here.
        let known = tests
            .iter()
            .find(|test| !test.is_older)
            .map(|test| &test.runs[0]);
        let older = tests
            .iter()
            .filter(|test| test.is_older)
            .map(|test| &test.runs[0]);
        let request = BaselineRequest {
            filter: &TestFilter::Only(older.chain(known).cloned().collect()),
            may_set_aside: &|test| Some(test) != known,
            expected_runs: 1,
            coming: &[],
        };
        let baseline = engine.baseline(request, log)?.summary;
        for test in tests.iter_mut().filter(|test| test.is_older) {
            let function = test.runs.remove(0);
            let passed = baseline.passed.iter().filter(|id| id.is_within(&function));
            test.runs = passed.cloned().collect();
        }
        tests.retain(|test| !test.runs.is_empty());
        Ok(engine)
    }

    fn build_time(&self) -> Duration {
        Duration::from_millis(self.context.clock.timing().build_ms)
    }

    fn language(&self) -> &dyn Language {
        &**self.change.new.language(self.language)
    }

    fn inputs_for_each(&self) -> usize {
        let size = self.context.settings.grading.search;
        match self.language().variation() {
            Some(variation) => size.inputs(variation.usual_inputs()),
            // Only older tests can be tried, at a run for each survivor. That is done on request.
            None if size == SearchSize::Usual && self.has_own_runner() => 0,
            None => size.inputs(1),
        }
    }

    /// A `[[suite]]` has no grammar by which to find older tests.
    fn has_own_runner(&self) -> bool {
        matches!(self.language, LanguageId::BuiltIn(_))
    }
}
