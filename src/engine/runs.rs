//! The engine's state, and how it makes one run of tests: on which worker, and from which build.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::MutexGuard;

use super::context::RunContext;
use super::loaded_copies::WatchedRun;
use super::options::RunOptions;
use super::past_killers::PastKillers;
use super::pool::Pool;
use super::schedule::{Assignment, Costs, Queues, Schedule, WorkerId};
use super::shared_build::SharedBuild;
use super::short_bound::TestTimes;
use super::worker::{Worker, WorkerSpec};
use crate::error::Result;
use crate::observation::{Observation, RunFailure};
use crate::overlay::{Overlay, OverlayKey};
use crate::process::{Bounds, Log, signal};
use crate::project::{LanguageId, Project};
use crate::runner::{
    BuildFailure, BuildStep, ErrorsWanted, Runner, StartMode, TestPlan, TestRequest,
};

/// Each build that failed ahead of its turn, with what it printed.
pub type FailedBuilds = HashMap<OverlayKey, (BuildFailure, Log)>;

/// Runs the tests of one plan, in checkouts of one tree.
pub struct Engine<'a> {
    // This comes first, so that it is saved while the pool still holds its slot.
    pub(super) past_killers: PastKillers,
    pub(super) pool: Pool<'a>,
    pub(super) shared_build: SharedBuild,
    pub(super) failed_builds: FailedBuilds,
    pub(super) times: TestTimes,
    /// This is known once some caller has asked about copies.
    pub(super) watched_run: Option<WatchedRun>,
    /// Once this is false, every run has a build and a process of its own.
    allows_shortcuts: bool,
}

/// A piece of work for any thread.
pub(super) struct Job<T> {
    /// This is the overlay that it runs tests under, if it may use the shared build.
    pub key: Option<OverlayKey>,
    pub work: T,
}

impl<'a> Engine<'a> {
    pub fn open(
        context: &'a RunContext,
        project: &Arc<Project>,
        language: LanguageId,
        plan: &TestPlan,
    ) -> Result<Self> {
        signal::check()?;
        let spec = WorkerSpec::new(context, project, language, plan)?;
        let shared_build = SharedBuild::new(spec.runner.mutant_switch());
        let pool = Pool::open(spec)?;
        Ok(Self {
            past_killers: PastKillers::load(&pool.first_dirs().scratch),
            pool,
            shared_build,
            failed_builds: FailedBuilds::new(),
            times: TestTimes::default(),
            watched_run: None,
            allows_shortcuts: true,
        })
    }

    /// Opens an engine that takes no shortcut, whatever `--engine` says. That is for overlays that
    /// may edit any file, even one that a warm process has already read.
    pub fn open_plain(
        context: &'a RunContext,
        project: &Arc<Project>,
        language: LanguageId,
        plan: &TestPlan,
    ) -> Result<Self> {
        let mut engine = Self::open(context, project, language, plan)?;
        engine.give_up_shortcuts();
        Ok(engine)
    }

    pub fn runner(&self) -> &dyn Runner {
        &*self.pool.spec().runner
    }

    /// Returns how long the baseline took.
    pub fn test_time(&self) -> Duration {
        self.times.whole()
    }

    pub(super) fn context(&self) -> &'a RunContext<'a> {
        self.pool.spec().context
    }

    pub(super) fn builds_first(&self) -> bool {
        self.pool.spec().capabilities.build_step == BuildStep::Slow
    }

    /// Whether any run so far may have gone otherwise under the plain engine.
    pub(super) fn takes_shortcuts(&self) -> bool {
        self.allows_shortcuts
            && self.context().settings.allows_shortcuts()
            && (!self.builds_first()
                || self.shared_build.exists()
                || self.pool.spec().capabilities.runs_binaries_directly)
    }

    pub(super) fn give_up_shortcuts(&mut self) {
        self.allows_shortcuts = false;
        self.shared_build.give_up();
    }

    pub(super) fn needs_own_build(&self, key: OverlayKey) -> bool {
        self.builds_first() && !self.shared_build.covers(key)
    }

    /// Opens the second worker, and says whether builds of their own go there, so that the shared
    /// build stays in place.
    pub(super) fn open_second_builder(&mut self) -> Result<bool> {
        Ok(self.shared_build.exists() && !self.open_and_weigh_workers(true)?.favour_one_worker(1))
    }

    /// Opens the second worker if there is a shared build and it `needs_other_builds`.
    fn open_and_weigh_workers(&mut self, needs_other_builds: bool) -> Result<Costs> {
        let mut is_second_worker_cold = false;
        if self.shared_build.exists() && needs_other_builds {
            self.pool.grow_to(2)?;
            is_second_worker_cold = self.pool.worker(WorkerId(1)).is_cold;
        }
        Ok(Costs {
            shared_build: self.shared_build.build_time(),
            all_tests: self.times.whole(),
            is_second_worker_cold,
        })
    }

