//! Makes one run of the tests in which the kernel reports each file that they open.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use super::loaded_copies::{LoadedFiles, WatchedRun};
use super::options::RunOptions;
use super::runs::Engine;
use crate::error::{At, Result};
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::overlay::{Overlay, OverlayKey};
use crate::process::{self, Log};
use crate::runner::StartMode;

/// Watching slows a run down, so it gets this many times the usual bound.
const SLOWDOWN: u32 = 2;

/// Runs the tests that pass this filter on the tree itself.
pub fn run(engine: &mut Engine, filter: &TestFilter, time: Duration) -> Result<WatchedRun> {
    let mut options = RunOptions::new(filter, time * SLOWDOWN);
    // A fork of a warm process would not be watched. A shared build is.
    if !engine.builds_first() {
        options.start_mode = StartMode::Fresh;
    }
    let commit = Overlay::new();
    let workers = engine.assignment_for(OverlayKey::of(&commit), options.start_mode)?;
    let spec = engine.pool.spec();
    let mut log = Log::default();
    log.begin("on the commit, to see which files they open");
    let mut worker = match engine.ready_worker(workers, &commit, options, &mut log)? {
        Ok(worker) => worker,
        Err(failure) => return Ok(WatchedRun::CutShort(failure.cause.to_string())),
    };

    let started = time_of_files_now(&worker.dirs.temp)?;
    let (request, at_work) = (engine.request(options), &mut *worker);
    let (run, paths) = match process::opened_during(|| at_work.test(&request, spec, &mut log)) {
        Some((run, paths)) => (Some(run?), paths),
        None => (None, BTreeSet::new()),
    };
    if let Some(failure) = run.as_ref().and_then(cutting_short) {
        return Ok(WatchedRun::CutShort(failure.to_string()));
    }
    if paths.is_empty() {
        let remark = "this system does not show which files the tests open, so a survivor \
                      may be due to a child process that loads another copy of the code";
        spec.context.logs.remark(remark.to_owned());
    }
    LoadedFiles::sort(&paths, started, &worker, &*spec.runner, &spec.project)
        .map(WatchedRun::Finished)
}

/// A module that does not load cuts nothing short, as long as other tests ran.
fn cutting_short(run: &Observation) -> Option<&RunFailure> {
    let failure = run.failure.as_ref()?;
    let is_past_a_bound = matches!(failure, RunFailure::Timeout | RunFailure::Memory);
    (is_past_a_bound || run.tests.is_empty()).then_some(failure)
}

/// The clock that dates files lags behind the system's, so it is read from a new file.
fn time_of_files_now(folder: &Path) -> Result<(i64, i64)> {
    let new_file = tempfile::tempfile_in(folder).and_then(|file| file.metadata());
    let metadata = new_file.at("write", folder)?;
    Ok((metadata.ctime(), metadata.ctime_nsec()))
}
