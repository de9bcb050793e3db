//! A worker: one checkout in the cache, with the runner's session in it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::cache::CacheSlot;
use super::checkout::{Checkout, Maker};
use super::clock::Activity;
use super::context::RunContext;
use super::temp_folder::TempFolder;
use super::worker_root::make_root;
use crate::error::{Error, ErrorKind, Result};
use crate::folder::empty_folder;
use crate::git::Blueprint;
use crate::observation::{Observation, RunFailure};
use crate::overlay::{Overlay, OverlayKey};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Log};
use crate::project::{CheckoutNeeds, LanguageId, Project};
use crate::runner::{
    BuildRequest, BuildResult, BuildStep, Capabilities, ErrorsWanted, Runner, Session, TestPlan,
    TestRequest, WorkerDirs,
};

/// The baseline, which runs meanwhile, is what finds out if loading the tests hangs.
const LONGEST_WARM_UP: Duration = Duration::from_secs(5);

/// What all the workers of one engine have in common.
pub struct WorkerSpec<'a> {
    pub context: &'a RunContext<'a>,
    pub project: Arc<Project>,
    pub runner: Box<dyn Runner>,
    pub capabilities: Capabilities,
    pub blueprint: Arc<Blueprint>,
    pub modules: BTreeSet<RepoPath>,
    pub needs: CheckoutNeeds,
    /// This many are at work now, and share the cores.
    pub busy_workers: AtomicUsize,
}

impl<'a> WorkerSpec<'a> {
    pub fn new(
        context: &'a RunContext,
        project: &Arc<Project>,
        language: LanguageId,
        plan: &TestPlan,
    ) -> Result<Self> {
        let language = project.language(language);
        let runner = language.runner(project, plan, context.settings)?;
        let mut blueprint = Blueprint::new(&project.repo, &project.tree, context.head)?;

        let mut files = plan.modules.clone();
        files.extend(plan.places.iter().map(|(path, _)| path.clone()));
        let needs = language.checkout_needs(project, &Vec::from_iter(files))?;
        for path in &needs.carried {
            let from = project.repo.workdir().map(|root| root.join(path.as_path()));
            blueprint.carry(path.clone(), &from.unwrap_or_default())?;
        }

        Ok(Self {
            context,
            project: project.clone(),
            capabilities: runner.capabilities(),
            runner,
            blueprint: Arc::new(blueprint),
            modules: plan.modules.clone(),
            needs,
            busy_workers: AtomicUsize::new(0),
        })
    }

    /// Returns the bounds on a run of tests that may take this long.
    pub fn bounds(&self, time: Duration) -> Bounds {
        let memory = Some(self.context.settings.grading.memory);
        Bounds {
            memory,
            ..Bounds::of_time(time)
        }
    }

    fn cores_for_a_build(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        cores.div_ceil(self.busy_workers.load(Relaxed).max(1))
    }
}

pub struct Worker {
    // Fields are dropped in this order. So no process outlives the checkout's record of its files,
    // and that record is written before the slot's lock is given up.
    session: Box<dyn Session>,
    checkout: Checkout,
    _temp: TempFolder,
    _slot: CacheSlot,
    pub dirs: WorkerDirs,
    /// Whether it has just been given another worker's dependencies, and so must compile the project anew.
    pub is_cold: bool,
    /// This is the overlay that is in the checkout, and how its build went.
    in_place: Option<(OverlayKey, BuildResult)>,
    /// Whether the `setup` command, if there is one, has run here.
    is_set_up: bool,
    /// Whether a test may have written to the checkout since its files were last put right.
    is_dirty: bool,
}

impl Worker {
    /// Where that is quicker than building them, the worker gets a copy of the builds in `seed`.
    pub fn open(spec: &WorkerSpec, seed: Option<&WorkerDirs>) -> Result<Self> {
        let settings = spec.context.settings;
        let repo = &spec.project.repo;
        let slot = CacheSlot::take(&settings.cache, repo, spec.needs.slot_name)?;
        let home = repo.workdir().unwrap_or(repo.common_dir());
        let temp = TempFolder::for_slot(&slot.folder)?;
        let dirs = WorkerDirs {
            root: make_root(&slot.folder.join("at"), home, spec.needs.levels_outside)?,
            temp: temp.path.clone(),
            scratch: slot.folder.clone(),
        };
        let mut checkout = Checkout::open(
            dirs.root.clone(),
            slot.folder.join("files"),
            spec.blueprint.clone(),
            spec.capabilities,
        )?;
        let is_cold = seed.map_or(Ok(false), |seed| spec.runner.seed(seed, &dirs))?;
        if is_cold {
            checkout.forget();
        }
        Ok(Self {
            session: spec.runner.session(dirs.clone())?,
            checkout,
            _temp: temp,
            _slot: slot,
            dirs,
            is_cold,
            in_place: None,
            is_set_up: settings.grading.setup.is_empty(),
            is_dirty: false,
        })
    }

    /// Starts anew, after the spec has been given another runner.
    pub fn restart(&mut self, spec: &WorkerSpec) -> Result<()> {
        self.in_place = None;
        self.session = spec.runner.session(self.dirs.clone())?;
        Ok(())
    }

