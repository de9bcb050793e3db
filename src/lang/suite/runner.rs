//! Runs a `[[suite]]`, whose tests are any command that writes JUnit XML.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use regex::Regex;

use super::first_names::FirstIds;
use super::owner::SuiteModule;
use super::results::ReportContext;
use super::{SuiteLanguage, command, junit, version};
use crate::error::{At, Error, ErrorKind, Result};
use crate::lang::bundles::script_or_bundle;
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::Project;
use crate::runner::{
    BuildRequest, BuildResult, BuildStep, Capabilities, OpenedFile, Runner, Session, TestRequest,
    WorkerDirs, overrun,
};
use crate::settings::{Settings, Suite};

#[derive(Clone)]
pub struct SuiteRunner {
    /// These are all the suite's test modules.
    modules: Arc<Vec<SuiteModule>>,
    first_ids: Arc<FirstIds>,
    suite: Suite,
    versions: BTreeMap<String, String>,
    assertion: Option<Regex>,
    build_timeout: Duration,
}

impl SuiteRunner {
    pub fn new(project: &Project, language: &SuiteLanguage, settings: &Settings) -> Result<Self> {
        let suite = &language.suite;
        let mut modules = Vec::new();
        for (path, _) in project.tree.iter() {
            if language.files.tests.matches(path) {
                let text = project.text(path)?;
                modules.push(SuiteModule::read(
                    path.clone(),
                    &String::from_utf8_lossy(&text),
                ));
            }
        }
        let assertion = match &suite.assertion {
            // The settings have checked the pattern.
            Some(pattern) => Some(Regex::new(pattern).map_err(Error::internal)?),
            None => None,
        };
        Ok(Self {
            modules: Arc::new(modules),
            first_ids: Arc::default(),
            suite: suite.clone(),
            versions: version::versions(suite)?,
            assertion,
            build_timeout: settings.build_timeout,
        })
    }

    fn report_context<'a>(&'a self, wanted: &'a [&'a RepoPath]) -> ReportContext<'a> {
        let may_run =
            |module: &&SuiteModule| command::may_run(&self.suite.run, wanted, &module.path);
        ReportContext {
            wanted,
            modules: self.modules.iter().filter(may_run).collect(),
            assertion: self.assertion.as_ref(),
        }
    }
}

impl Runner for SuiteRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            build_step: if self.suite.build.is_empty() {
                BuildStep::None
            } else {
                BuildStep::Slow
            },
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        self.versions.clone()
    }

    fn describe(&self) -> String {
        self.suite.run.join(" ")
    }

    fn plain_commands(
        &self,
        dirs: &WorkerDirs,
        modules: &BTreeSet<RepoPath>,
    ) -> Result<Vec<Command>> {
        let modules: Vec<&RepoPath> = modules.iter().collect();
        let report = dirs.temp.join("junit.xml");
        let steps = [&self.suite.build, &self.suite.run].into_iter();
        Ok(steps
            .filter(|words| !words.is_empty())
            .map(|words| command::at_top(dirs, command::expand(words, &modules, &report)))
            .collect())
    }

    fn opened_file(&self, path: &Path) -> OpenedFile {
        script_or_bundle(path)
    }

    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(SuiteSession {
            runner: self.clone(),
            dirs,
        }))
    }
}

struct SuiteSession {
    runner: SuiteRunner,
    dirs: WorkerDirs,
}

impl SuiteSession {
    /// Runs a program and its arguments at the top of the checkout.
    fn execute(&self, words: Vec<OsString>, bounds: Bounds, log: &mut Log) -> Result<Ending> {
        match process::run(command::at_top(&self.dirs, words), bounds, log, &mut |_| {}) {
            Err(error) if error.kind == ErrorKind::Io => Err(Error::new(
                ErrorKind::NoRunner,
                format!("suite `{}`: {error}", self.runner.suite.name),
                "install that program, or correct the command",
            )),
            result => result,
        }
    }
}

impl Session for SuiteSession {
    fn build(&mut self, build: &BuildRequest, log: &mut Log) -> Result<BuildResult> {
        let modules: Vec<&RepoPath> = build.modules.iter().collect();
        let words = command::expand(&self.runner.suite.build, &modules, Path::new(""));
        let bounds = Bounds::of_time(self.runner.build_timeout);
        let ending = self.execute(words, bounds, log)?;
        if ending.is_success() {
            return Ok(Ok(()));
        }
        let failure = overrun(ending).unwrap_or_else(|| {
            RunFailure::Broken(format!("the build command failed: {}", log.first_error()))
        });
        Ok(Err(failure.into()))
    }

    fn test(&mut self, run: &TestRequest, log: &mut Log) -> Result<Observation> {
        let modules = Vec::from_iter(run.modules.iter().filter(|module| run.needs_module(module)));
        // Each run has a new path for its report, so that an old report cannot pass for its own.
        let folder = tempfile::tempdir_in(&self.dirs.temp).at("write", &self.dirs.temp)?;
        let report = folder.path().join("junit.xml");
        let words = command::expand(&self.runner.suite.run, &modules, &report);
        let ending = self.execute(words, run.bounds, log)?;
        if let Some(failure) = overrun(ending) {
            return Ok(Observation::failed(failure));
        }

        let Some(cases) = junit::read_all(folder.path()) else {
            log.note("the command wrote no JUnit report that could be read");
            return Ok(Observation::default());
        };
        let mut seen = self.runner.report_context(&modules).observation(&cases);
        self.runner.first_ids.restore(&mut seen.tests);
        seen.exit_status = ending.status();
        // A command can be told which modules to run, but not which tests.
        if let TestFilter::Only(wanted) = run.filter {
            seen.tests.retain(|test| wanted.contains(&test.id));
        }
        Ok(seen)
    }
}
