//! Keeps one process of each runner loaded in a checkout. `scripts/warm.cjs` is the other end.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::{NodeRunner, command, events};
use crate::error::{At, Result};
use crate::lang::javascript::package::{TestCommand, TestTool};
use crate::path::RepoPath;
use crate::process::{Bounds, Ending, Log};
use crate::runner::{WarmProcess, WorkerDirs};

/// An older jest complains a second after each job that its process has not ended.
const OLDEST_WARM_JEST: [u32; 2] = [29, 5];
/// Vite keeps this program running.
const HELPERS: &[&str] = &["esbuild"];

#[derive(Default)]
pub struct WarmRunners {
    processes: BTreeMap<TestCommand, WarmProcess>,
    /// These did not get to the end of a job on the commit itself.
    refused: BTreeSet<TestCommand>,
    /// These files of the checkout differ from the commit's.
    pub edited: Vec<RepoPath>,
}

impl WarmRunners {
    pub fn is_running(&self, test: &TestCommand) -> bool {
        self.processes.contains_key(test)
    }

    /// Does the job that is on file. Returns `None` if it must be left to a fresh process.
    pub fn do_job(
        &mut self,
        runner: &NodeRunner,
        test: &TestCommand,
        dirs: &WorkerDirs,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Option<Ending>> {
        let is_fit = test.tool != TestTool::Jest || self.suits_jest(runner, dirs);
        if !runner.may_start_warm || !is_fit || self.refused.contains(test) {
            return Ok(None);
        }
        let process = match self.processes.remove(test) {
            Some(process) => Some(process),
            None => WarmProcess::start(command::warm(test, dirs)?, HELPERS)?,
        };
        let Some(process) = process else {
            self.refused.insert(test.clone());
            return Ok(None);
        };

        let mut own_log = Log::default();
        own_log.note(&format!(
            "{}, in a process that has it loaded",
            test.tool.name()
        ));
        let job = process.do_job(bounds, &mut own_log)?;
        let file = command::events_file(dirs);
        let has_ended = events::has_end(&fs::read(&file).at("read", &file)?);
        // The memory of earlier jobs is no fault of this one.
        if job.ending == Ending::OutOfMemory || !(has_ended || job.ending == Ending::TimedOut) {
            if self.edited.is_empty() {
                self.refused.insert(test.clone());
            }
            return Ok(None);
        }
        log.line(&own_log.bytes());
        self.processes
            .extend(job.process.map(|one| (test.clone(), one)));
        Ok(Some(job.ending))
    }

    /// jest remembers which files exist.
    fn suits_jest(&self, runner: &NodeRunner, dirs: &WorkerDirs) -> bool {
        let is_in_both = |path: &RepoPath| {
            runner.project.tree.has(path) && dirs.root.join(path.as_path()).exists()
        };
        runner.is_at_least(TestTool::Jest, OLDEST_WARM_JEST) && self.edited.iter().all(is_in_both)
    }
}
