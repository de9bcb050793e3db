//! The builds that witness asks of cargo.

use std::collections::BTreeSet;
use std::ffi::OsString;

use bstr::ByteSlice;

use super::commands::{Cargo, CargoVerb};
use super::environment::EnvironmentRecorder;
use super::messages::{CargoResult, run_build};
use super::mir;
use super::programs_for_tests::ProgramsForTests;
use crate::error::Result;
use crate::lang::rust::layout::{CargoPackage, CargoTarget, TargetId, TargetKind};
use crate::process::Log;

/// Builds these targets of a package as tests, and learns how cargo would run them.
pub fn test_binaries(
    cargo: &Cargo,
    package: &CargoPackage,
    targets: &BTreeSet<TargetId>,
    cores: usize,
    log: &mut Log,
) -> Result<CargoResult> {
    let config = cargo.config(package);
    let recorder = EnvironmentRecorder::new_in(&cargo.dirs.temp, &config.target)?;
    let mut command = cargo.command(CargoVerb::Test, package);
    for &target in targets {
        command.args(selection(&package.targets[target]));
    }
    recorder.attach_to(&mut command);
    command
        .arg("--message-format=json")
        .args(["--jobs", &cores.to_string()])
        .args(["--", "--list"]);

    let mut result = run_build(cargo, command, package, log)?;
    if let Ok(output) = &mut result {
        for binary in &mut output.binaries {
            binary.environment = recorder.variables_of(&binary.path);
            binary.runner = config.runner.clone();
        }
    }
    Ok(result)
}

/// Compiles one target, and none of its tests.
pub fn without_tests(
    cargo: &Cargo,
    verb: CargoVerb,
    package: &CargoPackage,
    target: &CargoTarget,
    log: &mut Log,
) -> Result<CargoResult> {
    let mut command = cargo.command(verb, package);
    command.args(selection(target)).arg("--message-format=json");
    run_build(cargo, command, package, log)
}

pub fn programs_for_tests(
    cargo: &Cargo,
    programs: &ProgramsForTests,
    log: &mut Log,
) -> Result<CargoResult> {
    let mut command = cargo.command(CargoVerb::Build, &programs.package);
    command.args([programs.selection(), "--message-format=json"]);
    run_build(cargo, command, &programs.package, log)
}

/// Returns a digest of the target's MIR, with positions and the names of locals masked.
pub fn mir_digest(
    cargo: &Cargo,
    package: &CargoPackage,
    target: &CargoTarget,
    log: &mut Log,
) -> Result<Option<String>> {
    // A mere check would leave dependencies without the MIR of their generic functions.
    let mut command = cargo.command(CargoVerb::Rustc, package);

    // Each target and set of features has a file of its own. So if cargo finds nothing to do, the
    // file is still the one for these sources.
    let arguments: Vec<_> = command.get_args().collect();
    let identity = crate::digest([format!("{:?} {arguments:?}", target.root)]) as u64;
    let file = cargo.dirs.scratch.join(format!("{identity:x}.mir"));

    let mut emit = OsString::from("--emit=mir=");
    emit.push(&file);
    command
        .args(selection(target))
        .args(["--message-format=json", "--"])
        .arg(emit);
    if run_build(cargo, command, package, log)?.is_err() {
        return Ok(None);
    }
    let Ok(text) = std::fs::read(file) else {
        return Ok(None);
    };
    let digest = crate::digest([mir::masked(&text.to_str_lossy())]);
    Ok(Some(format!("{digest:x}")))
}

/// Returns the arguments that make cargo build this target.
pub fn selection(target: &CargoTarget) -> Vec<&str> {
    match target.kind {
        TargetKind::Lib => vec!["--lib"],
        TargetKind::Bin => vec!["--bin", &target.name],
        TargetKind::Test => vec!["--test", &target.name],
    }
}