    /// Makes the checkout hold the tree under this overlay, built and ready for tests.
    pub fn put_in_place(
        &mut self,
        overlay: &Overlay,
        errors_wanted: ErrorsWanted,
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<BuildResult> {
        let key = OverlayKey::of(overlay);
        if let Some(built) = self.earlier_build(key) {
            if self.is_dirty && built.is_ok() {
                return self.write_files(overlay, true, spec, log);
            }
            return Ok(built);
        }

        self.in_place = None;
        let mut built =
            self.write_files(overlay, spec.capabilities.keeps_build_output, spec, log)?;
        if built.is_ok() && spec.capabilities.build_step != BuildStep::None {
            built = self.build(overlay, errors_wanted, spec, log)?;
        }
        self.in_place = Some((key, built.clone()));
        Ok(built)
    }

    /// Runs tests on what is in place.
    pub fn test(
        &mut self,
        request: &TestRequest,
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<Observation> {
        self.is_dirty = true;
        let (clock, started) = (&spec.context.clock, Instant::now());
        let seen = clock.time(Activity::Test, || self.session.test(request, log))?;
        clock.note(
            started,
            &format!("ran {} {}", seen.tests.len(), log.purpose()),
        );
        Ok(seen)
    }

    /// Does ahead of time what its first run would have to do.
    pub fn warm_up(&mut self, spec: &WorkerSpec) -> Result<()> {
        if !self.is_set_up {
            return Ok(());
        }
        if self
            .put_in_place(
                &Overlay::new(),
                ErrorsWanted::All,
                spec,
                &mut Log::default(),
            )?
            .is_ok()
        {
            self.is_dirty = true;
            self.session.warm_up(spec.bounds(LONGEST_WARM_UP))?;
        }
        Ok(())
    }

    /// Returns a digest of what the compiler makes of one file under this overlay.
    pub fn compiled(
        &mut self,
        overlay: &Overlay,
        path: &RepoPath,
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<Option<String>> {
        if self.earlier_build(OverlayKey::of(overlay)).is_none() {
            self.in_place = None;
        }
        if self.write_files(overlay, true, spec, log)?.is_err() {
            return Ok(None);
        }
        let (clock, started) = (&spec.context.clock, Instant::now());
        let digest = clock.time(Activity::Build, || self.session.compiled(path, log))?;
        clock.note(started, &format!("compiled {path} to compare it"));
        self.checkout.adopt(Maker::Build)?;
        Ok(digest)
    }

    /// Whether this file is made anew from the checkout for each build or run.
    pub fn has_made(&self, file: &Path) -> bool {
        match RepoPath::within(&self.dirs.root, file) {
            Some(path) => self.checkout.is_build_output(&path),
            None => file.starts_with(&self.dirs.scratch) || file.starts_with(&self.dirs.temp),
        }
    }

    /// Returns how the build went, if this overlay is the one in place.
    fn earlier_build(&self, key: OverlayKey) -> Option<BuildResult> {
        match &self.in_place {
            Some((in_place, built)) if *in_place == key => Some(built.clone()),
            _ => None,
        }
    }

    fn build(
        &mut self,
        overlay: &Overlay,
        errors_wanted: ErrorsWanted,
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<BuildResult> {
        let request = BuildRequest {
            modules: &spec.modules,
            edited: overlay.keys().collect(),
            cores: spec.cores_for_a_build(),
            errors_wanted,
        };
        let (clock, started) = (&spec.context.clock, Instant::now());
        let built = clock.time(Activity::Build, || self.session.build(&request, log))?;
        self.is_cold &= built.is_err();
        let result = if built.is_ok() {
            "built"
        } else {
            "failed to build"
        };
        clock.note(started, &format!("{result} {}", log.purpose()));
        if let Some(path) = self.checkout.adopt(Maker::Build)? {
            let failure = RunFailure::WrongCopy(format!("the build wrote over {path}"));
            return Ok(Err(failure.into()));
        }
        Ok(built)
    }

    /// Makes the checkout's files those of the tree under this overlay, without building them.
    fn write_files(
        &mut self,
        overlay: &Overlay,
        keeps_build: bool,
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<BuildResult> {
        spec.context.clock.time(Activity::Checkout, || {
            empty_folder(&self.dirs.temp)?;
            self.is_dirty = false;
            if self.is_set_up && self.checkout.sync(overlay, keeps_build)? {
                return Ok(Ok(()));
            }

            // What `setup` makes is missing or spoilt. It always runs on the commit's own files.
            self.checkout.sync(&Overlay::new(), keeps_build)?;
            let Some((program, arguments)) = spec.context.settings.grading.setup.split_first()
            else {
                return Ok(Ok(()));
            };
            let set_up = self.run_setup(program, arguments, spec, log)?;
            self.is_set_up = set_up.is_ok();
            if self.is_set_up {
                self.checkout.adopt(Maker::Setup)?;
                self.checkout.sync(overlay, keeps_build)?;
            }
            Ok(set_up)
        })
    }

    fn run_setup(
        &self,
        program: &str,
        arguments: &[String],
        spec: &WorkerSpec,
        log: &mut Log,
    ) -> Result<BuildResult> {
        let user_tree = spec.project.repo.workdir().unwrap_or(Path::new(""));
        let mut command = self.dirs.command(program, &RepoPath::default());
        command.args(arguments).env("WITNESS_USER_TREE", user_tree);
        let bounds = Bounds::of_time(spec.context.settings.build_timeout);
        let ending = match process::run(command, bounds, log, &mut |_| {}) {
            Err(error) if error.kind == ErrorKind::Io => {
                let message = format!("`setup`: {error}");
                return Err(Error::new(
                    ErrorKind::BadConfig,
                    message,
                    "correct `setup` in witness.toml",
                ));
            }
            other => other?,
        };
        if ending.is_success() {
            return Ok(Ok(()));
        }
        let why = format!(
            "the setup command ended with {ending}: {}",
            log.last_words()
        );
        Ok(Err(RunFailure::Broken(why).into()))
    }
}
