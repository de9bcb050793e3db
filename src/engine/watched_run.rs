//! Makes one run of the tests in which the kernel reports each file that they open.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use super::loaded_copies::{LoadedFiles, WatchedRun};
use super::options::RunOptions;
use super::runs::Engine;
use super::schedule::Assignment;
use crate::error::{At, Result};
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::overlay::{Overlay, OverlayKey};
use crate::process::{self, Log};
use crate::runner::StartMode;

/// Watching slows a run down, so it gets this many times the usual bound.
const SLOWDOWN: u32 = 2;

/// Runs the tests that pass this filter on the tree itself.
pub fn run(engine: &mut Engine, filter: &TestFilter, time: Duration) -> Result<WatchedRun> {
    let (commit, options) = (Overlay::new(), RunOptions::new(filter, time));
    let workers = engine.assignment_for(OverlayKey::of(&commit), start_mode(engine))?;
    let mut log = Log::default();
    log.begin("on the commit, to see which files they open");
    let (_, loaded) = run_on(engine, workers, &commit, options, &mut log)?;
    if matches!(&loaded, WatchedRun::Finished(files) if files.is_unknown) {
        let remark = "this system does not show which files the tests open, so a survivor \
                      may be due to a child process that loads another copy of the code";
        engine.context().logs.remark(remark.to_owned());
    }
    Ok(loaded)
}

/// A fork of a warm process would not be watched. A shared build is.
fn start_mode(engine: &Engine) -> StartMode {
    if engine.builds_first() {
        StartMode::Warm
    } else {
        StartMode::Fresh
    }
}

/// Where the system cannot watch, no test runs.
pub fn run_on(
    engine: &Engine,
    workers: Assignment,
    overlay: &Overlay,
    mut options: RunOptions,
    log: &mut Log,
) -> Result<(Observation, WatchedRun)> {
    options.time *= SLOWDOWN;
    options.start_mode = start_mode(engine);
    let spec = engine.pool.spec();
    let mut worker = match engine.ready_worker(workers, overlay, options, log)? {
        Ok(worker) => worker,
        Err(failure) => {
            let cut_short = WatchedRun::CutShort(failure.cause.to_string());
            return Ok((Observation::failed(failure.cause), cut_short));
        }
    };

    let started = time_of_files_now(&worker.dirs.temp)?;
    let (request, at_work) = (engine.request(options), &mut *worker);
    let watch = || process::opened_during(|| at_work.test(&request, spec, log));
    let (run, paths) = match engine.pool.in_turn(options.is_exclusive, watch) {
        Some((run, paths)) => (run?, paths),
        None => Default::default(),
    };
    if let Some(failure) = cutting_short(&run) {
        let cut_short = WatchedRun::CutShort(failure.to_string());
        return Ok((run, cut_short));
    }
    let loaded = LoadedFiles::sort(&paths, started, &worker, &*spec.runner, &spec.project)?;
    Ok((run, WatchedRun::Finished(loaded)))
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
