//! One mutant's trial while it is under way, and the shortcuts that its runs may still take.
//!
//! A shortcut never changes an outcome. Where one may be why a trial ended with no grade, the trial
//! starts again with a build and a process of its own for each run.

use std::time::Duration;

use super::executor::{TrialBatch, TrialSubject};
use super::options::RunOptions;
use super::parent::ParentTree;
use super::runs::Engine;
use super::schedule::Assignment;
use crate::error::Result;
use crate::grade::{Cause, Grade, Trial, TrialHints, TrialRequest};
use crate::observation::{Observation, RunFailure, Status, TestFilter};
use crate::overlay::OverlayKey;
use crate::process::Log;
use crate::runner::StartMode;
use crate::test_id::TestId;

pub struct OpenTrial<'a> {
    /// This is its place in its batch.
    pub place: usize,
    pub subject: &'a TrialSubject<'a>,
    pub key: OverlayKey,
    pub trial: Trial<'a>,
    /// Its runs share at most this much of their start with others.
    start_mode: StartMode,
    /// Whether something was seen that a shortcut may have caused.
    pub is_doubtful: bool,
    was_preloaded: bool,
    hangs: HangEvidence,
}

/// What is known of whether the mutant hangs.
#[derive(Clone, PartialEq, Eq)]
enum HangEvidence {
    /// So far, runs that look for a kill have kept their short bounds.
    Nothing,
    /// These tests passed a short bound.
    Suspected(TestFilter),
    /// A run has passed its full bound.
    Shown,
    /// It is only slow, so its runs get their full bounds.
    Disproved,
}

impl<'a> OpenTrial<'a> {
    pub fn new(
        batch: &'a TrialBatch,
        place: usize,
        start_mode: StartMode,
        past_killer: Option<TestId>,
    ) -> Self {
        let subject = &batch.subjects[place];
        let mut open = Self {
            place,
            subject,
            key: OverlayKey::of(&subject.mutant.overlay()),
            trial: Trial::new(
                batch.tests,
                TrialHints {
                    past_killer,
                    ..subject.hints.clone()
                },
            ),
            start_mode,
            is_doubtful: false,
            was_preloaded: false,
            hangs: HangEvidence::Nothing,
        };
        subject
            .answers
            .iter()
            .for_each(|answer| open.tell(answer.clone()));
        open
    }

