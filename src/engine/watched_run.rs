//! Makes one run of the tests in which the kernel reports each file that they open.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use super::loaded_copies::LoadedFiles;
use super::options::RunOptions;
use super::runs::Engine;
use crate::error::{At, Result};
use crate::observation::TestFilter;
use crate::overlay::{Overlay, OverlayKey};
use crate::process::{self, Log};
use crate::runner::StartMode;

/// Runs the tests that pass this filter on the tree itself.
pub fn loaded_files(
    engine: &mut Engine,
    filter: &TestFilter,
    time: Duration,
) -> Result<LoadedFiles> {
    let mut options = RunOptions::new(filter, time);
    // A fork of a warm process would not be watched. A shared build is.
    if !engine.builds_first() {
        options.start_mode = StartMode::Fresh;
    }
    let commit = Overlay::new();
    let workers = engine.assignment_for(OverlayKey::of(&commit), options.start_mode)?;
    let spec = engine.pool.spec();
    let mut log = Log::default();
    let Ok(mut worker) = engine.ready_worker(workers, &commit, options, &mut log)? else {
        return Ok(LoadedFiles::default());
    };

    let started = time_of_files_now(&worker.dirs.temp)?;
    let (request, at_work) = (engine.request(options), &mut *worker);
    let Some((run, paths)) = process::opened_during(|| at_work.test(&request, spec, &mut log))
    else {
        let remark = "this system does not show which files the tests open, so a survivor \
                          may be due to a child process that loads another copy of the code";
        spec.context.logs.remark(remark.to_owned());
        return Ok(LoadedFiles::default());
    };
    run?;
    LoadedFiles::sort(&paths, started, &worker, &*spec.runner, &spec.project)
}

/// The clock that dates files lags behind the system's, so it is read from a new file.
fn time_of_files_now(folder: &Path) -> Result<(i64, i64)> {
    let new_file = tempfile::tempfile_in(folder).and_then(|file| file.metadata());
    let metadata = new_file.at("write", folder)?;
    Ok((metadata.ctime(), metadata.ctime_nsec()))
}
