//! Runs all the tests on the commit's own tree.

use super::RunContext;
use crate::engine::{Lab, RunOptions, Seat};
use crate::error::Result;
use crate::grade::{Baseline, RunStatus};
use crate::observation::{Observation, TestFilter, TestResult};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::runner::{StartMode, Watch};
use crate::test_id::TestId;

/// `jobs` is how many runs are likely to follow.
pub fn run_baseline(
    lab: &mut Lab,
    work: &RunContext,
    jobs: usize,
    may_set_aside: &(dyn Fn(&TestId) -> bool + Sync),
    log: &mut Log,
) -> Result<(Baseline, Observation)> {
    let first = without_shortcuts(lab, work, jobs, may_set_aside, log)?;
    let Some(more) = (first.0.status == RunStatus::Red)
        .then(|| lab.widen())
        .transpose()?
        .flatten()
    else {
        return Ok(first);
    };
    let run = lab.observe(
        Seat::default(),
        &Overlay::new(),
        RunOptions::new(&TestFilter::All, work.baseline_time()),
        log,
    )?;
    let baseline = Baseline::of(&run, may_set_aside);
    // A feature that only takes the failing test away has not made it pass.
    let is_mended =
        |test: &TestResult| !test.status.is_failure() || baseline.passed.contains(&test.id);
    if baseline.status != RunStatus::Green || !first.1.tests.iter().all(is_mended) {
        return Ok(first);
    }
    work.logs.remark(format!(
        "the tests pass only with {more}, so those were switched on"
    ));
    lab.test_time = run.took;
    Ok((baseline, run))
}

/// Gives up each shortcut that may be why the tests are not green.
fn without_shortcuts(
    lab: &mut Lab,
    work: &RunContext,
    jobs: usize,
    may_set_aside: &(dyn Fn(&TestId) -> bool + Sync),
    log: &mut Log,
) -> Result<(Baseline, Observation)> {
    let order = RunOptions::new(&TestFilter::All, work.baseline_time());
    let mut hurried: Option<Observation> = None;
    loop {
        let plain = if hurried.is_some() {
            RunOptions {
                start_mode: StartMode::Fresh,
                ..order
            }
        } else {
            RunOptions {
                watch: Watch::Reach,
                ..order
            }
        };
        let seat = if hurried.is_some() {
            lab.lone_seat()?
        } else {
            Seat::default()
        };
        let run = lab.while_warming(jobs, |lab| lab.observe(seat, &Overlay::new(), plain, log))?;
        let baseline = Baseline::of(&run, may_set_aside);
        let is_clean = baseline.set_aside.is_empty()
            && matches!(baseline.status, RunStatus::Green | RunStatus::Timeout);
        let statuses = |run: &Observation| {
            run.tests
                .iter()
                .map(|test| (test.id.clone(), test.status.clone()))
                .collect::<Vec<_>>()
        };
        match &hurried {
            None if !is_clean && lab.is_hurrying() => {
                hurried = Some(run);
                continue;
            }
            Some(first) if statuses(first) != statuses(&run) => lab.stop_hurrying(),
            _ => {}
        }
        if !(run.tests.is_empty() && baseline.status == RunStatus::Broken && lab.retreat()?) {
            lab.test_time = run.took;
            return Ok((baseline, run));
        }
        lab.stop_hurrying();
    }
}
