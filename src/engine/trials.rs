//! Takes many trials to their ends together.
//!
//! Work goes in rounds. First the trials search for kills, side by side. Then come the runs that
//! need quiet or can be shared: those on the parent, those that confirm a kill, and those on the
//! restored tree. Last, the mutants that no test near them has killed face all the tests together.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use parking_lot::Mutex;

use super::executor::{TrialBatch, TrialResult, TrialSubject};
use super::open_trial::OpenTrial;
use super::options::RunOptions;
use super::runs::{Engine, Job};
use super::schedule::Assignment;
use super::shared_run::share_runs;
use crate::error::Result;
use crate::grade::{Evidence, TrialRequest};
use crate::observation::{Observation, TestFilter};
use crate::overlay::{Overlay, OverlayKey};
use crate::process::Log;
use crate::runner::StartMode;
use crate::test_id::TestId;

/// Preloading takes a second warm process for each worker, which pays from this many mutants each.
const MUTANTS_TO_PRELOAD: usize = 3;

pub fn run_trials(engine: &mut Engine, batch: &TrialBatch) -> Result<Vec<TrialResult>> {
    let start_mode = if batch.subjects.len() >= MUTANTS_TO_PRELOAD * engine.context().settings.jobs
    {
        StartMode::Preloaded
    } else {
        StartMode::Warm
    };
    let is_auto = engine.context().settings.allows_shortcuts();
    let open = |(place, subject): (usize, &TrialSubject)| {
        let past_killer = engine
            .past_killers
            .among(&batch.tests.passed, subject.mutant);
        OpenTrial::new(
            batch,
            place,
            start_mode,
            past_killer.filter(|_killer| is_auto),
        )
    };
    let mut trials: Vec<OpenTrial> = batch.subjects.iter().enumerate().map(open).collect();
    let may_assume = batch.may_assume && is_auto;
    let mut results = BTreeMap::new();

    while !trials.is_empty() {
        search_side_by_side(engine, batch, &mut trials)?;
        ask_parent(engine, batch, &mut trials)?;
        confirm_kills(engine, batch, &mut trials)?;
        take_out_ended(&mut trials, may_assume, &mut results);
        run_restored_tree(engine, batch, &mut trials)?;
        take_out_ended(&mut trials, may_assume, &mut results);
        let is_waiting =
            |open: &OpenTrial| matches!(open.trial.request(), Some(TrialRequest::Shared(_)));
        if trials.iter().all(is_waiting) {
            share_runs(engine, batch, &mut trials)?;
        }
    }
    for (subject, result) in batch.subjects.iter().zip(results.values()) {
        // A weaker kill must not go first, or it would hide a stronger one that has come since.
        if let Some(killer) = result.finding.killed_by.first()
            && result.finding.evidence == Some(Evidence::Assertion)
        {
            engine.past_killers.note(subject.mutant, killer);
        }
    }
    Ok(results.into_values().collect())
}

fn take_out_ended(
    trials: &mut Vec<OpenTrial>,
    may_assume: bool,
    results: &mut BTreeMap<usize, TrialResult>,
) {
    for open in std::mem::take(trials) {
        let may_assume = may_assume && open.takes_shortcuts();
        if let Some(finding) = open
            .trial
            .finding()
            .filter(|_finding| open.suspected_hang().is_none())
        {
            results.insert(open.place, finding.clone().into());
        } else if may_assume && let Some(finding) = open.trial.likely_finding() {
            let stopped_after = Some(open.trial.into_answers());
            results.insert(
                open.place,
                TrialResult {
                    finding,
                    stopped_after,
                },
            );
        } else {
            trials.push(open);
        }
    }
}

enum SearchJob<'t, 'a> {
    /// It takes along the trial whose mutant is the whole parent, so that the two share a build.
    ParentStatus(Option<&'t mut OpenTrial<'a>>),
    Trial(&'t mut OpenTrial<'a>),
}

