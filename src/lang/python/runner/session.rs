//! Hands jobs to the reporter in one checkout: to a fork of a warm parent where it may, else to a fresh process.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::warm::WarmParent;
use super::{PythonSetup, events};
use crate::error::{At, Error, ErrorKind, Result};
use crate::observation::{Observation, RunFailure, Status, TestFilter};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::runner::{Session, SharedBound, StartMode, TestRequest, Watch, WorkerDirs};
use crate::settings::PythonRunner;

/// `-c` puts the current folder on the path, which a job decides for itself.
const START: &str =
    "import sys; del sys.path[:sys.path[0] == '']; from witness_reporter.main import main; main()";

/// Fewer modules than this load faster in each fork than a second parent starts.
const FEWEST_LIBRARIES: usize = 40;

#[derive(Serialize)]
struct Job<'a> {
    action: &'a str,
    root: PathBuf,
    folder: PathBuf,
    events: PathBuf,
    files: Vec<String>,
    only: Option<Vec<(String, &'a str)>>,
    may_stop: bool,
    watch_checks: bool,
    /// Lines of which to note what tests reach them.
    watched: BTreeMap<String, Vec<usize>>,
    /// For a warm parent, the modules to load ahead.
    libraries: &'a [String],
    imported: &'a BTreeSet<String>,
    compiled: Option<&'a PathBuf>,
    test_code: &'a [String],
    changed: &'a BTreeMap<String, String>,
}

pub struct PythonSession {
    setup: Arc<PythonSetup>,
    place: WorkerDirs,
    reporter: PathBuf,
    /// By the folder that it serves, and how much it has loaded. `None` where it could not be forked safely.
    parents: HashMap<(RepoPath, StartMode), Option<WarmParent>>,
}

impl PythonSession {
    pub fn new(setup: Arc<PythonSetup>, place: WorkerDirs, reporter: PathBuf) -> Self {
        Self {
            setup,
            place,
            reporter,
            parents: HashMap::new(),
        }
    }

    fn job_file(&self) -> PathBuf {
        self.place.scratch.join("job.json")
    }

    fn command(&self) -> Result<Command> {
        let (setup, root) = (&self.setup, &self.place.root);
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let own = setup
            .import_roots
            .iter()
            .map(|folder| root.join(folder.as_path()).components().collect());
        // A relative entry means a folder of the tree that the tests run in.
        let theirs = std::env::split_paths(&inherited)
            .filter(|entry| !entry.as_os_str().is_empty())
            .map(|entry| root.join(entry));
        let join = |paths: Vec<PathBuf>| -> Result<OsString> {
            std::env::join_paths(paths).map_err(|_| {
                Error::new(
                    ErrorKind::UnsupportedRepository,
                    format!(
                        "Python cannot import from a path with a colon: {}",
                        root.display()
                    ),
                    "rename that folder",
                )
            })
        };
        let mut command = self
            .place
            .command(&setup.interpreter.path, &RepoPath::default());
        command.args(["-c", START]).arg(self.job_file());
        command.env(
            "PYTHONPATH",
            join(
                [self.reporter.clone()]
                    .into_iter()
                    .chain(own)
                    .chain(theirs)
                    .collect(),
            )?,
        );
        let programs = std::env::var_os("PATH").unwrap_or_default();
        let beside = setup
            .interpreter
            .path
            .parent()
            .filter(|folder| folder.with_file_name("pyvenv.cfg").exists())
            .map(Path::to_owned);
        command.env(
            "PATH",
            join(
                beside
                    .into_iter()
                    .chain(std::env::split_paths(&programs))
                    .collect(),
            )?,
        );
        command
            .env("PYTHONPYCACHEPREFIX", setup.home.join("bytecode"))
            .env("WITNESS_CHECKOUT", root);
        command.env(
            "WITNESS_USER_TREE",
            setup.project.repo.workdir().unwrap_or(Path::new("")),
        );
        command.env(
            "PYTHONHASHSEED",
            std::env::var_os("PYTHONHASHSEED")
                .filter(|seed| seed != "random")
                .unwrap_or("0".into()),
        );
        for name in [
            "PYTHONDONTWRITEBYTECODE",
            "PYTHONOPTIMIZE",
            "PYTHONINSPECT",
            "PYTEST_CURRENT_TEST",
            "COVERAGE_PROCESS_START",
        ] {
            command.env_remove(name);
        }
        Ok(command)
    }