    pub fn reaching(&self) -> &'a [TestId] {
        self.subject.hints.reaching.as_deref().unwrap_or_default()
    }

    pub fn takes_shortcuts(&self) -> bool {
        self.start_mode != StartMode::Fresh
    }

    /// A library that is loaded early may miss what the project does first. So no run that can
    /// settle the outcome has that shortcut.
    pub fn start_mode_for_final_run(&self) -> StartMode {
        self.start_mode.min(StartMode::Warm)
    }

    pub fn tell(&mut self, answer: Observation) {
        self.was_preloaded |= answer.was_preloaded;
        self.trial.tell(answer);
        let Some(finding) = self.trial.finding() else {
            return;
        };
        let is_flaky = finding.grade == Grade::Inconclusive(Cause::Flaky);
        let may_be_due_to_shortcuts = (self.is_doubtful && !finding.grade.is_conclusive())
            || (self.was_preloaded && is_flaky);
        if may_be_due_to_shortcuts && self.takes_shortcuts() {
            self.start_mode = StartMode::Fresh;
            self.trial.restart();
        }
    }

    /// Answers its question about the parent, if it has one and that takes no run. Returns whether
    /// it did.
    pub fn answer_from(&mut self, parent: &ParentTree) -> bool {
        let Some(TrialRequest::Parent(tests)) = self.trial.request() else {
            return false;
        };
        let Some(answer) = parent.answer(tests) else {
            return false;
        };
        self.tell(answer);
        self.confirm_hang_from(parent);
        true
    }

    /// Where the mutant is the parent itself, a test that hung there alone has thereby been
    /// confirmed, and is not waited for again.
    fn confirm_hang_from(&mut self, parent: &ParentTree) {
        let Some(TrialRequest::Confirm(TestFilter::Only(tests))) = self.trial.request() else {
            return;
        };
        let [test] = &tests[..] else {
            return;
        };
        let hang = parent.results().lone_hang_of(test);
        if let Some(run) = hang
            && self.key == OverlayKey::of(&parent.overlay)
        {
            self.tell(run);
        }
    }

    /// Makes the run on the mutant that the trial asks for, if it asks for one.
    pub fn run_on_mutant(
        &mut self,
        engine: &Engine,
        workers: Assignment,
        batch: &TrialBatch,
    ) -> Result<()> {
        let time = batch.time;
        let Some(mut options) = self.options_on_mutant(time) else {
            return Ok(());
        };
        let may_cut_short =
            engine.context().settings.allows_shortcuts() && self.hangs != HangEvidence::Disproved;
        if may_cut_short && !options.is_exclusive {
            options.time_for_a_test = Some(engine.times.short_bound(options.filter));
        }
        let purpose = if options.is_exclusive {
            "on the mutant, with no other test running"
        } else {
            "on the mutant"
        };
        let mut run = self.logged_run(engine, workers, options, purpose)?;

        // A parent that takes a build is run among the first mutants, and with more tests.
        if let TestFilter::Only(tests) = options.filter
            && options.is_exclusive
            && !engine.builds_first()
            && engine.takes_shortcuts()
            && self.key == OverlayKey::of(&batch.parent.overlay)
        {
            batch
                .parent
                .learn_from(tests, &run, self.subject.log_name)?;
        }

        if run.failure == Some(RunFailure::Timeout) {
            let stuck = run.tests.iter().find(|test| test.status == Status::Stuck);
            let alone = stuck.map(|test| TestFilter::Only(vec![test.id.clone()]));
            let (suspects, was_short) = (alone.unwrap_or(options.filter.clone()), run.took < time);
            match self.hangs {
                HangEvidence::Nothing if was_short => {
                    self.hangs = HangEvidence::Suspected(suspects)
                }
                HangEvidence::Suspected(_) if !was_short => self.hangs = HangEvidence::Shown,
                _ => {}
            }
            // The rules measure a hang against its full bound.
            run.took = run.took.max(time);
        } else if run.was_preloaded && run.failure.is_some() {
            // The trial is told nothing, so it asks for the same run again.
            self.start_mode = StartMode::Warm;
            return Ok(());
        }
        // A function that holds many bodies takes more stack, so the process may have died of that.
        if matches!(run.failure, Some(RunFailure::Died(_))) && engine.takes_shortcuts() {
            self.is_doubtful = true;
        }
        self.tell(run);
        Ok(())
    }

    /// Returns the tests to wait for, if the trial has ended on nothing more than a short bound.
    pub fn suspected_hang(&self) -> Option<&TestFilter> {
        match &self.hangs {
            HangEvidence::Suspected(tests) if !self.trial.finding()?.grade.is_conclusive() => {
                Some(tests)
            }
            _ => None,
        }
    }

    /// Starts the trial again with full bounds, unless the suspected hang is real.
    pub fn wait_for_hang(
        &mut self,
        engine: &Engine,
        workers: Assignment,
        time: Duration,
    ) -> Result<()> {
        let Some(tests) = self.suspected_hang() else {
            return Ok(());
        };
        let options = RunOptions {
            is_exclusive: false,
            start_mode: self.start_mode_for_final_run(),
            ..RunOptions::new(tests, time)
        };
        let run = self.logged_run(
            engine,
            workers,
            options,
            "on the mutant, to see if it hangs",
        )?;
        if run.failure == Some(RunFailure::Timeout) {
            self.hangs = HangEvidence::Shown;
        } else {
            self.hangs = HangEvidence::Disproved;
            self.trial.restart();
        }
        Ok(())
    }

    fn logged_run(
        &self,
        engine: &Engine,
        workers: Assignment,
        options: RunOptions,
        purpose: &str,
    ) -> Result<Observation> {
        let mut log = Log::default();
        log.begin(purpose);
        let run = engine.run_on(workers, &self.subject.mutant.overlay(), options, &mut log)?;
        engine.context().logs.append(self.subject.log_name, &log)?;
        Ok(run)
    }

    fn options_on_mutant(&self, time: Duration) -> Option<RunOptions<'_>> {
        let searching = |filter, start_mode| RunOptions {
            is_exclusive: false,
            may_stop: true,
            start_mode,
            ..RunOptions::new(filter, time)
        };
        match self.trial.request()? {
            TrialRequest::Screen(filter) => Some(searching(filter, self.start_mode)),
            TrialRequest::Search(filter) => {
                Some(searching(filter, self.start_mode_for_final_run()))
            }
            TrialRequest::Confirm(filter) => Some(RunOptions {
                start_mode: self.start_mode_for_final_run(),
                ..RunOptions::new(filter, time)
            }),
            TrialRequest::Restored(_) | TrialRequest::Parent(_) | TrialRequest::Shared(_) => None,
        }
    }
}
