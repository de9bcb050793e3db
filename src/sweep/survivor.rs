//! What is asked about a mutant before it is said to have survived.

use super::compiler::{may_be_equivalent, presence};
use super::test_set::TestSet;
use super::{Sweep, crash_rules, plan, reach, tag};
use crate::engine::{BaselineRequest, Engine, Executor};
use crate::error::Result;
use crate::grade::SkipReason;
use crate::grade::{BaselineTests, Cause, Finding, Grade, MutantId};
use crate::mutant::{self, Mutant};

use crate::path::RepoPath;
use crate::process::Log;
use crate::project::Presence;
use crate::runner::TestPlan;
use crate::settings::TestScope;

impl Sweep<'_> {
    pub(super) fn look_into_survivors(
        &mut self,
        moves: &[MutantId],
        mutants: &[Mutant],
    ) -> Result<()> {
        let mut left = Vec::new();
        for (action, mutant) in moves.iter().zip(mutants) {
            if self.judged[action].finding.grade == Grade::Survived {
                match (self.excuse(action, mutant)?, self.judged.get_mut(action)) {
                    (Some(reason), Some(judged)) => {
                        (judged.excuse, judged.finding.grade) = (Some(reason), Grade::Excused)
                    }
                    _ => left.push((action, mutant)),
                }
            }
        }
        let mut findings = vec![Finding::new(Grade::Survived, ""); left.len()];
        if self.context.settings.grading.tests == TestScope::All && !left.is_empty() {
            if self.rest.is_none() {
                self.rest = Some(self.rest_of_the_suite()?);
            }
            if let Some(Some(rest)) = &mut self.rest {
                let cases: Vec<_> = left
                    .iter()
                    .map(|&(action, mutant)| (mutant, &*self.judged[action].log))
                    .collect();
                self.context.progress.expect(cases.len(), "mutants");
                rest.executor.prepare(
                    &mut left.iter().map(|(_, mutant)| mutant.overlay()),
                    &mut std::iter::empty(),
                    &mut Log::default(),
                )?;
                findings = rest.judge(&cases)?;
            }
        }
        for ((action, _), finding) in left.into_iter().zip(findings) {
            let finding = self.unless_a_test_was_skipped(finding);
            self.judged
                .entry(action.clone())
                .and_modify(|judged| judged.finding = finding);
        }
        Ok(())
    }

    fn excuse(&mut self, action: &MutantId, mutant: &Mutant) -> Result<Option<SkipReason>> {
        let log = self.judged[action].log.clone();
        // A group is tried only because a member broke the build, so it is built.
        let is_unbuilt = match presence(mutant, &mutant.edits[0])? {
            _ if matches!(action, MutantId::Group(_)) => false,
            Presence::Certain => false,
            Presence::IfReached(lines) => {
                let lines = lines
                    .into_iter()
                    .map(|line| (mutant.edits[0].file, line))
                    .collect();
                self.reach.ask(&mut self.test_set, &[lines])? == [Some(false)]
            }
            Presence::IfBuildBreaks(probes) => {
                let is_cheap = self
                    .reach
                    .is_ready_for(&self.test_set, &self.lines_of(action));
                !(is_cheap && self.reached([action])? == [Some(true)])
                    && self.compiler.is_unbuilt(
                        &mut *self.test_set.executor,
                        mutant,
                        &probes,
                        &log,
                    )?
            }
        };
        if is_unbuilt || self.context.settings.grading.classic {
            return Ok(is_unbuilt.then_some(SkipReason::NotBuilt));
        }
        if let Some(reason) = mutant::excuse(mutant) {
            return Ok(Some(reason));
        }
        let is_revert = matches!(action, MutantId::Revert(_) | MutantId::Group(_));
        let is_equivalent = is_revert
            && may_be_equivalent(mutant)
            && self
                .compiler
                .is_equivalent(&mut *self.test_set.executor, mutant, &log)?;
        Ok(is_equivalent.then_some(SkipReason::Equivalent))
    }

    /// A test that the commit added and that did not run might have killed.
    pub(super) fn unless_a_test_was_skipped(&self, finding: Finding) -> Finding {
        match self
            .tests
            .skipped_in(&self.test_set.baseline.run)
            .filter(|_| finding.grade == Grade::Survived)
        {
            Some(test) => Finding::inconclusive(
                Cause::DidNotRun,
                format!("{test}, which the commit added or edited, was skipped"),
            ),
            None => finding,
        }
    }

    fn lines_of(&self, action: &MutantId) -> Vec<reach::Line> {
        reach::lines_of(
            &self.catalogue.mutant(action),
            matches!(action, MutantId::Guard { .. } | MutantId::StandIn { .. }),
        )
    }

    /// For each of these moves, whether a test runs its lines.
    pub(super) fn reached<'m>(
        &mut self,
        moves: impl IntoIterator<Item = &'m MutantId>,
    ) -> Result<Vec<Option<bool>>> {
        let moves: Vec<&MutantId> = moves.into_iter().collect();
        let sets: Vec<_> = moves.iter().map(|action| self.lines_of(action)).collect();
        let mut answers = self.reach.ask(&mut self.test_set, &sets)?;
        for (place, action) in moves.into_iter().enumerate().filter(|(place, action)| {
            sets[*place].is_empty() && matches!(action, MutantId::Revert(_))
        }) {
            answers[place] = self
                .reach
                .ask_restored(&mut self.test_set, &self.catalogue.mutant(action))?;
        }
        Ok(answers)
    }
}

impl<'a> Sweep<'a> {
    /// A jury of the test modules that the commit did not touch. Those that already fail have no say.
    fn rest_of_the_suite(&self) -> Result<Option<TestSet<'a>>> {
        let mut modules: std::collections::BTreeSet<RepoPath> = self
            .change
            .new
            .test_modules(self.language, &RepoPath::default())?
            .into_iter()
            .collect();
        modules.retain(|module| !self.tests.modules.contains(module));
        let with_doctests = self.change.new.documented_files(self.language)?;
        modules.extend(
            with_doctests
                .iter()
                .filter(|file| !self.tests.with_doctests.contains(*file))
                .cloned(),
        );
        if modules.is_empty() {
            return Ok(None);
        }
        self.context.progress.stage("running the rest of the suite");
        let plan = TestPlan {
            modules,
            with_doctests,
            ..plan(self.change, self.hunks, self.tests)
        };
        let (mut executor, mut log) = (
            Engine::open(self.context, &self.change.new, self.language, &plan)?,
            Log::default(),
        );
        let baseline = executor.baseline(
            BaselineRequest {
                may_set_aside: &|_| true,
                expected_runs: 1,
            },
            &mut log,
        )?;
        let name = format!("{}-all", tag(self.language));
        self.context
            .logs
            .append(&format!("baseline-{name}"), &log)?;
        if !baseline.summary.can_judge_survivors(&baseline.run) {
            self.context.logs.remark(format!(
                "the rest of the suite could not judge the survivors: {}",
                baseline.summary.detail
            ));
            return Ok(None);
        }
        let tests = BaselineTests::new(&baseline.summary, crash_rules(self.context), |_| false);
        Ok(Some(TestSet::new(
            self.context,
            &name,
            Box::new(executor),
            baseline,
            tests,
            self.parent.clone(),
        )))
    }
}
