//! Makes the cargo commands of one worker, so that they all share one set of builds.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::setup::CargoSetup;
use crate::error::{At, Result};
use crate::lang::rust::layout::CargoPackage;
use crate::runner::WorkerDirs;

/// This wrapper of rustc keeps a lint from failing the build of a mutant. Unlike `RUSTFLAGS`, a
/// wrapper keeps the project's flags and leaves dependencies alone.
const CAP_LINTS: &str = "#!/bin/sh\nexec \"$@\" --cap-lints=allow\n";

/// These variables of the user's would change how cargo builds, or what libtest prints.
const UNWANTED_VARIABLES: &[&str] = &[
    "CARGO_INCREMENTAL",
    "RUST_TEST_NOCAPTURE",
    "RUST_TEST_SHUFFLE",
    "RUST_TEST_SHUFFLE_SEED",
    "CARGO_MAKEFLAGS",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CargoVerb {
    Build,
    Check,
    Rustc,
    Test,
}

impl CargoVerb {
    fn as_str(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Check => "check",
            Self::Rustc => "rustc",
            Self::Test => "test",
        }
    }
}

/// Cargo, as it is run in one worker's checkout.
pub struct Cargo {
    pub setup: Arc<CargoSetup>,
    pub dirs: WorkerDirs,
    wrapper: PathBuf,
}

impl Cargo {
    pub fn new(setup: Arc<CargoSetup>, dirs: WorkerDirs) -> Result<Self> {
        let wrapper = dirs.scratch.join("cap-lints");
        if !is_wrapper_intact(&wrapper) {
            fs::write(&wrapper, CAP_LINTS).at("write", &wrapper)?;
            fs::set_permissions(&wrapper, Permissions::from_mode(0o755)).at("write", &wrapper)?;
        }
        Ok(Self {
            setup,
            dirs,
            wrapper,
        })
    }

    /// Returns `cargo <verb>` for this package, with its features.
    pub fn command(&self, verb: CargoVerb, package: &CargoPackage) -> Command {
        let builds = target_folder(&self.dirs);
        let debug_level = self.setup.toolchain.least_debug_level();
        let mut command = self.dirs.command("cargo", &package.folder);
        command
            .args([verb.as_str(), "--color=never"])
            .env("CARGO_TARGET_DIR", &builds)
            .env("CARGO_BUILD_BUILD_DIR", &builds)
            .env("RUSTC_WORKSPACE_WRAPPER", &self.wrapper)
            .env("CARGO_PROFILE_DEV_DEBUG", debug_level)
            .env("CARGO_PROFILE_TEST_DEBUG", debug_level)
            .env("CARGO_BUILD_INCREMENTAL", "true")
            .env("RUST_BACKTRACE", "0");
        for name in UNWANTED_VARIABLES {
            command.env_remove(name);
        }

        let features = if verb == CargoVerb::Test {
            self.setup.features.to_test(package)
        } else {
            self.setup.features.to_build(package)
        };
        for name in features {
            command.arg(format!("--features={name}"));
        }
        command
    }
}

/// Returns the folder that holds this worker's builds.
pub fn target_folder(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("target")
}

fn is_wrapper_intact(path: &Path) -> bool {
    let is_executable = fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
    is_executable && fs::read(path).is_ok_and(|text| text == CAP_LINTS.as_bytes())
}
