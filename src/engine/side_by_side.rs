//! Keeps the commit and a mutant built side by side, and runs tests on either under confinement.

use std::path::PathBuf;

use super::options::RunOptions;
use super::runs::Engine;
use super::schedule::WorkerId;
use crate::error::{At, Result};
use crate::observation::Observation;
use crate::overlay::Overlay;
use crate::process::{self, Log};
use crate::runner::{BuildResult, ErrorsWanted};

/// One of two checkouts. Where nothing is built, they are one and the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Commit,
    Mutant,
}

impl Engine<'_> {
    /// Whether [`run_confined`](Self::run_confined) does confine on this system.
    pub fn can_confine(&self) -> bool {
        process::confined(&[], || ()).is_some()
    }

    /// Returns the folders in which the commit's tests run, which are others on another machine.
    pub fn private_folders(&self) -> [PathBuf; 2] {
        let dirs = self.pool.first_dirs();
        [dirs.scratch, dirs.temp]
    }

    pub fn build_on(
        &mut self,
        side: Side,
        overlay: &Overlay,
        log: &mut Log,
    ) -> Result<BuildResult> {
        let worker = self.worker_for(side)?;
        self.pool
            .worker(worker)
            .put_in_place(overlay, ErrorsWanted::All, self.pool.spec(), log)
    }

    /// Runs tests that can write only to their checkout, their `TMPDIR` and the marks' folder. Where
    /// the system cannot see to that, no test runs.
    pub fn run_confined(
        &mut self,
        side: Side,
        overlay: &Overlay,
        options: RunOptions,
        log: &mut Log,
    ) -> Result<Observation> {
        if let Err(failure) = self.build_on(side, overlay, log)? {
            return Ok(Observation::failed(failure.cause));
        }
        let marks = self.pool.marks_folder();
        std::fs::create_dir_all(&marks).at("create", &marks)?;
        let worker = self.worker_for(side)?;
        let (spec, mut worker) = (self.pool.spec(), self.pool.worker(worker));
        let mut writable = spec.runner.writes_to(&worker.dirs)?;
        writable.extend([worker.dirs.root.clone(), worker.dirs.temp.clone(), marks]);
        let request = self.request(options);
        process::confined(&writable, || worker.test(&request, spec, log))
            .unwrap_or_else(|| Ok(Observation::default()))
    }

    fn worker_for(&mut self, side: Side) -> Result<WorkerId> {
        if side == Side::Commit || !self.builds_first() {
            return Ok(WorkerId::FIRST);
        }
        self.pool.grow_to(2)?;
        Ok(WorkerId(1))
    }
}
