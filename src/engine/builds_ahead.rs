//! Has a second worker start on the builds that come next, while the first runs the baseline.
//!
//! Many of them fail, and that is then known. The first that succeeds stays in place for its run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::runs::{Engine, FailedBuilds};
use super::schedule::WorkerId;
use crate::error::Result;
use crate::observation::RunFailure;
use crate::overlay::{Overlay, OverlayKey};
use crate::process::Log;
use crate::runner::ErrorsWanted;

/// Does `work`, which may use the first worker, and meanwhile builds some of these overlays on the
/// second, which must be open.
pub fn while_building<T>(
    engine: &mut Engine,
    overlays: &[&Overlay],
    work: impl FnOnce(&Engine) -> Result<T>,
) -> Result<T> {
    let is_done = AtomicBool::new(false);
    let (result, failed) = engine.pool.side_by_side(
        || {
            let result = work(engine);
            is_done.store(true, Relaxed);
            result
        },
        || build_in_turn(engine, overlays, &is_done),
    )?;
    engine.failed_builds = failed;
    Ok(result)
}

fn build_in_turn(
    engine: &Engine,
    overlays: &[&Overlay],
    is_done: &AtomicBool,
) -> Result<FailedBuilds> {
    let mut worker = engine.pool.worker(WorkerId(1));
    let mut failed = FailedBuilds::new();
    for overlay in overlays
        .iter()
        .take_while(|_overlay| !is_done.load(Relaxed))
    {
        let mut log = Log::default();
        log.begin("ahead of its turn");
        match worker.put_in_place(overlay, ErrorsWanted::First, engine.pool.spec(), &mut log)? {
            Err(failure) if matches!(failure.cause, RunFailure::Broken(_)) => {
                failed.insert(OverlayKey::of(overlay), (failure, log));
            }
            _ => break,
        }
    }
    Ok(failed)
}
