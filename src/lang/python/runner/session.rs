//! Has the reporter do jobs in one checkout: in a fork of a warm parent where that is safe, and
//! else in a fresh process.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use super::job::ReporterJob;
use super::setup::PythonSetup;
use super::{command, doctests, events};
use crate::error::Result;
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Flow, Log, Running};
use crate::runner::{Session, SharedBound, StartMode, TestRequest, WarmProcess, Watch, WorkerDirs};

/// Fewer modules than this load faster in each fork than a second parent starts.
const FEWEST_LIBRARIES: usize = 40;

const COMPILE_BOUNDS: Bounds = Bounds::of_time(Duration::from_secs(120));

pub struct PythonSession {
    setup: Arc<PythonSetup>,
    dirs: WorkerDirs,
    /// The reporter is installed in this folder.
    reporter: PathBuf,
    parents: HashMap<ParentKey, WarmProcess>,
    /// These parents were started, and could not be forked safely.
    refused_parents: HashSet<ParentKey>,
}

/// Names a warm parent by the folder that it serves and by how much it has loaded.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ParentKey {
    folder: RepoPath,
    start_mode: StartMode,
    /// A fork is confined only if its parent was.
    is_confined: bool,
}

impl PythonSession {
    pub fn new(setup: Arc<PythonSetup>, dirs: WorkerDirs, reporter: PathBuf) -> Self {
        Self {
            setup,
            dirs,
            reporter,
            parents: HashMap::new(),
            refused_parents: HashSet::new(),
        }
    }

    fn command(&self) -> Result<Command> {
        command::start_reporter(&self.setup, &self.dirs, &self.reporter)
    }

    /// Returns the parent for this folder that has loaded the most, up to `most`. It is started if
    /// need be.
    fn best_parent(&mut self, folder: &RepoPath, most: StartMode) -> Result<Option<ParentKey>> {
        if !self.setup.may_fork {
            return Ok(None);
        }
        let setup = self.setup.clone();
        if most >= StartMode::Preloaded
            && let Some(libraries) = setup.libraries.get()
            && let Some(key) = self.ensure_parent(folder, StartMode::Preloaded, libraries)?
        {
            return Ok(Some(key));
        }
        if most >= StartMode::Warm {
            return self.ensure_parent(folder, StartMode::Warm, &[]);
        }
        Ok(None)
    }

    /// Starts this parent unless it is running. Returns `None` if it cannot be forked safely.
    fn ensure_parent(
        &mut self,
        folder: &RepoPath,
        start_mode: StartMode,
        libraries: &[String],
    ) -> Result<Option<ParentKey>> {
        let key = ParentKey {
            folder: folder.clone(),
            start_mode,
            is_confined: process::is_confining(),
        };
        if self.parents.contains_key(&key) {
            return Ok(Some(key));
        }
        if self.refused_parents.contains(&key) {
            return Ok(None);
        }

        let template = ReporterJob {
            libraries,
            ..ReporterJob::new(&self.setup, &self.dirs, folder, &self.setup.modules[folder])
        };
        template.write(&self.dirs)?;
        let Some(parent) = WarmProcess::start(self.command()?, &[])? else {
            self.refused_parents.insert(key);
            return Ok(None);
        };
        self.parents.insert(key.clone(), parent);
        Ok(Some(key))
    }