    /// Returns the workers for a run that is made while no other is.
    pub(super) fn lone_assignment(&mut self) -> Result<Assignment> {
        if !self.open_second_builder()? {
            return Ok(Assignment::only(WorkerId::FIRST));
        }
        Ok(Assignment {
            for_shared_build: WorkerId::FIRST,
            for_own_build: WorkerId(1),
        })
    }

    /// Does as `lone_assignment` for one overlay, which may spare opening a second worker.
    pub(super) fn assignment_for(
        &mut self,
        key: OverlayKey,
        start_mode: StartMode,
    ) -> Result<Assignment> {
        if start_mode == StartMode::Fresh || self.needs_own_build(key) {
            self.lone_assignment()
        } else {
            Ok(Assignment::only(WorkerId::FIRST))
        }
    }

    /// Makes a run while no other is under way.
    pub(super) fn run_alone(
        &mut self,
        overlay: &Overlay,
        options: RunOptions,
        log: &mut Log,
    ) -> Result<Observation> {
        let workers = self.assignment_for(OverlayKey::of(overlay), options.start_mode)?;
        self.run_on(workers, overlay, options, log)
    }

    /// Shares these jobs out among threads, and returns when all are done.
    pub(super) fn run_jobs<T: Send>(
        &mut self,
        jobs: Vec<Job<T>>,
        work: impl Fn(&Self, Assignment, T) -> Result<()> + Sync,
    ) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        let mut queues = Queues {
            in_shared_build: VecDeque::new(),
            others: VecDeque::new(),
        };
        for job in jobs {
            let is_covered = job.key.is_some_and(|key| self.shared_build.covers(key));
            if is_covered && self.shared_build.exists() {
                queues.in_shared_build.push_back(job.work);
            } else {
                queues.others.push_back(job.work);
            }
        }
        let costs = self.open_and_weigh_workers(!queues.others.is_empty())?;
        let schedule = Schedule::new(&queues, costs, self.context().settings.jobs);
        self.pool.grow_to(schedule.workers())?;
        self.pool.run_jobs(&schedule, queues, |assignment, job| {
            work(self, assignment, job)
        })
    }

    /// Makes a run on one of the workers of this assignment.
    pub(super) fn run_on(
        &self,
        assignment: Assignment,
        overlay: &Overlay,
        options: RunOptions,
        log: &mut Log,
    ) -> Result<Observation> {
        let mut worker = match self.ready_worker(assignment, overlay, options, log)? {
            Ok(worker) => worker,
            Err(failure) => {
                return Ok(Observation {
                    exit_status: failure.exit_status,
                    ..Observation::failed(failure.cause)
                });
            }
        };
        let request = self.request(options);
        self.pool.in_turn(options.is_exclusive, || {
            let started = Instant::now();
            let mut seen = worker.test(&request, self.pool.spec(), log)?;
            seen.took = started.elapsed();
            Ok(seen)
        })
    }

    /// Returns the worker of this assignment that the run is for, with the overlay in force.
    pub(super) fn ready_worker(
        &self,
        assignment: Assignment,
        overlay: &Overlay,
        options: RunOptions,
        log: &mut Log,
    ) -> Result<Result<MutexGuard<'_, Worker>, BuildFailure>> {
        let spec = self.pool.spec();
        let key = OverlayKey::of(overlay);
        let may_share = self.start_mode(options) != StartMode::Fresh;
        if may_share && let Some(why) = self.shared_build.refusal(key) {
            log.line(why.as_bytes());
            return Ok(Err(RunFailure::Broken(why.to_owned()).into()));
        }
        if let Some((failure, output)) = self.failed_builds.get(&key) {
            log.line(&output.bytes());
            return Ok(Err(failure.clone()));
        }

        let mut worker;
        let built = if may_share && let Some(number) = self.shared_build.number(key) {
            worker = self.pool.worker(assignment.for_shared_build);
            self.shared_build.select(number, &mut worker, spec, log)?
        } else {
            worker = self.pool.worker(assignment.for_own_build);
            // The user will want to know all that is wrong with the commit itself.
            let errors = if overlay.is_empty() {
                ErrorsWanted::All
            } else {
                ErrorsWanted::First
            };
            worker.put_in_place(overlay, errors, spec, log)?
        };
        Ok(built.map(|()| worker))
    }

    pub(super) fn request<'r>(&'r self, options: RunOptions<'r>) -> TestRequest<'r> {
        let spec = self.pool.spec();
        TestRequest {
            modules: options.modules.unwrap_or(&spec.modules),
            filter: options.filter,
            may_stop: options.may_stop,
            forbids_other_tests: options.forbids_other_tests,
            start_mode: self.start_mode(options),
            watch: options.watch,
            hash_seed: options.hash_seed,
            bounds: Bounds {
                silence: options.time_for_a_test,
                ..spec.bounds(options.time)
            },
        }
    }

    fn start_mode(&self, options: RunOptions) -> StartMode {
        if self.allows_shortcuts {
            options.start_mode
        } else {
            StartMode::Fresh
        }
    }
}
