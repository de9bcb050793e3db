//! Answers one question: on this tree, with these edits, what did each test do?
//!
//! Callers see an [`Executor`]. [`Engine`] is the real one, and it alone knows how runs are made
//! fast: by workers that run side by side (`pool`), by a process that is already warm,
//! by one build that holds many mutants (`shared_build`), and by runs that mutants share
//! (`shared_run`). `--engine plain` has only the workers. Where a shortcut is seen to have changed a
//! result, the engine makes the run again without it (`baseline`, `open_trial`).

mod baseline;
mod builds_ahead;
pub mod cache;
mod checkout;
mod clock;
mod context;
#[cfg(test)]
mod disk_tests;
mod executor;
mod likeness;
mod loaded_copies;
mod open_trial;
mod options;
mod parent;
mod past_killers;
mod pool;
mod runs;
mod schedule;
mod shared_build;
mod shared_run;
mod short_bound;
mod side_by_side;
mod temp_folder;
mod trials;
mod users_tree;
mod variants;
mod watched_run;
mod worker;
mod worker_root;

use std::path::PathBuf;
use std::time::Duration;

pub use context::RunContext;
pub use executor::{
    BaselineRequest, BaselineResult, Executor, TestSetup, TrialBatch, TrialResult, TrialSubject,
};
pub use options::RunOptions;
pub use parent::{ParentTree, TrimTests};
pub use runs::Engine;
pub use side_by_side::Side;

use crate::error::Result;
use crate::observation::{Observation, TestFilter};
use crate::overlay::{Overlay, OverlayKey};
use crate::path::RepoPath;
use crate::process::Log;
use crate::runner::ErrorsWanted;
use crate::syntax::Source;
use loaded_copies::WatchedRun;

impl Executor for Engine<'_> {
    fn setup(&self) -> TestSetup {
        let spec = self.pool.spec();
        TestSetup {
            versions: spec.runner.versions(),
            caveat: spec.needs.caveat.clone(),
            empty_submodules: spec.blueprint.empty_submodules.clone(),
            unfilled_lfs_files: spec.blueprint.unfilled_lfs_files.clone(),
        }
    }

    fn baseline(&mut self, request: BaselineRequest, log: &mut Log) -> Result<BaselineResult> {
        baseline::run_baseline(self, request, log)
    }

    fn run(
        &mut self,
        overlay: &Overlay,
        options: RunOptions,
        log: &mut Log,
    ) -> Result<Observation> {
        self.run_alone(overlay, options, log)
    }

    fn run_trials(&mut self, batch: &TrialBatch) -> Result<Vec<TrialResult>> {
        trials::run_trials(self, batch)
    }

    fn builds(&mut self, overlay: &Overlay, log: &mut Log) -> Result<bool> {
        let worker = self.lone_assignment()?.for_own_build;
        Ok(self
            .pool
            .worker(worker)
            .put_in_place(overlay, ErrorsWanted::First, self.pool.spec(), log)?
            .is_ok())
    }

    fn compiled(
        &mut self,
        overlay: &Overlay,
        path: &RepoPath,
        log: &mut Log,
    ) -> Result<Option<String>> {
        let worker = self.lone_assignment()?.for_own_build;
        self.pool
            .worker(worker)
            .compiled(overlay, path, self.pool.spec(), log)
    }

    fn other_copy(
        &mut self,
        files: &[&RepoPath],
        filter: &TestFilter,
        time: Duration,
    ) -> Result<Option<String>> {
        let watched = match self.watched_run.take() {
            Some(watched) => watched,
            None => watched_run::run(self, filter, time)?,
        };
        let loaded = match self.watched_run.insert(watched) {
            WatchedRun::Finished(loaded) => loaded,
            WatchedRun::CutShort(how) => {
                return Ok(Some(format!(
                    "the run that shows which copy the tests load was cut short: {how}"
                )));
            }
        };
        for path in files {
            if let Some(copy) = loaded.other_copy_of(&self.pool.spec().project, path)? {
                let copy = copy.display();
                return Ok(Some(format!(
                    "the tests load {copy}, which no edit of {path} reaches"
                )));
            }
        }
        Ok(None)
    }

    fn compare_with_users_tree(&mut self, log: &mut Log) -> Result<Option<String>> {
        users_tree::compare(self.pool.spec(), &self.pool.first_dirs(), log)
    }

    fn marks_folder(&self) -> PathBuf {
        self.pool.marks_folder()
    }

    fn has_build_step(&self) -> bool {
        self.builds_first()
    }

    fn starts_slowly(&self) -> bool {
        self.pool.spec().capabilities.starts_slowly
    }

    fn needs_build(&self, overlay: &Overlay) -> bool {
        self.needs_own_build(OverlayKey::of(overlay))
    }

    fn can_prepare(&self) -> bool {
        self.shared_build.switch().is_some()
    }

    fn can_prepare_edit_at(&self, source: &Source, line: usize) -> bool {
        let switch = self.shared_build.switch();
        switch.is_some_and(|switch| switch.can_switch_at(source, line))
    }

    fn prepare(
        &mut self,
        needed: &mut dyn Iterator<Item = Overlay>,
        likely: &mut dyn Iterator<Item = Overlay>,
        log: &mut Log,
    ) -> Result<()> {
        self.shared_build.prepare(&self.pool, needed, likely, log)
    }
}
