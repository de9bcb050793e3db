//! The `cargo test` commands that a user would type for some test modules.

use std::collections::BTreeSet;
use std::process::Command;

use super::build::selection;
use super::session::{TestedPackage, tested_packages};
use super::setup::CargoSetup;
use crate::error::Result;
use crate::path::RepoPath;
use crate::runner::WorkerDirs;

pub fn commands(
    setup: &CargoSetup,
    dirs: &WorkerDirs,
    modules: &BTreeSet<RepoPath>,
) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    for TestedPackage { package, targets } in tested_packages(&setup.project, modules)? {
        let mut selections = Vec::new();
        if !targets.is_empty() {
            let arguments = targets
                .iter()
                .flat_map(|&target| selection(&package.targets[target]));
            selections.push(arguments.collect());
        }
        if setup
            .with_doctests
            .iter()
            .any(|file| package.runs_doctests_of(file))
        {
            selections.push(vec!["--doc"]);
        }
        for arguments in selections {
            let features = setup.features.to_test(&package).into_iter();
            let mut command = dirs.command("cargo", &package.folder);
            // Cargo would take these builds for those of the checkout, if they shared a folder.
            command
                .env("CARGO_TARGET_DIR", dirs.scratch.join("plain-target"))
                .args(["test", "--color=never"])
                .args(arguments)
                .args(features.map(|name| format!("--features={name}")));
            commands.push(command);
        }
    }
    Ok(commands)
}
