//! What the reporter is asked to do. `witness_reporter/job.py` reads it from a file of JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use super::setup::PythonSetup;
use crate::error::{At, Error, ErrorKind, Result};
use crate::path::RepoPath;
use crate::runner::WorkerDirs;
use crate::settings::PythonRunner;

#[derive(Serialize)]
pub struct ReporterJob<'a> {
    /// This is `pytest`, `unittest` or `compile`.
    pub action: &'static str,
    /// This is the top of the checkout.
    pub root: PathBuf,
    /// The job runs in this folder.
    pub folder: PathBuf,
    /// The reporter writes its events to this file.
    pub events: PathBuf,
    /// These are the test modules to run, or the one file to compile.
    pub files: Vec<String>,
    /// These are the file and the name of each test to run. `None` means all.
    pub only: Option<Vec<(String, &'a str)>>,
    /// Whether the job may end at the first failed assertion.
    pub may_stop: bool,
    /// Whether to report if each test ran a check.
    pub watch_checks: bool,
    /// The job reports which tests run the functions that hold these changes. If there are any, it
    /// also reports the libraries that the test modules loaded.
    pub watched_lines: BTreeMap<String, Vec<(usize, usize)>>,
    /// A warm parent imports these modules before it forks.
    pub libraries: &'a [String],
    /// A fresh process is started with this in place of the usual one.
    #[serde(skip)]
    pub hash_seed: Option<u32>,
    // The rest are fields of `PythonSetup`.
    pub code_cache: Option<&'a PathBuf>,
    pub imported: &'a BTreeSet<String>,
    pub test_code: &'a [String],
    pub changed: &'a BTreeMap<String, String>,
    pub known_cases: BTreeMap<String, Vec<String>>,
}

impl<'a> ReporterJob<'a> {
    /// Returns a job that runs every test of `files` from `folder`, and watches nothing.
    pub fn new(
        setup: &'a PythonSetup,
        dirs: &WorkerDirs,
        folder: &RepoPath,
        files: &[RepoPath],
    ) -> Self {
        Self {
            action: match setup.runner {
                PythonRunner::Pytest => "pytest",
                PythonRunner::Unittest => "unittest",
            },
            root: dirs.root.clone(),
            folder: in_checkout(dirs, folder),
            events: events_file(dirs),
            files: files.iter().map(ToString::to_string).collect(),
            only: None,
            may_stop: false,
            watch_checks: false,
            watched_lines: BTreeMap::new(),
            libraries: &[],
            hash_seed: None,
            code_cache: None,
            imported: &setup.imported,
            test_code: &setup.test_code,
            changed: &setup.changed,
            known_cases: setup.known_cases.lock().clone(),
        }
    }

    /// Puts the job where the reporter looks for it, and clears the last job's events.
    pub fn write(&self, dirs: &WorkerDirs) -> Result<()> {
        let text = serde_json::to_vec(self).map_err(|_| {
            Error::new(
                ErrorKind::Io,
                "the checkout's path is not UTF-8",
                "name another folder in WITNESS_CACHE",
            )
        })?;
        let file = job_file(dirs);
        std::fs::write(&file, text).at("write", &file)?;
        std::fs::write(&self.events, "").at("write", &self.events)
    }

    pub fn read_events(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.events).at("read", &self.events)
    }
}

pub fn job_file(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("job.json")
}

pub fn events_file(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("events.jsonl")
}

/// Returns the full path of a folder of the checkout.
pub fn in_checkout(dirs: &WorkerDirs, folder: &RepoPath) -> PathBuf {
    // Collecting the components drops the slash that joining an empty path leaves.
    dirs.root.join(folder.as_path()).components().collect()
}
