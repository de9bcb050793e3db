//! Keeps the programs that rustdoc makes of the examples, so that one build compiles them only once.
//!
//! They serve only to show that the examples still pass, or that one passes a bound. If one ends in
//! any other way than it did, rustdoc runs them all again, and says what happened.

use std::path::{Path, PathBuf};

use super::environment::EnvironmentRecorder;
use super::launch::ProgramRun;
use super::libtest::{LibtestOutcome, LibtestResult};
use super::messages::TestBinary;
use super::program::binary_command;
use crate::error::Result;
use crate::lang::rust::layout::CargoPackage;
use crate::process::{self, Bounds, Ending, Log};
use crate::runner::{SharedBound, WorkerDirs, overrun};

/// rustdoc gives this name to the program of every example.
const NAME_OF_A_PROGRAM: &str = "rust_out";

/// Returns the folder for a worker's kept programs. Unlike its `TMPDIR`, that lasts from run to run.
pub fn folder(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("doctests")
}

pub struct KeptDoctests {
    /// The programs lie in its folder.
    _recorder: EnvironmentRecorder,
    programs: Vec<KeptProgram>,
    results: Vec<LibtestResult>,
}

struct KeptProgram {
    binary: TestBinary,
    /// It ends so when its example passes, which may be with a panic.
    ending: Ending,
    /// This is the place of its example among the results.
    place: usize,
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
        let is_only_compiled =
            |one: &LibtestResult| output.contains(&format!("{} - compile", one.name));
        let mut places = Vec::new();
        for (place, result) in results.iter().enumerate() {
            match result.outcome {
                LibtestOutcome::Passed if !is_only_compiled(result) => places.push(place),
                LibtestOutcome::Passed | LibtestOutcome::Ignored(_) => {}
                LibtestOutcome::Failed(_) | LibtestOutcome::Unfinished => return None,
            }
        }
        let kept = recorder.kept_programs();
        if kept.len() != places.len() {
            return None;
        }

        let environment = recorder.variables_of(Path::new(NAME_OF_A_PROGRAM));
        let programs = kept
            .into_iter()
            .zip(places)
            .map(|((path, status), place)| KeptProgram {
                binary: TestBinary {
                    root: package.folder.clone(),
                    environment: environment.clone(),
                    runner: Vec::new(),
                    path,
                },
                ending: Ending::Exited(status),
                place,
            });
        Some(Self {
            programs: programs.collect(),
            results: results.to_vec(),
            _recorder: recorder,
        })
    }

    /// Returns `None` if only rustdoc can say what happened.
    pub fn run_again(
        &self,
        dirs: &WorkerDirs,
        package: &CargoPackage,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Option<ProgramRun>> {
        let bound = SharedBound::new(bounds);
        let mut run = ProgramRun {
            tests: self.results.clone(),
            ending: Ending::Exited(0),
            is_complete: true,
            output: String::new(),
        };
        for program in &self.programs {
            let command = binary_command(dirs, package, &program.binary);
            let ending = process::run(command, bound.left(), log, &mut |_| {})?;
            if overrun(ending).is_some() {
                run.tests.truncate(program.place + 1);
                run.tests[program.place].outcome = LibtestOutcome::Unfinished;
                return Ok(Some(ProgramRun {
                    ending,
                    is_complete: false,
                    ..run
                }));
            }
            if ending != program.ending {
                return Ok(None);
            }
        }
        Ok(Some(run))
    }
}
