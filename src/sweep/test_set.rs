//! A set of tests that has had its baseline, and can now judge mutants.
//!
//! A sweep has one for the commit's tests and, under `--tests all`, one for the rest of the suite.

use std::time::Duration;

use super::input::Sweep;
use crate::change::trimmed_grafts;
use crate::engine::{
    BaselineResult, Executor, ParentTree, RunOptions, TrialBatch, TrialSubject, TrimTests,
};
use crate::error::Result;
use crate::grade::{BaselineTests, Finding, RunStatus};
use crate::mutant::Mutant;
use crate::observation::{Observation, Status, TestFilter, TestResult};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::test_id::TestId;

/// Below this, starting one more run costs about what leaving out most tests saves.
const SLOW_SUITE: Duration = Duration::from_secs(1);
/// The tests near a mutant get a run of their own only if they are under one in this many.
const FEW_TESTS: usize = 4;

pub struct TestSet<'a> {
    pub executor: Box<dyn Executor + 'a>,
    pub baseline: BaselineResult,
    pub judges: BaselineTests,
    pub parent: ParentTree<'a>,
    /// Each run after the baseline has this bound.
    time: Duration,
}

impl<'a> TestSet<'a> {
    /// `name` sets this set's logs apart. `parent` is the overlay of the parent's production code.
    pub fn new(
        sweep: &'a Sweep<'a>,
        name: &str,
        executor: Box<dyn Executor + 'a>,
        baseline: BaselineResult,
        judges: BaselineTests,
        parent: Overlay,
    ) -> Self {
        let context = sweep.context;
        let time = context.mutant_time(baseline.run.took);
        Self {
            executor,
            baseline,
            judges,
            parent: ParentTree::new(
                parent,
                trim_tests(sweep),
                format!("parent-{name}"),
                context.logs,
                time,
            ),
            time,
        }
    }

    /// Returns a finding for each mutant, which comes with the name of its log.
    pub fn judge(&mut self, mutants: &[(&Mutant, &str)]) -> Result<Vec<Finding>> {
        let subjects = mutants.iter().map(|&(mutant, log_name)| TrialSubject {
            mutant,
            log_name,
            near: self.tests_near(mutant),
        });
        let batch = TrialBatch {
            subjects: subjects.collect(),
            tests: &self.judges,
            parent: &self.parent,
            time: self.time,
        };
        self.executor.run_trials(&batch)
    }

    pub fn run(
        &mut self,
        overlay: &Overlay,
        filter: &TestFilter,
        log: &mut Log,
    ) -> Result<Observation> {
        self.executor
            .run(overlay, RunOptions::new(filter, self.time), log)
    }

    /// Returns how the tests do on the parent, with as few runs as will settle that. `killers` are
    /// the tests on which a `driven` would rest, if it is in question.
    pub fn parent_status(&mut self, killers: &[TestId]) -> Result<RunStatus> {
        let has_build_step = self.executor.has_build_step();
        let mut run = |overlay: &Overlay, options: RunOptions, log: &mut Log| {
            self.executor.run(overlay, options, log)
        };

        // One killer is nearly always enough. Where the parent took a build, more is known already.
        if let Some(killer) = killers.first()
            && !has_build_step
        {
            self.parent
                .learn_about(std::slice::from_ref(killer), &mut run)?;
            if let Some(status) = self.parent.results().status_shown_by(killer) {
                return Ok(status);
            }
        }

        let is_settled = self.parent.results().is_settled(killers);
        if !is_settled {
            let filters = if killers.is_empty() {
                self.judges.edited_then_all()
            } else {
                vec![TestFilter::All]
            };
            self.parent.learn_status(&self.judges, &filters, run)?;
        }
        Ok(self.parent.results().status())
    }

    /// Returns the tests that called the mutant's function in the baseline, if running them first
    /// would save much.
    fn tests_near(&self, mutant: &Mutant) -> Vec<TestId> {
        let run = &self.baseline.run;
        if run.took <= SLOW_SUITE {
            return Vec::new();
        }
        let is_near = |test: &&TestResult| {
            test.status == Status::Passed
                && test
                    .reached
                    .iter()
                    .any(|(path, line)| mutant.touches(path, *line))
                && !self.judges.edited.contains(&test.id)
        };
        let near: Vec<TestId> = run
            .tests
            .iter()
            .filter(is_near)
            .map(|test| test.id.clone())
            .collect();
        if FEW_TESTS * near.len() < self.judges.passed.len() {
            near
        } else {
            Vec::new()
        }
    }
}

/// Tests are trimmed only where a crash on the parent can make a kill.
fn trim_tests<'a>(sweep: &Sweep<'a>) -> TrimTests<'a> {
    let (change, language) = (sweep.change, sweep.language);
    if sweep.rules.crashes.reproduced_kills {
        Box::new(move |graft| trimmed_grafts(change, language, graft))
    } else {
        Box::new(|_| Ok(Vec::new()))
    }
}