/// Takes each trial as far as it can go among other workers.
fn search_side_by_side(
    engine: &mut Engine,
    batch: &TrialBatch,
    trials: &mut [OpenTrial],
) -> Result<()> {
    let parent = batch.parent;
    let mut ready = Vec::from_iter(trials.iter_mut());
    ready.retain(|open| can_go_on_among_others(engine, open));
    let mut jobs = Vec::new();
    // Trials ask about the parent only where a reproduced crash kills.
    // A build of the parent is best made among the others. If it needs none, its tests can wait.
    if batch.tests.crashes.reproduced_kills && engine.builds_first() && parent.results().is_empty()
    {
        let key = OverlayKey::of(&parent.overlay);
        let may_share = engine.context().settings.allows_shortcuts() && engine.needs_own_build(key);
        let twin = ready.iter().position(|open| may_share && open.key == key);
        jobs.push(Job {
            key: Some(key),
            work: SearchJob::ParentStatus(twin.map(|place| ready.remove(place))),
        });
    }
    for open in ready {
        jobs.push(Job {
            key: open.takes_shortcuts().then_some(open.key),
            work: SearchJob::Trial(open),
        });
    }

    engine.run_jobs(jobs, |engine, workers, job| match job {
        SearchJob::ParentStatus(twin) => {
            parent.learn_status(
                batch.tests,
                &batch.tests.edited_then_all(),
                |overlay, options, log| engine.run_on(workers, overlay, options, log),
            )?;
            twin.map_or(Ok(()), |open| advance(engine, workers, batch, open))
        }
        SearchJob::Trial(open) => advance(engine, workers, batch, open),
    })
}

fn can_go_on_among_others(engine: &Engine, open: &OpenTrial) -> bool {
    match open.trial.request() {
        None => open.suspected_hang().is_some(),
        Some(TrialRequest::Screen(_) | TrialRequest::Search(_)) => true,
        // A mutant that took a build is confirmed while it is in place, though the others then wait.
        Some(TrialRequest::Confirm(_)) => {
            engine.needs_own_build(open.key) || !open.takes_shortcuts()
        }
        Some(TrialRequest::Restored(_) | TrialRequest::Parent(_) | TrialRequest::Shared(_)) => {
            false
        }
    }
}

fn advance(
    engine: &Engine,
    workers: Assignment,
    batch: &TrialBatch,
    open: &mut OpenTrial,
) -> Result<()> {
    let is_first_turn = !open.trial.has_started() && open.takes_shortcuts();
    loop {
        if open.suspected_hang().is_some() {
            open.wait_for_hang(engine, workers, batch.time)?;
        } else if can_go_on_among_others(engine, open) {
            open.run_on_mutant(engine, workers, batch)?;
        } else if !open.answer_from(batch.parent) {
            break;
        }
    }
    if is_first_turn {
        engine.context().progress.advance();
    }
    Ok(())
}

/// Makes one run on the parent, of all the tests that any trial asks about.
fn ask_parent(engine: &mut Engine, batch: &TrialBatch, trials: &mut [OpenTrial]) -> Result<()> {
    let mut asked = Vec::new();
    for open in trials.iter() {
        if let Some(TrialRequest::Parent(tests)) = open.trial.request() {
            asked.extend_from_slice(tests);
        }
    }
    batch
        .parent
        .learn_to_answer(&asked, |overlay, options, log| {
            engine.run_alone(overlay, options, log)
        })?;
    for open in trials {
        open.answer_from(batch.parent);
    }
    Ok(())
}

/// Makes the confirming run of each mutant that can be put in place without a build.
fn confirm_kills(engine: &mut Engine, batch: &TrialBatch, trials: &mut [OpenTrial]) -> Result<()> {
    for open in trials {
        let is_waiting = matches!(open.trial.request(), Some(TrialRequest::Confirm(_)));
        if is_waiting && !engine.needs_own_build(open.key) {
            let workers = engine.assignment_for(open.key, open.start_mode_for_final_run())?;
            open.run_on_mutant(engine, workers, batch)?;
        }
    }
    Ok(())
}

