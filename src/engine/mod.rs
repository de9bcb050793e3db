//! The one experiment: on this tree, with these edits, what did each named test do?

mod bench;
pub mod cache;
mod checkout;
mod clock;
#[cfg(test)]
mod disk_tests;
mod switchboard;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};

pub use bench::key;
pub use clock::Clock;

use crate::error::{Error, Result};
use crate::git::{Blueprint, Id};
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::overlay::Overlay;
use crate::overlay::OverlayKey;
use crate::path::RepoPath;
use crate::process::{Bounds, Log};
use crate::project::{LanguageId, Project};
use crate::runner::{BuildResult, MutantSwitch};
use crate::runner::{Capabilities, Runner, StartMode, TestPlan, TestRequest, Watch};
use crate::settings::Settings;
use bench::Bench;
use clock::Phase;
use switchboard::{Switch, Switchboard};

/// A type error hides a borrow error in the same function, so rejections come in a few rounds.
const MOST_ROUNDS: usize = 6;

/// What all the benches of a lab have in common.
struct Shared {
    project: Arc<Project>,
    settings: Settings,
    runner: Box<dyn Runner>,
    capabilities: Capabilities,
    blueprint: Arc<Blueprint>,
    modules: BTreeSet<RepoPath>,
    kind: &'static str,
    reach_outside: usize,
    clock: Arc<Clock>,
    busy_workers: AtomicUsize,
}

impl Shared {
    fn cores_for_a_build(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        cores.div_ceil(self.busy_workers.load(Relaxed).max(1))
    }
}

pub struct Lab {
    shared: Shared,
    benches: Vec<Mutex<Bench>>,
    /// Tests run under a read lock, or under the write lock where they must run alone.
    floor: RwLock<()>,
    /// Built on bench 0.
    board: Switchboard,
    /// Mutants that rustc refused as part of a switchboard, and what it said.
    rejected: HashMap<OverlayKey, String>,
    may_hurry: bool,
    switch: Option<&'static dyn MutantSwitch>,
    /// What a build of the switchboard took, and a run of all the tests.
    build_time: Duration,
    pub test_time: Duration,
    pub caveat: Option<String>,
}

/// How to run some tests.
#[derive(Clone, Copy, Debug)]
pub struct RunOptions<'a> {
    pub filter: &'a TestFilter,
    pub time: Duration,
    pub alone: bool,
    pub may_stop: bool,
    pub start_mode: StartMode,
    pub watch: Watch,
    /// Some of the lab's modules, where not all are meant.
    pub modules: Option<&'a BTreeSet<RepoPath>>,
}

impl<'a> RunOptions<'a> {
    pub fn new(filter: &'a TestFilter, time: Duration) -> Self {
        Self {
            filter,
            time,
            alone: true,
            may_stop: false,
            start_mode: StartMode::Warm,
            watch: Watch::Nothing,
            modules: None,
        }
    }
}

/// The benches that one worker may use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    switched: usize,
    plain: usize,
}

impl Lab {
    /// `head` is the commit that the checkouts say they are at.
    pub fn open(
        project: &Arc<Project>,
        head: Option<Id>,
        language: LanguageId,
        plan: &TestPlan,
        settings: &Settings,
        clock: &Arc<Clock>,
    ) -> Result<Self> {
        let language = project.language(language);
        let runner = language.runner(project, plan, settings)?;
        let mut blueprint = Blueprint::new(&project.repo, &project.tree, head)?;
        let files: Vec<RepoPath> = plan
            .places
            .iter()
            .map(|(path, _)| path)
            .chain(&plan.modules)
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let needs = language.checkout_needs(project, &files)?;
        for path in needs.carried {
            let from = project
                .repo
                .workdir()
                .map(|root| root.join(path.as_path()))
                .unwrap_or_default();
            blueprint.carry(path, &from)?;
        }

        let shared = Shared {
            project: project.clone(),
            settings: settings.clone(),
            capabilities: runner.capabilities(),
            runner,
            blueprint: Arc::new(blueprint),
            modules: plan.modules.clone(),
            kind: needs.slot_name,
            reach_outside: needs.levels_outside,
            clock: clock.clone(),
            busy_workers: AtomicUsize::new(0),
        };
        Ok(Self {
            benches: vec![Mutex::new(Bench::open(&shared, None)?)],
            floor: RwLock::new(()),
            board: Switchboard::default(),
            rejected: HashMap::new(),
            may_hurry: true,
            switch: shared.runner.mutant_switch(),
            build_time: Duration::ZERO,
            test_time: Duration::ZERO,
            caveat: needs.caveat,
            shared,
        })
    }