    /// Has a fork of `parent` do the job, or a fresh process if there is no parent.
    fn perform(
        &mut self,
        job: &ReporterJob,
        parent: Option<&ParentKey>,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Ending> {
        job.write(&self.dirs)?;
        log.note(&format!("{} {}", job.action, job.files.join(" ")));

        if let Some((key, parent)) = parent.and_then(|key| self.parents.remove_entry(key)) {
            let fork = parent.do_job(bounds, log)?;
            if let Some(parent) = fork.process {
                self.parents.insert(key, parent);
            }
            return Ok(fork.ending);
        }

        let mut command = self.command()?;
        // With an empty token the reporter does one job and exits.
        command.arg("");
        if let Some(seed) = job.hash_seed {
            command.env("PYTHONHASHSEED", seed.to_string());
        }
        Running::start(command)?.watch(bounds, &mut |line| {
            log.line(line);
            Flow::Continue
        })
    }

    /// Reads what a job that has ended showed.
    fn observe(&self, job: &ReporterJob, ending: Ending, log: &Log) -> Result<Observation> {
        let events = job.read_events()?;
        if let Some(libraries) = events::libraries(&events) {
            self.remember_libraries(libraries);
        }
        for (function, names) in events::cases(&events) {
            let mut known_cases = self.setup.known_cases.lock();
            known_cases.entry(function).or_insert(names);
        }
        let mut seen = events::observation(&events, ending, &log.last_words());
        seen.stops_every_module &= self.loads_every_conftest(job);
        // The reporter knows only that pytest stopped. The reason is in pytest's output.
        if let Some(RunFailure::Broken(message)) = &mut seen.failure
            && message.starts_with("pytest stopped")
        {
            *message += &format!(": {}", log.first_error());
        }
        Ok(seen)
    }

    /// One `conftest.py` may need another, so a failure with only some of them says nothing of a whole run.
    fn loads_every_conftest(&self, job: &ReporterJob) -> bool {
        let folders: HashSet<_> = job
            .files
            .iter()
            .map(|file| RepoPath::new(&**file).parent())
            .collect();
        let mut modules = self.setup.modules.values().flatten();
        modules.all(|module| folders.contains(&module.parent()))
    }

    fn remember_libraries(&self, libraries: Vec<String>) {
        // There is one list for all parents, so it would not suit tests that run from two folders.
        if libraries.len() >= FEWEST_LIBRARIES && self.setup.modules.len() == 1 {
            // The first list that any worker offers is kept.
            let _ = self.setup.libraries.set(libraries);
        }
    }
}

impl Session for PythonSession {
    /// Runs no test, but that still compiles the test modules, which pytest is slow to do.
    fn warm_up(&mut self, bounds: Bounds) -> Result<()> {
        let setup = self.setup.clone();
        for (folder, modules) in &setup.modules {
            if let Some(parent) = self.best_parent(folder, StartMode::Warm)? {
                let job = ReporterJob {
                    only: Some(Vec::new()),
                    code_cache: setup.code_cache.get(),
                    ..ReporterJob::new(&setup, &self.dirs, folder, modules)
                };
                self.perform(&job, Some(&parent), bounds, &mut Log::default())?;
            }
        }
        Ok(())
    }

    fn test(&mut self, run: &TestRequest, log: &mut Log) -> Result<Observation> {
        let setup = self.setup.clone();
        let mut seen = Observation::default();
        let mut shared_bound = None;
        for (folder, modules) in &setup.modules {
            let mut files = modules.clone();
            files.retain(|module| run.needs_module(module));
            if files.is_empty() {
                continue;
            }
            let parent = self.best_parent(folder, run.start_mode)?;
            let mut job = ReporterJob::new(&setup, &self.dirs, folder, &files);
            apply_request(&mut job, run);
            if let Some(parent) = &parent {
                job.code_cache = setup.code_cache.get();
                if run.watch == Watch::Statements {
                    job.watched_lines = setup.changed_lines.clone();
                }
                if parent.start_mode == StartMode::Preloaded {
                    seen.was_preloaded = true;
                }
            }

            // The clock starts only now, so that starting the first parent does not count.
            let bound = shared_bound.get_or_insert_with(|| SharedBound::new(run.bounds));
            let ending = self.perform(&job, parent.as_ref(), bound.left(), log)?;
            seen.extend(self.observe(&job, ending, log)?);
            if run.is_answered_by(&seen) {
                return Ok(seen);
            }
        }
        if seen.failure.is_none() {
            doctests::report_lost(&setup.known_doctests, run, &mut seen);
        }
        Ok(seen)
    }

    fn compiled(&mut self, path: &RepoPath, log: &mut Log) -> Result<Option<String>> {
        let setup = self.setup.clone();
        let files = std::slice::from_ref(path);
        let job = ReporterJob {
            action: "compile",
            ..ReporterJob::new(&setup, &self.dirs, &RepoPath::default(), files)
        };
        // Compiling imports nothing of the project, so any parent will do.
        let parent = self.parents.keys().next().cloned();
        self.perform(&job, parent.as_ref(), COMPILE_BOUNDS, log)?;
        Ok(events::digest(&job.read_events()?))
    }
}

fn apply_request<'a>(job: &mut ReporterJob<'a>, run: &TestRequest<'a>) {
    if let TestFilter::Only(tests) = run.filter {
        let names = tests
            .iter()
            .map(|test| (test.file.to_string(), test.name()));
        job.only = Some(names.collect());
    }
    job.may_stop = run.may_stop;
    job.hash_seed = run.hash_seed;
    job.watch_checks = run.watch == Watch::Checks;
}
