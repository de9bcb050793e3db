//! Keeps the programs that rustdoc makes of the examples, so that one build compiles them only once.
//!
//! They serve only to show that the examples still pass. If one ends otherwise than it did, rustdoc
//! runs them all again, and says what happened.

use std::path::{Path, PathBuf};

use super::environment::EnvironmentRecorder;
use super::libtest::{LibtestOutcome, LibtestResult};
use super::messages::TestBinary;
use super::program::binary_command;
use crate::error::Result;
use crate::lang::rust::layout::CargoPackage;
use crate::process::{self, Bounds, Ending, Log};
use crate::runner::{SharedBound, WorkerDirs};

/// rustdoc gives this name to the program of every example.
const NAME_OF_A_PROGRAM: &str = "rust_out";

/// Returns the folder for a worker's kept programs. Unlike its `TMPDIR`, that lasts from run to run.
pub fn folder(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("doctests")
}

pub struct KeptDoctests {
    /// The programs lie in its folder.
    _recorder: EnvironmentRecorder,
    /// Each comes with its ending when its example passes, which may be a panic.
    programs: Vec<(TestBinary, Ending)>,
    results: Vec<LibtestResult>,
}

impl KeptDoctests {
    /// Takes the programs of a run of rustdoc that had these results and printed this. Returns `None`
    /// unless all passed, and each that ran had a program of its own.
    pub fn after_run(
        package: &CargoPackage,
        recorder: EnvironmentRecorder,
        results: &[LibtestResult],
        output: &str,
    ) -> Option<Self> {
        let count = |is_counted: fn(&LibtestOutcome) -> bool| {
            results
                .iter()
                .filter(|one| is_counted(&one.outcome))
                .count()
        };
        let passed = count(|outcome| *outcome == LibtestOutcome::Passed);
        let ignored = count(|outcome| matches!(outcome, LibtestOutcome::Ignored(_)));
        let is_only_compiled = |line: &&str| line.contains(") - compile") && line.ends_with("ok");
        let only_compiled = output.lines().filter(is_only_compiled).count();
        let kept = recorder.kept_programs();
        if passed + ignored < results.len() || kept.len() + only_compiled != passed {
            return None;
        }

        let environment = recorder.variables_of(Path::new(NAME_OF_A_PROGRAM));
        let programs = kept.into_iter().map(|(path, status)| {
            let binary = TestBinary {
                root: package.folder.clone(),
                environment: environment.clone(),
                runner: Vec::new(),
                path,
            };
            (binary, Ending::Exited(status))
        });
        Some(Self {
            programs: programs.collect(),
            results: results.to_vec(),
            _recorder: recorder,
        })
    }

    /// Returns the results of the first run, if each program ends as it did then.
    pub fn run_again(
        &self,
        dirs: &WorkerDirs,
        package: &CargoPackage,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Option<Vec<LibtestResult>>> {
        let bound = SharedBound::new(bounds);
        for (binary, ending) in &self.programs {
            let command = binary_command(dirs, package, binary);
            if process::run(command, bound.left(), log, &mut |_| {})? != *ending {
                return Ok(None);
            }
        }
        Ok(Some(self.results.clone()))
    }
}
