//! Runs one test program once, and collects what it printed about each test.

use std::process::Command;

use bstr::ByteSlice;

use super::commands::{Cargo, CargoVerb};
use super::environment::EnvironmentRecorder;
use super::kept_doctests::{self, KeptDoctests};
use super::libtest::{LibtestOutcome, LibtestReader, LibtestResult};
use super::output::push_line;
use super::program::{TestHarness, TestProgram, binary_command};
use crate::error::Result;
use crate::process::{self, Bounds, Ending, Flow, Log, Running};
use crate::test_id::TestId;

/// Whether a panic prints a backtrace, which is slow.
#[derive(Clone, Copy)]
pub enum Backtraces {
    Off,
    On,
}

/// What one process showed.
pub struct ProgramRun {
    pub tests: Vec<LibtestResult>,
    pub ending: Ending,
    /// Whether it got through all its tests, and its exit status agrees with what it printed.
    pub is_complete: bool,
    pub output: String,
}

/// Runs these tests of a program.
pub fn launch(
    cargo: &Cargo,
    program: &TestProgram,
    tests: &[&TestId],
    backtraces: Backtraces,
    bounds: Bounds,
    log: &mut Log,
) -> Result<ProgramRun> {
    let command = test_command(cargo, program, tests);
    run_command(command, program, tests, backtraces, bounds, log)
}

/// Runs the examples of a file, from the programs that an earlier run has `kept` if that can be.
pub fn launch_doctests(
    cargo: &Cargo,
    program: &TestProgram,
    kept: &mut Option<KeptDoctests>,
    bounds: Bounds,
    log: &mut Log,
) -> Result<ProgramRun> {
    let package = &program.package;
    if let Some(kept) = kept
        && let Some(run) = kept.run_again(&cargo.dirs, package, bounds, log)?
    {
        return Ok(run);
    }
    let (mut command, config) = (test_command(cargo, program, &[]), cargo.config(package));
    let mut recorder = None;
    if kept.is_none()
        && cargo.setup.may_switch
        && config.runner.is_empty()
        && !process::is_confining()
    {
        let made =
            EnvironmentRecorder::new_in(&kept_doctests::folder(&cargo.dirs), &config.target)?;
        recorder.insert(made).attach_to_doctests(&mut command);
    }
    // A doctest is never run a second time, so its first run must show a backtrace.
    let run = run_command(command, program, &[], Backtraces::On, bounds, log)?;
    if let Some(recorder) = recorder.filter(|_recorder| run.is_complete) {
        *kept = KeptDoctests::after_run(package, recorder, &run.tests, &run.output);
    }
    Ok(run)
}

fn run_command(
    mut command: Command,
    program: &TestProgram,
    tests: &[&TestId],
    backtraces: Backtraces,
    bounds: Bounds,
    log: &mut Log,
) -> Result<ProgramRun> {
    let backtrace_level = match backtraces {
        Backtraces::Off => "0",
        Backtraces::On => "1",
    };
    command
        .env("RUST_BACKTRACE", backtrace_level)
        .env("RUST_LIB_BACKTRACE", "0");

    let mut reader = if program.is_rustdoc() {
        LibtestReader::default()
    } else {
        LibtestReader::expecting(tests.iter().map(|test| test.name().to_owned()))
    };
    let mut output = String::new();
    log.command(&command);
    let ending = Running::start(command)?.watch(bounds, &mut |line| {
        log.line(line);
        let line = line.to_str_lossy();
        reader.read_line(&line);
        push_line(&mut output, &line);
        Flow::Continue
    })?;

    if let TestHarness::Custom { test, .. } = &program.harness {
        return Ok(judge_by_exit_status(test, ending, output));
    }
    let status_agrees = reader.has_failure() != ending.is_success();
    Ok(ProgramRun {
        is_complete: reader.has_ended() && status_agrees,
        tests: reader.into_results(),
        ending,
        output,
    })
}

fn test_command(cargo: &Cargo, program: &TestProgram, wanted: &[&TestId]) -> Command {
    let package = &program.package;
    match &program.harness {
        TestHarness::Libtest { binary, tests } => {
            let mut command = binary_command(&cargo.dirs, package, binary);
            command.args(["--test-threads=1", "--color=never", "--exact"]);
            if wanted.len() < tests.len() {
                command.args(wanted.iter().map(|test| test.name()));
            }
            command
        }
        TestHarness::Custom { binary, .. } => binary_command(&cargo.dirs, package, binary),
        TestHarness::Rustdoc { file, documents } => {
            // rustdoc splits its arguments at spaces, and matches any part of a name.
            let mut names = vec![file.parts_below(&package.folder).join("/")];
            names.extend(documents.iter().map(|path| path.name().into_owned()));
            let mut command = cargo.command(CargoVerb::Test, package);
            command
                .args(["--doc", "--", "--test-threads=1", "--color=never"])
                .args(names.iter().filter_map(|name| name.rsplit(' ').next()));
            command
        }
    }
}

/// A binary with a harness of its own may print anything, so only its exit status counts.
fn judge_by_exit_status(test: &TestId, ending: Ending, output: String) -> ProgramRun {
    let outcome = match ending {
        Ending::Exited(0) => LibtestOutcome::Passed,
        // A higher status stands for a signal.
        Ending::Exited(1..128) => LibtestOutcome::Failed(Some(output.clone())),
        _ => LibtestOutcome::Unfinished,
    };
    ProgramRun {
        is_complete: outcome != LibtestOutcome::Unfinished,
        tests: vec![LibtestResult {
            name: test.name().to_owned(),
            outcome,
        }],
        ending,
        output,
    }
}
