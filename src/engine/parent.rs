//! Runs the commit's tests on the parent's production code, and keeps the results for all trials.

use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::options::RunOptions;
use crate::error::Result;
use crate::grade::{BaselineTests, ParentResults, RunStatus};
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::receipt::Logs;
use crate::test_id::TestId;

pub struct ParentTree<'a> {
    /// This turns the commit's production code into the parent's.
    pub overlay: Overlay,
    pub log_name: String,
    logs: &'a Logs,
    time: Duration,
    results: Mutex<ParentResults>,
}

impl<'a> ParentTree<'a> {
    pub fn new(overlay: Overlay, log_name: String, logs: &'a Logs, time: Duration) -> Self {
        Self {
            overlay,
            log_name,
            logs,
            time,
            results: Mutex::default(),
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
        tests: Vec<TestId>,
        run: impl FnOnce(&Overlay, RunOptions, &mut Log) -> Result<Observation>,
    ) -> Result<()> {
        let unknown = self.results().unknown(tests);
        if unknown.is_empty() {
            return Ok(());
        }
        let mut log = Log::default();
        let filter = TestFilter::Only(unknown.clone());
        let seen = run(&self.overlay, RunOptions::new(&filter, self.time), &mut log)?;
        self.results().add(unknown, seen);
        self.logs.append(&self.log_name, &log)
    }
}