    fn job<'a>(&self, setup: &'a PythonSetup, folder: &RepoPath, files: &[RepoPath]) -> Job<'a> {
        Job {
            action: if setup.runner == PythonRunner::Pytest {
                "pytest"
            } else {
                "unittest"
            },
            root: self.place.root.clone(),
            folder: self
                .place
                .root
                .join(folder.as_path())
                .components()
                .collect(),
            events: self.place.scratch.join("events.jsonl"),
            files: files.iter().map(ToString::to_string).collect(),
            only: None,
            may_stop: false,
            watch_checks: false,
            watched: BTreeMap::new(),
            libraries: &[],
            imported: &setup.imported,
            compiled: None,
            test_code: &setup.test_code,
            changed: &setup.changed,
        }
    }

    fn put_on_file(&self, job: &Job) -> Result<()> {
        let text = serde_json::to_vec(job).map_err(|_| {
            Error::new(
                ErrorKind::Io,
                "the checkout's path is not UTF-8",
                "name another folder in WITNESS_CACHE",
            )
        })?;
        std::fs::write(self.job_file(), text).at("write", &self.job_file())?;
        std::fs::write(&job.events, "").at("write", &job.events)
    }

    /// The fastest pace, up to `most`, for which this folder has a parent. It is started if need be.
    fn warm(&mut self, folder: &RepoPath, most: StartMode) -> Result<StartMode> {
        let setup = self.setup.clone();
        let Some(modules) = setup.modules.get(folder).filter(|_| setup.may_fork) else {
            return Ok(StartMode::Fresh);
        };
        let preloaded = setup
            .libraries
            .get()
            .map(|libraries| (StartMode::Preloaded, &libraries[..]));
        for (start_mode, libraries) in preloaded
            .into_iter()
            .chain([(StartMode::Warm, &[][..])])
            .filter(|(start_mode, _)| *start_mode <= most)
        {
            let key = (folder.clone(), start_mode);
            if !self.parents.contains_key(&key) {
                self.put_on_file(&Job {
                    libraries,
                    ..self.job(&setup, folder, modules)
                })?;
                self.parents
                    .insert(key.clone(), WarmParent::start(self.command()?)?);
            }
            if self.parents[&key].is_some() {
                return Ok(start_mode);
            }
        }
        Ok(StartMode::Fresh)
    }

    /// The job's events, and how its process ended.
    fn perform(
        &mut self,
        job: &Job,
        parent: (RepoPath, StartMode),
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<(Vec<u8>, Ending)> {
        self.put_on_file(job)?;
        log.note(&format!("{} {}", job.action, job.files.join(" ")));
        let ending = match self.parents.remove(&parent).flatten() {
            Some(warm) => {
                let (ending, again) = warm.fork(bounds, log)?;
                self.parents.extend(again.map(|warm| (parent, Some(warm))));
                ending
            }
            None => {
                let mut command = self.command()?;
                command.arg("");
                process::Running::start(command)?.watch(bounds, &mut |line| {
                    log.line(line);
                    process::Flow::Continue
                })?
            }
        };
        Ok((std::fs::read(&job.events).at("read", &job.events)?, ending))
    }
}

impl Session for PythonSession {
    /// Collecting no test still compiles the modules, which for pytest is slow.
    fn warm_up(&mut self, bounds: Bounds) -> Result<()> {
        let setup = self.setup.clone();
        for (folder, modules) in &setup.modules {
            if self.warm(folder, StartMode::Warm)? == StartMode::Warm {
                let job = Job {
                    only: Some(Vec::new()),
                    compiled: setup.compiled.get(),
                    ..self.job(&setup, folder, modules)
                };
                self.perform(
                    &job,
                    (folder.clone(), StartMode::Warm),
                    bounds,
                    &mut Log::default(),
                )?;
            }
        }
        Ok(())
    }

    fn test(&mut self, run: &TestRequest, log: &mut Log) -> Result<Observation> {
        let (setup, mut seen) = (self.setup.clone(), Observation::default());
        let only = if let TestFilter::Only(tests) = run.filter {
            Some(tests)
        } else {
            None
        };
        let is_needed = |module: &&RepoPath| {
            run.modules.contains(*module)
                && only.is_none_or(|tests| tests.iter().any(|test| test.file == **module))
        };
        let mut allowance = None;
        for (folder, modules) in &setup.modules {
            let files: Vec<RepoPath> = modules.iter().filter(is_needed).cloned().collect();
            if files.is_empty() {
                continue;
            }
            let start_mode = self.warm(folder, run.start_mode)?;
            let is_survey = run.watch == Watch::Reach && start_mode != StartMode::Fresh;
            let job = Job {
                only: only.map(|tests| {
                    tests
                        .iter()
                        .map(|test| (test.file.to_string(), test.name()))
                        .collect()
                }),
                may_stop: run.may_stop,
                compiled: setup
                    .compiled
                    .get()
                    .filter(|_| start_mode != StartMode::Fresh),
                watch_checks: run.watch == Watch::Checks,
                watched: if is_survey {
                    setup.changed_lines.clone()
                } else {
                    BTreeMap::new()
                },
                ..self.job(&setup, folder, &files)
            };
            let bounds = allowance
                .get_or_insert_with(|| SharedBound::new(run.bounds))
                .left();
            let (events, ending) = self.perform(&job, (folder.clone(), start_mode), bounds, log)?;
            if let Some(names) = events::libraries(&events)
                .filter(|names| names.len() >= FEWEST_LIBRARIES && setup.modules.len() == 1)
            {
                let _ = setup.libraries.set(names);
            }
            let mut part = events::observation(&events, ending, &log.last_words());
            if let Some(RunFailure::Broken(message)) = &mut part.failure
                && message.starts_with("pytest stopped")
            {
                *message += &format!(": {}", log.first_error());
            }
            seen.extend(Observation {
                was_preloaded: start_mode == StartMode::Preloaded,
                ..part
            });
            let has_stopped = run.may_stop
                && seen
                    .tests
                    .iter()
                    .any(|test| test.status == Status::Assertion);
            if has_stopped || matches!(seen.failure, Some(RunFailure::Timeout | RunFailure::Memory))
            {
                break;
            }
        }
        Ok(seen)
    }

    fn compiled(&mut self, path: &RepoPath, log: &mut Log) -> Result<Option<String>> {
        let setup = self.setup.clone();
        let job = Job {
            action: "compile",
            ..self.job(&setup, &RepoPath::default(), std::slice::from_ref(path))
        };
        let at_hand = self
            .parents
            .iter()
            .find(|(_, parent)| parent.is_some())
            .map(|(key, _)| key.clone());
        let bounds = Bounds {
            time: Duration::from_secs(120),
            memory: None,
        };
        Ok(events::digest(
            &self
                .perform(
                    &job,
                    at_hand.unwrap_or((RepoPath::default(), StartMode::Fresh)),
                    bounds,
                    log,
                )?
                .0,
        ))
    }
}
