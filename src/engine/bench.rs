//! One worker's checkout, with the runner's session in it.

use std::path::{Path, PathBuf};

use super::Shared;
use super::cache::Slot;
use super::checkout::{Checkout, Maker};
use crate::error::{At, Error, ErrorKind, Result};
use crate::folder::empty_folder;
use crate::observation::{Observation, RunFailure};
use crate::overlay::Overlay;
use crate::overlay::OverlayKey;
use crate::path::RepoPath;
use crate::process::{self, Bounds, Log};
use crate::runner::{BuildRequest, BuildResult, Session, TestRequest, WorkerDirs};

/// The baseline, which runs meanwhile, is what finds out that loading the tests hangs.
const LONGEST_WARM_UP: std::time::Duration = std::time::Duration::from_secs(5);

pub struct Bench {
    // Dropped in this order: no process outlives the checkout's record, nor that the lock.
    session: Box<dyn Session>,
    checkout: Checkout,
    pub place: WorkerDirs,
    _slot: Slot,
    /// What is in the checkout, and how its build went.
    mounted: Option<(OverlayKey, BuildResult)>,
    is_set_up: bool,
    /// Whether a test may have written to the checkout since it was last put right.
    is_dirty: bool,
}

pub fn key(overlay: &Overlay) -> OverlayKey {
    OverlayKey::of(overlay)
}

impl Bench {
    /// A slot that lacks the dependencies built in `seed` starts with a copy of its builds.
    pub fn open(lab: &Shared, seed: Option<&WorkerDirs>) -> Result<Self> {
        let slot = Slot::take(&lab.settings.cache, &lab.project.repo, lab.kind)?;
        let place = WorkerDirs {
            root: make_root(&slot.folder.join("at"), lab)?,
            temp: slot.folder.join("tmp"),
            scratch: slot.folder.clone(),
        };
        let mut checkout = Checkout::open(
            place.root.clone(),
            slot.folder.join("files"),
            lab.blueprint.clone(),
            lab.capabilities,
        )?;
        if let Some(seed) = seed
            && lab.runner.seed(seed, &place)?
        {
            checkout.forget();
        }
        empty_folder(&place.temp)?;
        let session = lab.runner.session(place.clone())?;
        Ok(Self {
            session,
            checkout,
            place,
            _slot: slot,
            mounted: None,
            is_set_up: lab.settings.grading.setup.is_empty(),
            is_dirty: false,
        })
    }

    pub fn holds(&self, key: OverlayKey) -> bool {
        self.mounted
            .as_ref()
            .is_some_and(|(mounted, _)| *mounted == key)
    }

    /// Starts anew under another runner.
    pub fn restart(&mut self, lab: &Shared) -> Result<()> {
        self.mounted = None;
        self.session = lab.runner.session(self.place.clone())?;
        Ok(())
    }

    /// Puts the tree in place under this overlay, without building it.
    fn lay(
        &mut self,
        lab: &Shared,
        overlay: &Overlay,
        keeps_build: bool,
        log: &mut Log,
    ) -> Result<BuildResult> {
        lab.clock.time(super::Phase::Checkout, || {
            empty_folder(&self.place.temp)?;
            self.is_dirty = false;
            if self.is_set_up && self.checkout.sync(overlay, keeps_build)? {
                return Ok(Ok(()));
            }
            self.checkout.sync(&Overlay::new(), keeps_build)?;
            let setup = &lab.settings.grading.setup;
            let Some((program, arguments)) = setup.split_first() else {
                return Ok(Ok(()));
            };
            let mut command = self.place.command(program, &RepoPath::default());
            command.args(arguments).env(
                "WITNESS_USER_TREE",
                lab.project.repo.workdir().unwrap_or(Path::new("")),
            );
            let ending = process::run(
                command,
                Bounds {
                    time: lab.settings.build_timeout,
                    memory: None,
                },
                log,
                &mut |_| {},
            )
            .map_err(|error| match error.kind {
                ErrorKind::Io => Error::new(
                    ErrorKind::BadConfig,
                    format!("`setup`: {error}"),
                    "correct `setup` in witness.toml",
                ),
                _ => error,
            })?;
            self.is_set_up = ending.is_success();
            if !self.is_set_up {
                return Ok(Err(RunFailure::Broken(format!(
                    "the setup command ended with {ending}: {}",
                    log.last_words()
                ))
                .into()));
            }
            self.checkout.adopt(Maker::Setup)?;
            self.checkout.sync(overlay, keeps_build).map(|_| Ok(()))
        })
    }

