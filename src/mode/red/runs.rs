//! Runs one language's covering tests on the working tree, and then on the graft.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::graft::Graft;
use crate::engine::{Engine, Executor, RunContext, RunOptions};
use crate::error::Result;
use crate::grade::{self, Red};
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::project::{LanguageId, NamedTest, Project, plan_for_tests};
use crate::test_id::{TestId, TestKind};

/// What the tests showed, and the run that this rests on.
pub struct DecidingRun {
    pub red: Red,
    pub log: Log,
    /// There is none where the working tree's run decided, or the graft's did not finish.
    pub graft_exit_status: Option<i32>,
}

impl DecidingRun {
    pub fn of_spent_budget() -> Self {
        Self {
            red: Red::of_spent_budget(),
            log: Log::default(),
            graft_exit_status: None,
        }
    }
}

/// One language's covering tests, ready to run.
pub struct CoveringTests<'a> {
    run_context: &'a RunContext<'a>,
    engine: Engine<'a>,
    graft: Graft,
    ids: Vec<TestId>,
    /// Whether some test is a case or is not seen in the source, so that only a run can find it.
    may_not_exist: bool,
}

impl<'a> CoveringTests<'a> {
    pub fn open(
        run_context: &'a RunContext<'a>,
        working: &'a Arc<Project>,
        language: LanguageId,
        tests: &[&NamedTest],
        graft: Graft,
    ) -> Result<Self> {
        let edited = graft.overlay.keys().filter(|path| working.tree.has(path));
        let plan = plan_for_tests(tests, edited);
        Ok(Self {
            run_context,
            engine: Engine::open_plain(run_context, working, language, &plan)?,
            graft,
            ids: tests.iter().map(|test| test.id.clone()).collect(),
            may_not_exist: tests
                .iter()
                .any(|test| test.written.is_none() || test.id.kind() == TestKind::Case),
        })
    }

    pub fn versions(&self) -> BTreeMap<String, String> {
        self.engine.runner().versions()
    }

    /// Returns `None` if a test that only a run could find is not there.
    pub fn run(mut self) -> Result<Option<DecidingRun>> {
        let mut filter = TestFilter::Only(self.ids.clone());
        let (mut baseline, mut log) = self.run_on_working_tree(&filter)?;
        if self.may_not_exist && baseline.failure.is_none() && baseline.tests.is_empty() {
            return Ok(None);
        }
        if grade::may_need_other_tests(&baseline, &self.ids) {
            filter = TestFilter::All;
            (baseline, log) = self.run_on_working_tree(&filter)?;
        }

        let red = match grade::red_baseline(&baseline, &self.ids) {
            Some(red) => red,
            None if !self.graft.withholds_code => Red::nothing_withheld(),
            None => {
                let run_on_graft = || self.run_on_graft(&filter, &baseline);
                return grade::confirm_red(run_on_graft, |run| &mut run.red).map(Some);
            }
        };
        Ok(Some(DecidingRun {
            red,
            log,
            graft_exit_status: None,
        }))
    }

    fn run_on_working_tree(&mut self, filter: &TestFilter) -> Result<(Observation, Log)> {
        let run_context = self.run_context;
        run_context
            .progress
            .stage("running the tests on the working tree");
        let options = RunOptions::new(filter, run_context.baseline_time());
        let mut log = Log::default();
        let run = self.engine.run(&Overlay::new(), options, &mut log)?;
        run_context.logs.append("working-tree", &log)?;
        Ok((run, log))
    }

    fn run_on_graft(&mut self, filter: &TestFilter, baseline: &Observation) -> Result<DecidingRun> {
        let run_context = self.run_context;
        run_context.progress.stage("running the tests on the graft");
        let options = RunOptions::new(filter, run_context.mutant_time(baseline.took));
        let mut log = Log::default();
        let run = self.engine.run(&self.graft.overlay, options, &mut log)?;
        run_context.logs.append("graft", &log)?;
        let files: Vec<_> = self.graft.overlay.keys().collect();
        let other_copy = || self.engine.other_copy(&files, filter, options.time);
        Ok(DecidingRun {
            red: grade::red_class(baseline, &run, &self.ids).unless_other_copy(other_copy)?,
            log,
            graft_exit_status: run.exit_status,
        })
    }
}
