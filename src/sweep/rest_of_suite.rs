//! Under `--tests all`, tries survivors against the test modules that the commit did not touch.

use crate::observation::TestFilter;
use std::collections::BTreeSet;

use super::input::Sweep;
use super::test_set::TestSet;
use crate::change::TouchedTests;
use crate::engine::BaselineRequest;
use crate::error::Result;
use crate::grade::{BaselineTests, Finding};
use crate::mutant::Mutant;
use crate::overlay::Overlay;
use crate::process::Log;
use crate::runner::TestPlan;

pub struct RestOfSuite<'a> {
    sweep: &'a Sweep<'a>,
    commits_tests: &'a TouchedTests,
    state: RestState<'a>,
}

enum RestState<'a> {
    /// Its baseline is put off until some mutant survives.
    NotYetNeeded,
    /// There are no other tests, or they cannot judge.
    Unusable,
    Ready(Box<TestSet<'a>>),
}

impl<'a> RestOfSuite<'a> {
    pub fn new(sweep: &'a Sweep<'a>, commits_tests: &'a TouchedTests) -> Self {
        Self {
            sweep,
            commits_tests,
            state: RestState::NotYetNeeded,
        }
    }

    /// Returns its tests, if they have judged any mutant.
    pub fn if_used(&mut self) -> Option<&mut TestSet<'a>> {
        match &mut self.state {
            RestState::Ready(tests) => Some(tests),
            RestState::NotYetNeeded | RestState::Unusable => None,
        }
    }

    /// Returns its tests, once they have had their baseline, unless they have no say.
    pub fn ready(&mut self, parent: &Overlay) -> Result<Option<&mut TestSet<'a>>> {
        if self.sweep.rules.tries_rest_of_suite
            && let RestState::NotYetNeeded = self.state
        {
            self.state = self.run_baseline(parent)?;
        }
        Ok(self.if_used())
    }

    /// Returns a finding for each survivor, unless the rest of the suite has no say.
    pub fn judge(
        &mut self,
        survivors: &[(&Mutant, &str)],
        parent: &Overlay,
        may_assume: bool,
    ) -> Result<Option<Vec<Finding>>> {
        if survivors.is_empty() {
            return Ok(None);
        }
        let progress = &self.sweep.context.progress;
        let Some(tests) = self.ready(parent)? else {
            return Ok(None);
        };
        progress.expect(survivors.len(), "mutants");
        let mut needed = survivors.iter().map(|(mutant, _)| mutant.overlay());
        tests
            .executor
            .prepare(&mut needed, &mut std::iter::empty(), &mut Log::default())?;
        tests.judge(survivors, may_assume).map(Some)
    }

    fn run_baseline(&self, parent: &Overlay) -> Result<RestState<'a>> {
        let context = self.sweep.context;
        let plan = self.plan()?;
        if plan.modules.is_empty() {
            return Ok(RestState::Unusable);
        }
        context.progress.stage("running the rest of the suite");
        let mut executor = (self.sweep.open_executor)(&plan)?;

        // The commit touched none of these tests, so any that fails already has no say.
        let request = BaselineRequest {
            filter: &TestFilter::All,
            may_set_aside: &|_| true,
            expected_runs: 1,
            coming: &[],
        };
        let mut log = Log::default();
        let baseline = executor.baseline(request, &mut log)?;
        let name = format!("{}-all", self.sweep.language);
        context.logs.append(&format!("baseline-{name}"), &log)?;
        if !baseline.summary.can_judge_survivors(&baseline.run) {
            let why = baseline.summary.detail;
            context.logs.remark(format!(
                "the rest of the suite could not judge the survivors: {why}"
            ));
            return Ok(RestState::Unusable);
        }

        let judges = BaselineTests::new(&baseline.summary, self.sweep.rules.crashes, |_| false);
        let tests = TestSet::new(
            self.sweep,
            &name,
            executor,
            baseline,
            judges,
            parent.clone(),
        );
        Ok(RestState::Ready(Box::new(tests)))
    }

    fn plan(&self) -> Result<TestPlan> {
        let (project, language) = (&self.sweep.change.new, self.sweep.language);
        let all_modules = BTreeSet::from_iter(project.all_test_modules(language)?);
        let with_doctests = project.documented_files(language)?;

        let mut modules = &all_modules - &self.commits_tests.modules;
        modules.extend(&with_doctests - &self.commits_tests.with_doctests);
        Ok(TestPlan {
            modules,
            with_doctests,
            ..self.sweep.plan(self.commits_tests)
        })
    }
}