    pub fn mount(&mut self, lab: &Shared, overlay: &Overlay, log: &mut Log) -> Result<BuildResult> {
        let key = key(overlay);
        if let Some((_, built)) = self.mounted.clone().filter(|(mounted, _)| *mounted == key) {
            return if self.is_dirty && built.is_ok() {
                self.lay(lab, overlay, true, log)
            } else {
                Ok(built)
            };
        }
        self.mounted = None;
        let mut built = self.lay(lab, overlay, lab.capabilities.keeps_build_output, log)?;
        if built.is_ok() && lab.capabilities.builds {
            let build = BuildRequest {
                modules: &lab.modules,
                edited: overlay.keys().collect(),
                cores: lab.cores_for_a_build(),
            };
            built = lab
                .clock
                .time(super::Phase::Build, || self.session.build(&build, log))?;
            if let Some(path) = self.checkout.adopt(Maker::Build)? {
                built = Err(RunFailure::WrongCopy(format!("the build wrote over {path}")).into());
            }
        }
        self.mounted = Some((key, built.clone()));
        Ok(built)
    }

    /// Runs tests on what is mounted.
    pub fn test(&mut self, lab: &Shared, run: &TestRequest, log: &mut Log) -> Result<Observation> {
        self.is_dirty = true;
        lab.clock
            .time(super::Phase::Test, || self.session.test(run, log))
    }

    pub fn warm_up(&mut self, lab: &Shared) -> Result<()> {
        if self.is_set_up
            && self
                .mount(lab, &Overlay::new(), &mut Log::default())?
                .is_ok()
        {
            self.is_dirty = true;
            self.session.warm_up(Bounds {
                time: LONGEST_WARM_UP,
                memory: Some(lab.settings.grading.memory),
            })?;
        }
        Ok(())
    }

    /// A digest of what the compiler makes of these files under this overlay.
    pub fn compiled(
        &mut self,
        lab: &Shared,
        overlay: &Overlay,
        path: &RepoPath,
        log: &mut Log,
    ) -> Result<Option<String>> {
        if !self.holds(key(overlay)) {
            self.mounted = None;
        }
        if self.lay(lab, overlay, true, log)?.is_err() {
            return Ok(None);
        }
        let digest = lab
            .clock
            .time(super::Phase::Build, || self.session.compiled(path, log))?;
        self.checkout.adopt(Maker::Build)?;
        Ok(digest)
    }
}

/// The checkout's folder. It has the name of the user's, and as many of the folders above it as manifests reach
/// with `../`; each of those links to the real neighbours.
fn make_root(top: &Path, lab: &Shared) -> Result<PathBuf> {
    let repo = &lab.project.repo;
    let home = repo.workdir().unwrap_or(repo.common_dir());
    let levels: Vec<&Path> = home
        .ancestors()
        .filter(|folder| folder.file_name().is_some())
        .take(lab.reach_outside.max(1))
        .collect();
    let mut root = top.to_owned();
    for real in levels.into_iter().rev() {
        let name = real.file_name().unwrap_or_default();
        std::fs::create_dir_all(&root).at("create", &root)?;
        for stale in std::fs::read_dir(&root)
            .at("read", &root)?
            .flatten()
            .filter(|entry| entry.file_name() != name || entry.path().is_symlink())
        {
            std::fs::remove_file(stale.path())
                .or_else(|_| std::fs::remove_dir_all(stale.path()))
                .at("remove", &stale.path())?;
        }
        let neighbours = real
            .parent()
            .filter(|_| lab.reach_outside > 0)
            .and_then(|parent| std::fs::read_dir(parent).ok());
        for neighbour in neighbours
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name() != name && entry.path().is_dir())
        {
            std::os::unix::fs::symlink(neighbour.path(), root.join(neighbour.file_name()))
                .at("write", &root)?;
        }
        root.push(name);
    }
    Ok(root)
}
