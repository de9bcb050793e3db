//! A set of tests that has had its baseline, and can now judge mutants.
//!
//! A sweep has one for the commit's tests and, under `--tests all`, one for the rest of the suite.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use rayon::prelude::*;

use super::input::Sweep;
use super::reaching::hints_for;
use super::source_readers::SourceReaders;
use crate::change::trimmed_grafts;
use crate::engine::{
    BaselineResult, Executor, ParentTree, RunOptions, TrialBatch, TrialResult, TrialSubject,
    TrimTests,
};
use crate::error::Result;
use crate::grade::{BaselineTests, Evidence, Finding, RunStatus, TrialHints};
use crate::mutant::{FileEdit, Mutant};
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::test_id::TestId;

pub struct TestSet<'a> {
    sweep: &'a Sweep<'a>,
    pub executor: Box<dyn Executor + 'a>,
    pub baseline: BaselineResult,
    pub judges: BaselineTests,
    pub parent: ParentTree<'a>,
    /// Each run after the baseline has this bound.
    time: Duration,
    source_readers: SourceReaders<'a>,
    short_time: Duration,
    assumed: Vec<AssumedTrial>,
    /// By the name of its log, this holds the finding of each trial that has had its last checks.
    checked: HashMap<String, Finding>,
}

/// A trial that stopped at its likely finding.
struct AssumedTrial {
    edits: Vec<FileEdit>,
    log_name: String,
    hints: TrialHints,
    answers: Vec<Observation>,
    finding: Finding,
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
            sweep,
            source_readers: SourceReaders::new(sweep, time),
            short_time: context.piece_time(baseline.run.took),
            assumed: Vec::new(),
            checked: HashMap::new(),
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

    /// Returns a finding for each mutant, which comes with the name of its log. If it `may_assume`,
    /// the findings stand only after [`check_assumed`](Self::check_assumed).
    pub fn judge(&mut self, mutants: &[(&Mutant, &str)], may_assume: bool) -> Result<Vec<Finding>> {
        let (baseline, judges, checked) = (&self.baseline.run, &self.judges, &self.checked);
        let open = mutants
            .par_iter()
            .filter(|(_, log_name)| !checked.contains_key(*log_name));
        let subjects = open.map(|&(mutant, log_name)| TrialSubject {
            mutant,
            log_name,
            hints: hints_for(mutant, baseline, judges),
            answers: Vec::new(),
        });
        let mut findings = HashMap::new();
        for (subject, result) in self.run_trials(subjects.collect(), may_assume)? {
            let mut finding = result.finding.clone();
            self.look_into_kill(subject.mutant, subject.log_name, &mut finding)?;
            if let Some(answers) = result.stopped_after
                && finding == result.finding
            {
                self.assumed.push(AssumedTrial {
                    edits: subject.mutant.edits.clone(),
                    log_name: subject.log_name.to_owned(),
                    hints: subject.hints,
                    answers,
                    finding: result.finding,
                });
            }
            findings.insert(subject.log_name, finding);
        }
        let finding = |log_name| {
            findings
                .get(log_name)
                .unwrap_or_else(|| &self.checked[log_name])
        };
        Ok(mutants
            .iter()
            .map(|&(_, log_name)| finding(log_name).clone())
            .collect())
    }