/// A run on the commit's own tree, which one or more trials ask for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct RestoredRun {
    filter: TestFilter,
    start_mode: StartMode,
}

impl RestoredRun {
    fn asked_by(open: &OpenTrial) -> Option<Self> {
        match open.trial.request()? {
            TrialRequest::Restored(filter) => Some(Self {
                filter: filter.clone(),
                start_mode: open.start_mode_for_final_run(),
            }),
            _ => None,
        }
    }

    /// Returns the test that it is for, if that is only one.
    fn lone_test(&self) -> Option<&TestId> {
        match &self.filter {
            TestFilter::Only(tests) if tests.len() == 1 => tests.first(),
            _ => None,
        }
    }

    /// Where whole modules are run, those for single tests of one module are the very same run.
    fn joined_with(&self, others: &[Self]) -> Self {
        let Some(own) = self.lone_test() else {
            return self.clone();
        };
        let alike = others
            .iter()
            .filter(|one| one.start_mode == self.start_mode);
        let tests = alike.filter_map(Self::lone_test);
        let neighbours = tests.filter(|test| test.file == own.file);
        Self {
            filter: TestFilter::Only(neighbours.unique().cloned().collect()),
            start_mode: self.start_mode,
        }
    }
}

/// Makes each run on the restored tree once, however many trials ask for it.
fn run_restored_tree(
    engine: &mut Engine,
    batch: &TrialBatch,
    trials: &mut [OpenTrial],
) -> Result<()> {
    let all_asked: Vec<_> = trials.iter().filter_map(RestoredRun::asked_by).collect();
    let runs_whole_modules =
        engine.pool.spec().capabilities.runs_whole_modules && engine.takes_shortcuts();
    let run_for = |asked: &RestoredRun| {
        if runs_whole_modules {
            asked.joined_with(&all_asked)
        } else {
            asked.clone()
        }
    };
    let results = make_restored_runs(engine, batch, all_asked.iter().map(run_for).collect())?;
    for open in trials {
        let Some(asked) = RestoredRun::asked_by(open) else {
            continue;
        };
        let (run, log) = &results[&run_for(&asked)];
        engine.context().logs.append(open.subject.log_name, log)?;
        // These tests all passed in the baseline, so a shortcut may be why they do not now.
        if asked.filter == TestFilter::All
            && engine.takes_shortcuts()
            && !batch.tests.all_pass_in(run)
        {
            open.is_doubtful = true;
        }
        open.tell(run.clone());
    }
    Ok(())
}

fn make_restored_runs(
    engine: &mut Engine,
    batch: &TrialBatch,
    runs: HashSet<RestoredRun>,
) -> Result<HashMap<RestoredRun, (Observation, Log)>> {
    let commit = Overlay::new();
    let results = Mutex::new(HashMap::new());
    let make = |engine: &Engine, workers, run: RestoredRun, is_exclusive| {
        let options = RunOptions {
            start_mode: run.start_mode,
            is_exclusive,
            ..RunOptions::new(&run.filter, batch.time)
        };
        let mut log = Log::default();
        log.begin("on the restored tree");
        let seen = engine.run_on(workers, &commit, options, &mut log)?;
        results.lock().insert(run, (seen, log));
        Ok(())
    };

    // Runs of single tests may overlap. If that makes one fail, its trial asks for all the tests in
    // order, and that run is made alone.
    let (overlapping, exclusive): (Vec<_>, Vec<_>) = runs
        .into_iter()
        .partition(|run| run.filter != TestFilter::All && !engine.builds_first());
    let jobs = overlapping.into_iter().map(|work| Job { key: None, work });
    engine.run_jobs(jobs.collect(), |engine, workers, run| {
        make(engine, workers, run, false)
    })?;
    for run in exclusive {
        let workers = engine.assignment_for(OverlayKey::of(&commit), run.start_mode)?;
        make(engine, workers, run, true)?;
    }
    Ok(results.into_inner())
}
