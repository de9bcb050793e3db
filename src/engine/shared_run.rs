//! Makes one run of all the tests for many mutants, each of which has faced alone the tests that reach it.

use std::collections::HashSet;

use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::executor::TrialBatch;
use super::loaded_copies::WatchedRun;
use super::open_trial::OpenTrial;
use super::options::RunOptions;
use super::runs::{Engine, Job};
use super::schedule::Assignment;
use super::watched_run;
use crate::error::Result;
use crate::grade::{ResultAlone, TrialRequest, check_shared_run};
use crate::mutant::Footprint;
use crate::observation::{Observation, TestFilter};
use crate::process::Log;
use crate::test_id::TestId;

/// Some trials whose mutants are to be in force together.
struct SharingGroup<'t, 'a> {
    result_alone: ResultAlone,
    members: Vec<&'t mut OpenTrial<'a>>,
}

/// Answers each trial that asks for a shared run.
pub fn share_runs(engine: &mut Engine, batch: &TrialBatch, trials: &mut [OpenTrial]) -> Result<()> {
    let mut groups = first_groups(trials);
    while !groups.is_empty() {
        // Survivors need a run that shows which files the tests open, and one of these will do.
        let needs_watching = |group: &SharingGroup| {
            engine.watched_run.is_none() && group.result_alone == ResultAlone::Passed
        };
        let to_watch = groups.iter().position(needs_watching);
        let jobs = groups.into_iter().enumerate().map(|(place, group)| Job {
            key: None,
            work: (group, Some(place) == to_watch),
        });
        let (smaller_groups, watched) = (Mutex::new(Vec::new()), Mutex::new(None));
        engine.run_jobs(
            jobs.collect(),
            |engine, workers, (mut group, is_watched)| {
                let (run, loaded) = group.run(engine, workers, batch, is_watched)?;
                let verdict = check_shared_run(&run, batch.tests, &group.tests_that_may_fail());
                match verdict {
                    Ok(()) => {
                        group.tell(&run);
                        if loaded.is_some() {
                            *watched.lock() = loaded;
                        }
                    }
                    Err(failed) => smaller_groups.lock().extend(group.split(&failed)),
                }
                Ok(())
            },
        )?;
        groups = smaller_groups.into_inner();
        engine.watched_run = engine.watched_run.take().or(watched.into_inner());
    }
    Ok(())
}

/// Puts each waiting trial in the first group that its mutant may join.
fn first_groups<'t, 'a>(trials: &'t mut [OpenTrial<'a>]) -> Vec<SharingGroup<'t, 'a>> {
    let with_result = |open: &'t mut OpenTrial<'a>| match open.trial.request() {
        Some(&TrialRequest::Shared(result)) => Some((result, open)),
        _ => None,
    };
    let waiting = trials.iter_mut().filter_map(with_result).collect_vec();
    let mutants = waiting
        .iter()
        .map(|(_, open)| open.subject.mutant)
        .collect_vec();
    let footprints: Vec<Footprint> = mutants.into_par_iter().map(Footprint::of).collect();

    let mut groups: Vec<(SharingGroup, Vec<Footprint>)> = Vec::new();
    for ((result_alone, open), footprint) in waiting.into_iter().zip(footprints) {
        let fitting = groups.iter_mut().find(|(group, others)| {
            group.result_alone == result_alone && others.iter().all(|one| one.may_join(&footprint))
        });
        if let Some((group, others)) = fitting {
            group.members.push(open);
            others.push(footprint);
        } else {
            let members = vec![open];
            groups.push((
                SharingGroup {
                    result_alone,
                    members,
                },
                vec![footprint],
            ));
        }
    }
    groups.into_iter().map(|(group, _)| group).collect()
}

impl<'a> SharingGroup<'_, 'a> {
    fn run(
        &self,
        engine: &Engine,
        workers: Assignment,
        batch: &TrialBatch,
        is_watched: bool,
    ) -> Result<(Observation, Option<WatchedRun>)> {
        let mut mutants = self.members.iter().map(|open| open.subject.mutant);
        let Some(first) = mutants.next() else {
            return Ok(Default::default());
        };
        let overlay = mutants
            .fold(first.clone(), |all, one| all.and(one))
            .overlay();
        let options = RunOptions {
            is_exclusive: false,
            may_stop: true,
            ..RunOptions::new(&TestFilter::All, batch.time)
        };
        let mut log = Log::default();
        log.begin(&format!("on {} mutants at once", self.members.len()));
        let mut watched = None;
        if is_watched {
            watched = Some(watched_run::run_on(
                engine, workers, &overlay, options, &mut log,
            )?);
        }
        let answer = match watched {
            Some((run, WatchedRun::Finished(files))) if !files.is_unknown => {
                (run, Some(WatchedRun::Finished(files)))
            }
            Some((run, WatchedRun::CutShort(_))) => (run, None),
            _ => (engine.run_on(workers, &overlay, options, &mut log)?, None),
        };
        for open in &self.members {
            engine.context().logs.append(open.subject.log_name, &log)?;
        }
        Ok(answer)
    }

    fn tests_that_may_fail(&self) -> HashSet<&'a TestId> {
        if self.result_alone == ResultAlone::Passed {
            return HashSet::new();
        }
        self.members
            .iter()
            .flat_map(|open| open.reaching())
            .collect()
    }

    fn tell(&mut self, run: &Observation) {
        for open in &mut self.members {
            open.tell(run.clone());
        }
    }

    /// Returns two halves to try next. A mutant that is left alone goes back to its own trial.
    fn split(mut self, failed: &[&TestId]) -> Vec<Self> {
        // Those that a failed test reaches are the likeliest to spoil each other, above all neighbours.
        let is_reached = |open: &OpenTrial| open.reaching().iter().any(|id| failed.contains(&id));
        self.members.sort_by_key(|open| is_reached(open));
        let mut halves = [(); 2].map(|()| Self {
            result_alone: self.result_alone,
            members: Vec::new(),
        });
        for (place, open) in self.members.into_iter().enumerate() {
            halves[place % 2].members.push(open);
        }
        let (shared, lone): (Vec<_>, Vec<_>) =
            halves.into_iter().partition(|half| half.members.len() > 1);
        for mut half in lone {
            half.tell(&Observation::default());
        }
        shared
    }
}