    fn run_trials<'m>(
        &mut self,
        subjects: Vec<TrialSubject<'m>>,
        may_assume: bool,
    ) -> Result<Vec<(TrialSubject<'m>, TrialResult)>> {
        let batch = TrialBatch {
            subjects: &subjects,
            tests: &self.judges,
            parent: &self.parent,
            time: if self.judges.looks_past_hangs {
                self.time
            } else {
                self.short_time
            },
            may_assume,
        };
        let results = self.executor.run_trials(&batch)?;
        Ok(subjects.into_iter().zip(results).collect())
    }

    pub fn assumed_logs(&self) -> HashSet<String> {
        self.assumed
            .iter()
            .map(|one| one.log_name.clone())
            .collect()
    }

    /// Takes each assumed trial to its end. Returns the logs of those whose findings have changed.
    pub fn check_assumed(&mut self) -> Result<HashSet<String>> {
        let assumed = std::mem::take(&mut self.assumed);
        let change = self.sweep.change;
        let mutant = |one: &AssumedTrial| Mutant {
            change,
            edits: one.edits.clone(),
        };
        let mutants: Vec<Mutant> = assumed.iter().map(mutant).collect();
        let subjects = assumed
            .iter()
            .zip(&mutants)
            .map(|(one, mutant)| TrialSubject {
                mutant,
                log_name: &one.log_name,
                hints: one.hints.clone(),
                answers: one.answers.clone(),
            });
        let results = self.run_trials(subjects.collect(), false)?;

        let mut overturned = HashSet::new();
        for (one, (subject, TrialResult { mut finding, .. })) in assumed.iter().zip(results) {
            if finding != one.finding {
                self.look_into_kill(subject.mutant, &one.log_name, &mut finding)?;
                overturned.insert(one.log_name.clone());
            }
            self.checked.insert(one.log_name.clone(), finding);
        }
        Ok(overturned)
    }

    /// For as long as the kill is of a kind that does not count, tries the mutant again without it.
    fn look_into_kill(
        &mut self,
        mutant: &Mutant,
        log_name: &str,
        finding: &mut Finding,
    ) -> Result<()> {
        let context = self.sweep.context;
        let mut narrowed: Option<BaselineTests> = None;
        while let Some(killer) = finding.killed_by.first() {
            let so_far = narrowed.as_ref();
            let is_reproduced = finding.evidence == Some(Evidence::Reproduced);
            let (tests, why) = if is_reproduced && mutant.only_changes_stubs() {
                let tests = so_far.unwrap_or(&self.judges).for_filled_stub();
                (tests, "only calls what the parent had as a stub")
            } else if is_reproduced
                && finding.is_unplaced_crash
                && mutant.overlay() != self.parent.overlay
            {
                let tests = so_far.unwrap_or(&self.judges).for_other_than_parent();
                (
                    tests,
                    "crashes on the parent too, but nothing shows that it is in the same place",
                )
            } else if self.only_reads_source(killer, mutant, log_name)? {
                let tests = so_far.unwrap_or(&self.judges).without(killer);
                (tests, "does not run this code, so it has no say")
            } else {
                break;
            };
            context.logs.note(log_name, &format!("{killer} {why}"))?;

            let batch = TrialBatch {
                subjects: &[TrialSubject {
                    mutant,
                    log_name,
                    hints: TrialHints::default(),
                    answers: Vec::new(),
                }],
                tests: narrowed.insert(tests),
                parent: &self.parent,
                time: self.time,
                may_assume: false,
            };
            context.progress.expect(1, "mutants");
            *finding = self.executor.run_trials(&batch)?.remove(0).finding;
        }
        Ok(())
    }

    fn only_reads_source(
        &mut self,
        killer: &TestId,
        mutant: &Mutant,
        log_name: &str,
    ) -> Result<bool> {
        if !self.sweep.rules.killers_must_run_the_code {
            return Ok(false);
        }
        let mut log = Log::default();
        let only_reads =
            self.source_readers
                .only_reads(killer, mutant, &mut *self.executor, &mut log)?;
        self.sweep.context.logs.append(log_name, &log)?;
        Ok(only_reads)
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

    fn other_copy(&mut self, overlay: &Overlay) -> Result<Option<String>> {
        let files: Vec<_> = overlay.keys().collect();
        self.executor
            .other_copy(&files, &TestFilter::All, self.time)
    }

    /// Whether each test that has a say ran and passed.
    pub fn is_green(&self, run: &Observation) -> bool {
        run.failure.is_none() && self.judges.all_pass_in(run)
    }

    /// Without patience, a trial ends at its first hang, and takes a run for one sooner. Many edits
    /// of a loop's pieces hang, and that says nothing about the tests.
    pub fn set_patience(&mut self, is_patient: bool) {
        self.judges.looks_past_hangs = is_patient;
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
}

/// Describes a copy of a file of this overlay that either set of tests loads, if there is one.
pub fn other_copy(
    own_tests: &mut TestSet,
    rest_of_suite: Option<&mut TestSet>,
    overlay: &Overlay,
) -> Result<Option<String>> {
    match (own_tests.other_copy(overlay)?, rest_of_suite) {
        (None, Some(rest)) => rest.other_copy(overlay),
        (found, _) => Ok(found),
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
