//! Runs the baseline, and makes sure that no choice of the engine's is why it is not green.
//!
//! Three such choices are taken back in turn: the shortcuts, options that the runner switched on
//! unasked, and the way to run the tests that it took for the likeliest.

use super::builds_ahead::while_building;
use super::executor::{BaselineRequest, BaselineResult};
use super::options::RunOptions;
use super::runs::Engine;
use super::schedule::{Assignment, WorkerId};
use super::short_bound::TestTimes;
use crate::error::Result;
use crate::grade::{Baseline, RunStatus};
use crate::observation::Observation;
use crate::overlay::{Overlay, OverlayKey};
use crate::process::Log;
use crate::runner::{StartMode, Watch};

pub fn run_baseline(
    engine: &mut Engine,
    request: BaselineRequest,
    log: &mut Log,
) -> Result<BaselineResult> {
    log.begin("on the commit");
    let usual = RunOptions::new(request.filter, engine.context().baseline_time());
    let mut options = usual.watching(Watch::Statements);
    let mut result = run_while_warming(engine, request, options, log)?;
    // What follows may change how the tests are built.
    let request = BaselineRequest {
        coming: &[],
        ..request
    };
    if result.summary.status != RunStatus::Green {
        engine.failed_builds.clear();
    }

    if engine.takes_shortcuts() && may_be_due_to_shortcuts(&result.summary) {
        options = RunOptions {
            start_mode: StartMode::Fresh,
            ..usual
        };
        let mut fresh = run_while_warming(engine, request, options, log)?;
        if has_same_results(&result.run, &fresh.run) {
            fresh.run.coverage = result.run.coverage;
        } else if engine.builds_first() || !is_alike_unwatched(engine, usual, &fresh.run, log)? {
            engine.give_up_shortcuts();
        }
        result = fresh;
    }

    while result.summary.status == RunStatus::Broken
        && result.run.tests.is_empty()
        && let Some(narrower) = engine.runner().narrower()
    {
        engine.pool.set_runner(narrower)?;
        engine.give_up_shortcuts();
        result = run_while_warming(engine, request, options, log)?;
    }

    if matches!(result.summary.status, RunStatus::Red | RunStatus::Broken) {
        for alternative in engine.runner().alternatives() {
            let usual_runner = engine.pool.set_runner(alternative.runner)?;
            let other = sum_up(engine.run_alone(&Overlay::new(), usual, log)?, request);
            if mends(&other.summary, &result.run) {
                let remark = format!("the tests pass only {}", alternative.difference);
                engine.context().logs.remark(remark);
                result = other;
                break;
            }
            engine.pool.set_runner(usual_runner)?;
        }
    }

    engine.times = if engine.pool.spec().capabilities.runs_whole_modules {
        TestTimes::of_whole_run(&result.run)
    } else {
        TestTimes::of(&result.run)
    };
    Ok(result)
}

/// The other workers get ready during the run.
fn run_while_warming(
    engine: &mut Engine,
    request: BaselineRequest,
    options: RunOptions,
    log: &mut Log,
) -> Result<BaselineResult> {
    let commit = Overlay::new();
    let first = Assignment::only(WorkerId::FIRST);
    let coming = request.coming.iter();
    let to_build: Vec<_> = coming
        .filter(|overlay| engine.needs_own_build(OverlayKey::of(overlay)))
        .collect();
    // Without a shared build, the first worker may not have made the dependencies yet.
    let run = if !to_build.is_empty()
        && engine.context().settings.jobs > 1
        && engine.open_second_builder()?
    {
        while_building(engine, &to_build, |engine| {
            engine.run_on(first, &commit, options, log)
        })?
    } else if engine.builds_first() {
        engine.run_alone(&commit, options, log)?
    } else {
        let workers = request.expected_runs.min(engine.context().settings.jobs);
        engine.pool.grow_to(workers)?;
        engine
            .pool
            .while_warming(|| engine.run_on(first, &commit, options, log))?
    };
    Ok(sum_up(run, request))
}

/// Watching changes the code a little, and that may be all that the tests minded.
fn is_alike_unwatched(
    engine: &mut Engine,
    options: RunOptions,
    fresh: &Observation,
    log: &mut Log,
) -> Result<bool> {
    Ok(has_same_results(
        &engine.run_alone(&Overlay::new(), options, log)?,
        fresh,
    ))
}

fn sum_up(run: Observation, request: BaselineRequest) -> BaselineResult {
    let summary = Baseline::of(&run, request.may_set_aside);
    BaselineResult { summary, run }
}

/// A shortcut may have caused any failure, even one that was set aside. A timeout is left out,
/// since it is not worth waiting for twice.
fn may_be_due_to_shortcuts(baseline: &Baseline) -> bool {
    !baseline.set_aside.is_empty()
        || !matches!(baseline.status, RunStatus::Green | RunStatus::Timeout)
}

fn has_same_results(one: &Observation, other: &Observation) -> bool {
    let [these, those] =
        [one, other].map(|run| run.tests.iter().map(|test| (&test.id, &test.status)));
    these.eq(those)
}

/// A way that only takes a failing test away has not made it pass.
fn mends(other: &Baseline, red_run: &Observation) -> bool {
    let mut failed = red_run.tests.iter().filter(|test| test.status.is_failure());
    other.status == RunStatus::Green && failed.all(|test| other.passed.contains(&test.id))
}