    pub fn runner(&self) -> &dyn Runner {
        &*self.shared.runner
    }

    pub fn empty_submodules(&self) -> &[RepoPath] {
        &self.shared.blueprint.empty_submodules
    }

    /// A folder for the files that reach probes make.
    pub fn marks(&self) -> PathBuf {
        self.benches[0].lock().place.scratch.join("marks")
    }

    /// Whether any run so far may have gone otherwise under the plain engine.
    pub fn is_hurrying(&self) -> bool {
        self.may_hurry
            && self.shared.settings.engine == crate::settings::EngineChoice::Auto
            && (!self.shared.capabilities.builds || !self.board.is_empty())
    }

    pub fn stop_hurrying(&mut self) {
        (self.may_hurry, self.switch, self.board) = (false, None, Switchboard::default());
    }

    pub fn builds(&self) -> bool {
        self.shared.capabilities.builds
    }

    pub fn switch(&self) -> Option<&'static dyn MutantSwitch> {
        self.switch
    }

    /// Gives up a feature that was switched on unasked. False if there is none.
    pub fn retreat(&mut self) -> Result<bool> {
        let Some(runner) = self.shared.runner.narrower() else {
            return Ok(false);
        };
        self.set_runner(runner).map(|()| true)
    }

    /// Switches on all else that the tests might need, and says what.
    pub fn widen(&mut self) -> Result<Option<String>> {
        let Some(wider) = self.shared.runner.wider() else {
            return Ok(None);
        };
        self.set_runner(wider.runner).map(|()| Some(wider.added))
    }

    fn set_runner(&mut self, runner: Box<dyn Runner>) -> Result<()> {
        self.shared.runner = runner;
        self.benches
            .iter_mut()
            .try_for_each(|bench| bench.get_mut().restart(&self.shared))
    }

    /// Whether putting this overlay in force takes no build.
    pub fn is_at_hand(&self, key: OverlayKey) -> bool {
        !self.shared.capabilities.builds
            || self.switch_number(key).is_some()
            || self.rejected.contains_key(&key)
    }

    fn switch_number(&self, key: OverlayKey) -> Option<u64> {
        let is_commit = key == self::key(&Overlay::new());
        if is_commit && !self.board.is_empty() {
            Some(0)
        } else {
            self.board.number(key)
        }
    }

    /// Builds, all in one, as many as can be of the overlays that are `needed` and of those that may be later.
    pub fn prepare(
        &mut self,
        needed: &mut dyn Iterator<Item = Overlay>,
        hoped: &mut dyn Iterator<Item = Overlay>,
        log: &mut Log,
    ) -> Result<()> {
        let Some(language) = self.switch else {
            return Ok(());
        };
        let (mut board, mut is_news) = (Switchboard::default(), false);
        for overlay in needed {
            is_news |= self.add(language, &mut board, &overlay)? && !self.is_at_hand(key(&overlay));
        }
        if !is_news {
            return Ok(());
        }
        for overlay in hoped {
            self.add(language, &mut board, &overlay)?;
        }
        self.board = Switchboard::default();
        let mut rejected = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let (bench, started) = (self.benches[0].get_mut(), Instant::now());
            let (wired, switch) = (
                board.wire(
                    language,
                    &self.shared.project,
                    &Switch::in_folder(&bench.place.scratch),
                )?,
                Switch::in_folder(&bench.place.scratch),
            );
            switch.take_away();
            let culprits = match bench.mount(&self.shared, &wired.overlay, log)? {
                Ok(()) if switch.was_read_early() => break,
                Ok(()) => {
                    self.rejected.extend(rejected);
                    (self.board, self.build_time) = (board, started.elapsed());
                    return Ok(());
                }
                Err(failure) => wired.culprits(&failure),
            };
            let Some(culprits) = culprits else { break };
            culprits.iter().for_each(|(key, _)| board.remove(*key));
            rejected.extend(culprits.into_iter().rev());
        }
        log.note("the mutants cannot share one build, so each gets its own");
        self.switch = None;
        Ok(())
    }

    fn add(
        &self,
        language: &dyn MutantSwitch,
        board: &mut Switchboard,
        overlay: &Overlay,
    ) -> Result<bool> {
        // The compiler's offsets are into the file as it is checked out.
        let is_stored_form = |(path, text): (&RepoPath, &Option<Vec<u8>>)| {
            text.clone().is_some_and(|text| {
                self.shared
                    .blueprint
                    .convert(path, text.clone())
                    .is_ok_and(|written| written == text)
            })
        };
        let key = key(overlay);
        if self.rejected.contains_key(&key) || !overlay.iter().all(is_stored_form) {
            return Ok(false);
        }
        Ok(
            switchboard::bodies(language, &self.shared.project, overlay)?
                .map(|bodies| board.add(key, bodies))
                .is_some(),
        )
    }

    /// The seat for work that is done while no other is.
    pub fn lone_seat(&mut self) -> Result<Seat> {
        let seat = Seat {
            switched: 0,
            plain: usize::from(!self.board.is_empty()),
        };
        self.open_benches(seat.plain + 1)?;
        Ok(seat)
    }

    /// As `lone_seat`, for this overlay only, which may spare opening a bench.
    pub fn seat_for(&mut self, overlay: &Overlay) -> Result<Seat> {
        if self.is_at_hand(key(overlay)) {
            Ok(Seat::default())
        } else {
            self.lone_seat()
        }
    }

    fn open_benches(&mut self, count: usize) -> Result<()> {
        while self.benches.len() < count {
            let seed = self.benches[0].get_mut().place.clone();
            self.benches
                .push(Mutex::new(Bench::open(&self.shared, Some(&seed))?));
        }
        Ok(())
    }

    /// Does `work` on bench 0 while enough other benches for this many jobs get ready.
    pub fn while_warming<T: Send>(
        &mut self,
        jobs: usize,
        work: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        if self.shared.capabilities.builds {
            return work(self);
        }
        self.open_benches(jobs.min(self.shared.settings.jobs))?;
        std::thread::scope(|scope| {
            let warming = scope.spawn(|| {
                self.benches[1..]
                    .iter()
                    .try_for_each(|bench| bench.lock().warm_up(&self.shared))
            });
            let result = work(self)?;
            warming
                .join()
                .map_err(|_| Error::internal("a worker failed"))?
                .map(|()| result)
        })
    }

    /// Shares out jobs among workers. Each job comes with the key of its overlay.
    pub fn each<T: Send>(
        &mut self,
        jobs: Vec<(Option<OverlayKey>, T)>,
        work: impl Fn(&Self, Seat, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let has_board = !self.board.is_empty();
        let (switched, plain): (VecDeque<_>, VecDeque<_>) = jobs
            .into_iter()
            .partition(|(key, _)| has_board && key.is_some_and(|key| self.is_at_hand(key)));
        // Another worker must build the switchboard for itself, which pays only for slow tests.
        let sharers = (self.test_time.as_secs_f64() * switched.len() as f64
            / (4.0 * self.build_time.as_secs_f64()).max(0.01)) as usize;
        let workers = (plain.len() + usize::from(has_board))
            .max(sharers.min(switched.len()))
            .clamp(1, self.shared.settings.jobs);
        // The first worker keeps the switchboard on its bench, so it needs a second one for other mutants.
        let first_helps = !has_board || workers == 1 || plain.len() > 2 * workers;
        let spare = if has_board && first_helps && !plain.is_empty() {
            workers
        } else {
            0
        };
        self.open_benches(workers.max(spare + 1))?;

        let (this, queues, has_failed) = (
            &*self,
            Mutex::new((switched, plain)),
            AtomicBool::new(false),
        );
        let next = |worker: usize| {
            let (switched, plain) = &mut *queues.lock();
            match worker {
                0 => switched
                    .pop_front()
                    .or_else(|| plain.pop_front_if(|_| first_helps)),
                _ => plain
                    .pop_front()
                    .or_else(|| switched.pop_front_if(|_| worker < sharers)),
            }
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(workers)
            .build()
            .map_err(Error::internal)?;
        this.shared.busy_workers.store(workers, Relaxed);
        let results = pool.broadcast(|context| {
            let seat = Seat {
                switched: context.index(),
                plain: if context.index() == 0 {
                    spare
                } else {
                    context.index()
                },
            };
            let mut jobs =
                std::iter::from_fn(|| next(context.index()).filter(|_| !has_failed.load(Relaxed)));
            let result = jobs.try_for_each(|(_, job)| work(this, seat, job));
            has_failed.fetch_or(result.is_err(), Relaxed);
            this.shared.busy_workers.fetch_sub(1, Relaxed);
            result
        });
        results.into_iter().collect()
    }

    pub fn observe(
        &self,
        seat: Seat,
        overlay: &Overlay,
        order: RunOptions,
        log: &mut Log,
    ) -> Result<Observation> {
        let (key, start_mode) = (
            key(overlay),
            if self.may_hurry {
                order.start_mode
            } else {
                StartMode::Fresh
            },
        );
        let may_hurry = start_mode != StartMode::Fresh;
        if let Some(why) = self.rejected.get(&key).filter(|_| may_hurry) {
            log.line(why.as_bytes());
            return Ok(Observation::failed(RunFailure::Broken(why.clone())));
        }
        let number = self.switch_number(key).filter(|_| may_hurry);
        let mut bench = self.benches[if number.is_some() {
            seat.switched
        } else {
            seat.plain
        }]
        .lock();
        let built = match number {
            Some(number) => {
                let switch = Switch::in_folder(&bench.place.scratch);
                log.note(&format!("switch at {number}"));
                switch.set(number)?;
                bench.mount(
                    &self.shared,
                    &self
                        .board
                        .wire(
                            self.shared
                                .runner
                                .mutant_switch()
                                .ok_or_else(|| Error::internal("no switch"))?,
                            &self.shared.project,
                            &switch,
                        )?
                        .overlay,
                    log,
                )?
            }
            None => bench.mount(&self.shared, overlay, log)?,
        };
        if let Err(failure) = built {
            return Ok(Observation {
                exit_status: failure.exit_status,
                ..Observation::failed(failure.cause)
            });
        }
        let bounds = Bounds {
            time: order.time,
            memory: Some(self.shared.settings.grading.memory),
        };
        let modules = order.modules.unwrap_or(&self.shared.modules);
        let run = TestRequest {
            modules,
            filter: order.filter,
            may_stop: order.may_stop,
            start_mode,
            watch: order.watch,
            bounds,
        };
        let _floor = (
            order.alone.then(|| self.floor.write()),
            (!order.alone).then(|| self.floor.read()),
        );
        let started = Instant::now();
        let seen = bench.test(&self.shared, &run, log)?;
        Ok(Observation {
            took: started.elapsed(),
            ..seen
        })
    }

    /// Whether the tree builds under this overlay.
    pub fn build(&self, seat: Seat, overlay: &Overlay, log: &mut Log) -> Result<BuildResult> {
        self.benches[seat.plain]
            .lock()
            .mount(&self.shared, overlay, log)
    }

    pub fn compiled(
        &self,
        seat: Seat,
        overlay: &Overlay,
        path: &RepoPath,
        log: &mut Log,
    ) -> Result<Option<String>> {
        self.benches[seat.plain]
            .lock()
            .compiled(&self.shared, overlay, path, log)
    }
}
