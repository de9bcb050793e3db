//! Gets one checkout ready, and runs test modules in it.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use super::events::ScriptRun;
use super::exports::EditedProject;
use super::warm::WarmRunners;
use super::{NodeRunner, command, packages};
use crate::error::{At, Result};
use crate::lang::javascript::JavaScript;
use crate::lang::javascript::package::{MANIFEST, TestCommand, TestTool};
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::Layout;
use crate::runner::{
    BuildRequest, BuildResult, Session, SharedBound, StartMode, TestRequest, WorkerDirs, overrun,
};

pub struct NodeSession {
    runner: NodeRunner,
    dirs: WorkerDirs,
    warm: WarmRunners,
}

impl NodeSession {
    pub fn new(runner: NodeRunner, dirs: WorkerDirs) -> Result<Self> {
        command::install_scripts(&dirs)?;
        Ok(Self {
            runner,
            dirs,
            warm: WarmRunners::default(),
        })
    }

    fn missing_export(&self, edited: &[&RepoPath]) -> Result<Option<String>> {
        let project = &*self.runner.project;
        let mut versions = BTreeMap::new();
        for &path in edited.iter().filter(|path| JavaScript.is_source(path)) {
            let text = fs::read(self.dirs.root.join(path.as_path())).unwrap_or_default();
            versions.insert(path, Arc::new(project.source(path)?.version(text)));
        }
        EditedProject {
            project,
            edited: versions,
        }
        .missing_export()
    }

    fn run_build_script(&self, package: &RepoPath, log: &mut Log) -> Result<BuildResult> {
        let mut command = command::in_package("npm", &self.dirs, package)?;
        command.args(["run", "--no-update-notifier", "build"]);
        let ending = process::run(
            command,
            Bounds::of_time(self.runner.build_timeout),
            log,
            &mut |_| {},
        )?;
        if ending.is_success() {
            return Ok(Ok(()));
        }
        let why = format!("the `build` script failed: {}", log.first_error());
        Ok(Err(overrun(ending)
            .unwrap_or(RunFailure::Broken(why))
            .into()))
    }

    fn run_warm(
        &mut self,
        test: &TestCommand,
        modules: &[RepoPath],
        skips_tests: bool,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Option<Ending>> {
        command::empty_events(&self.dirs)?;
        command::write_job(&self.runner, test, &self.dirs, modules, skips_tests)?;
        self.warm
            .do_job(&self.runner, test, &self.dirs, bounds, log)
    }

    fn launch(
        &mut self,
        test: &TestCommand,
        modules: &[RepoPath],
        request: &TestRequest,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Observation> {
        let only = match request.filter {
            TestFilter::Only(tests) if request.forbids_other_tests => tests.as_slice(),
            _ => &[],
        };
        let mut ending = None;
        if request.start_mode != StartMode::Fresh && only.is_empty() {
            ending = self.run_warm(test, modules, false, bounds, log)?;
        }
        let ending = match ending {
            Some(ending) => ending,
            None => {
                command::empty_events(&self.dirs)?;
                let command = command::reporting(&self.runner, test, &self.dirs, modules, only)?;
                process::run(command, bounds, log, &mut |_| {})?
            }
        };
        let events = command::events_file(&self.dirs);
        let run = ScriptRun {
            project: &self.runner.project,
            root: &self.dirs.root,
            modules,
            ending,
            first_error: log.first_error(),
        };
        run.observation(&fs::read(&events).at("read", &events)?)
    }
}

impl Session for NodeSession {
    fn build(&mut self, request: &BuildRequest, log: &mut Log) -> Result<BuildResult> {
        self.warm.edited = request.edited.iter().copied().cloned().collect();
        if let Some(why) = self.missing_export(&request.edited)? {
            log.note(&why);
            return Ok(Err(RunFailure::Broken(why).into()));
        }
        let files = self.runner.project.tree.iter().map(|(path, _)| path);
        let packages = files
            .filter(|path| path.name() == MANIFEST)
            .map(RepoPath::parent);
        for folder in packages.chain([RepoPath::default()]) {
            packages::lend(self.runner.users_tree(), &self.dirs.root, &folder)?;
        }
        if self.runner.builds_packages {
            for package in &self.runner.buildable {
                if let Err(failure) = self.run_build_script(package, log)? {
                    return Ok(Err(failure));
                }
            }
        }
        Ok(Ok(()))
    }

    fn warm_up(&mut self, bounds: Bounds) -> Result<()> {
        for (test, modules) in &self.runner.modules.clone() {
            // Node loads nothing that a later job could use.
            let modules = if test.tool == TestTool::Node {
                &[]
            } else {
                &modules[..]
            };
            if !self.warm.is_running(test) {
                self.run_warm(test, modules, true, bounds, &mut Log::default())?;
            }
        }
        Ok(())
    }

    /// Whole modules are run where that is allowed. Their start takes most of the time, and a title does not name one test.
    fn test(&mut self, request: &TestRequest, log: &mut Log) -> Result<Observation> {
        let bound = SharedBound::new(request.bounds);
        let mut seen = Observation::default();
        for (test, modules) in &self.runner.modules.clone() {
            let mut needed = modules.clone();
            needed.retain(|module| request.needs_module(module));
            // Node's events do not reliably name the module of a test.
            let at_once = if test.tool == TestTool::Node {
                1
            } else {
                needed.len().max(1)
            };
            for modules in needed.chunks(at_once) {
                let mut part = self.launch(test, modules, request, bound.left(), log)?;
                part.tests.retain(|test| request.asks_for(&test.id));
                seen.extend(part);
                if request.is_answered_by(&seen) {
                    return Ok(seen);
                }
            }
        }
        Ok(seen)
    }
}
