//! Runs the commit's tests on the parent's production code, and keeps the results for all trials.

use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::options::RunOptions;
use crate::error::Result;
use crate::grade::{BaselineTests, ParentResults, RunStatus};
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::receipt::Logs;
use crate::test_id::{TestId, TestKind};

/// Given the overlay of the parent, returns those to try in turn where tests do not load under it.
pub type TrimTests<'a> = Box<dyn Fn(&Overlay) -> Result<Vec<Overlay>> + Sync + 'a>;

pub struct ParentTree<'a> {
    /// This turns the commit's production code into the parent's.
    pub overlay: Overlay,
    pub log_name: String,
    logs: &'a Logs,
    time: Duration,
    results: Mutex<ParentResults>,
    trim: TrimTests<'a>,
    /// These are made when a test first fails to load.
    trimmed: OnceLock<Vec<TrimmedTree>>,
}

impl<'a> ParentTree<'a> {
    pub fn new(
        overlay: Overlay,
        trim: TrimTests<'a>,
        log_name: String,
        logs: &'a Logs,
        time: Duration,
    ) -> Self {
        Self {
            overlay,
            log_name,
            logs,
            time,
            results: Mutex::default(),
            trim,
            trimmed: OnceLock::new(),
        }
    }

    pub fn results(&self) -> MutexGuard<'_, ParentResults> {
        self.results.lock()
    }

    /// Learns the parent's status by running each of `filters`, up to the first that is not green.
    pub fn learn_status(
        &self,
        tests: &BaselineTests,
        filters: &[TestFilter],
        mut run: impl FnMut(&Overlay, RunOptions, &mut Log) -> Result<Observation>,
    ) -> Result<()> {
        let mut log = Log::default();
        log.begin("on the parent");
        let mut results = ParentResults::default();
        for filter in filters {
            let seen = run(&self.overlay, RunOptions::new(filter, self.time), &mut log)?;
            results = ParentResults::of_run(seen, tests);
            if !matches!(results.status(), RunStatus::Green | RunStatus::Empty) {
                break;
            }
        }
        *self.results() = results;
        self.logs.append(&self.log_name, &log)
    }

    /// Learns what these tests do, unless that is known.
    pub fn learn_about(
        &self,
        tests: &[TestId],
        run: impl FnMut(&Overlay, RunOptions, &mut Log) -> Result<Observation>,
    ) -> Result<()> {
        self.learn_in(&self.overlay, &self.results, tests, run)
    }

    /// Takes a run that was made alone, on a mutant that is the whole parent, for one on the parent.
    pub fn learn_from(&self, tests: &[TestId], run: &Observation, log_name: &str) -> Result<()> {
        let mut results = self.results();
        if run.failure.is_some() || results.unknown(tests.to_vec()).len() < tests.len() {
            return Ok(());
        }
        results.add(tests.to_vec(), run.clone());
        let note = format!("the mutant of {log_name} is the parent, so see its log");
        self.logs.note(&self.log_name, &note)
    }

    /// Learns all that [`answer`](Self::answer) needs for these tests.
    pub fn learn_to_answer(
        &self,
        tests: &[TestId],
        mut run: impl FnMut(&Overlay, RunOptions, &mut Log) -> Result<Observation>,
    ) -> Result<()> {
        self.learn_about(tests, &mut run)?;
        let mut not_loaded = self.results().not_loaded(tests);
        if not_loaded.is_empty() {
            return Ok(());
        }
        self.make_trimmed_trees()?;
        for tree in self.trimmed.get().into_iter().flatten() {
            // A test that was itself taken out is not worth a build.
            let (kept, taken_out): (Vec<_>, Vec<_>) =
                not_loaded.into_iter().partition(|test| tree.may_hold(test));
            let unknown = tree.results.lock().unknown(taken_out);
            tree.results.lock().add(unknown, Observation::default());

            self.learn_in(&tree.overlay, &tree.results, &kept, &mut run)?;
            not_loaded = tree.results.lock().not_loaded(&kept);
        }
        Ok(())
    }

    /// Returns what these tests do on the parent's production code, if that is known of them all.
    pub fn answer(&self, tests: &[TestId]) -> Option<Observation> {
        let mut answer = Observation::default();
        for test in tests {
            answer.extend(self.answer_for(test)?);
        }
        Some(answer)
    }

    /// The first tree on which the test's module loads has the say.
    fn answer_for(&self, test: &TestId) -> Option<Observation> {
        let asked = std::slice::from_ref(test);
        let has_loaded =
            |results: &Mutex<ParentResults>| results.lock().not_loaded(asked).is_empty();
        let mut results = &self.results;
        if !has_loaded(results) {
            for tree in self.trimmed.get()? {
                results = &tree.results;
                if has_loaded(results) {
                    break;
                }
            }
        }
        results.lock().answer(asked)
    }

    fn make_trimmed_trees(&self) -> Result<()> {
        if self.trimmed.get().is_none() {
            let trees = (self.trim)(&self.overlay)?
                .into_iter()
                .map(|overlay| TrimmedTree {
                    overlay,
                    results: Mutex::default(),
                });
            self.trimmed.get_or_init(|| trees.collect());
        }
        Ok(())
    }

    fn learn_in(
        &self,
        overlay: &Overlay,
        results: &Mutex<ParentResults>,
        tests: &[TestId],
        mut run: impl FnMut(&Overlay, RunOptions, &mut Log) -> Result<Observation>,
    ) -> Result<()> {
        let unknown = results.lock().unknown(tests.to_vec());
        if unknown.is_empty() {
            return Ok(());
        }
        let mut log = Log::default();
        log.begin("on the parent");
        if *overlay != self.overlay {
            log.note("with the test code that needs the commit's new names taken out");
        }
        let filter = TestFilter::Only(unknown.clone());
        let seen = run(overlay, RunOptions::new(&filter, self.time), &mut log)?;
        results.lock().add(unknown, seen);
        self.logs.append(&self.log_name, &log)
    }
}

/// The parent's production code, under tests that were trimmed so that they may load there. What
/// they do says nothing of the parent's status.
struct TrimmedTree {
    overlay: Overlay,
    results: Mutex<ParentResults>,
}

impl TrimmedTree {
    fn may_hold(&self, test: &TestId) -> bool {
        match self.overlay.get(&test.file) {
            Some(Some(text)) => test.kind() == TestKind::Doctest || test.is_titled_in(text),
            Some(None) => false,
            None => true,
        }
    }
}
