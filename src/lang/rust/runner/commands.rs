//! Makes the cargo commands of one worker, so that they all share one set of builds.
//!
//! Settings are given as arguments where cargo allows, since a variable would also reach a cargo
//! that a test starts.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::config::CargoConfig;
use super::setup::CargoSetup;
use super::toolchain::Toolchain;
use super::users_builds::{has_users_builds, take_users_builds};
use crate::error::{At, Result};
use crate::lang::rust::layout::CargoPackage;
use crate::runner::{ErrorsWanted, WorkerDirs};

/// This wrapper of rustc keeps a lint from failing the build of a mutant, and then calls the
/// project's own wrapper. Unlike `RUSTFLAGS`, a wrapper keeps the project's flags. sccache is told
/// to go on without its server, which ends with the build that started it.
const CAP_LINTS: &str = r#"
case " $* " in
*" --cap-lints"*) ;;
*) set -- "$@" --cap-lints=allow ;;
esac
export SCCACHE_IGNORE_SERVER_IO_ERROR=1
exec ${WITNESS_RUSTC_WRAPPER:+"$WITNESS_RUSTC_WRAPPER"} "$@"
"#;

/// These variables of the user's would outrank an argument, or change the order of the tests.
const UNWANTED_VARIABLES: &[&str] = &[
    "CARGO_INCREMENTAL",
    "CARGO_MAKEFLAGS",
    "RUSTC_WRAPPER",
    "RUST_TEST_SHUFFLE",
    "RUST_TEST_SHUFFLE_SEED",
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
    /// This holds for the builds from now on.
    pub errors_wanted: ErrorsWanted,
    wrapper: PathBuf,
}

impl Cargo {
    pub fn new(setup: Arc<CargoSetup>, dirs: WorkerDirs) -> Result<Self> {
        let wrapper = dirs.scratch.join("cap-lints");
        let script = wrapper_script();
        if !is_intact(&wrapper, &script) {
            fs::write(&wrapper, script).at("write", &wrapper)?;
            fs::set_permissions(&wrapper, Permissions::from_mode(0o755)).at("write", &wrapper)?;
        }
        Ok(Self {
            setup,
            dirs,
            errors_wanted: ErrorsWanted::All,
            wrapper,
        })
    }

    pub fn config(&self, package: &CargoPackage) -> CargoConfig {
        let folder = self.dirs.root.join(package.folder.as_path());
        CargoConfig::in_folder(&folder, self.setup.toolchains.host())
    }

    pub fn toolchain(&self, package: &CargoPackage) -> &Toolchain {
        self.setup
            .toolchains
            .in_folder(&self.setup.project, &package.folder)
    }

    /// Returns `cargo <verb>` for this package, with its features.
    pub fn command(&self, verb: CargoVerb, package: &CargoPackage) -> Command {
        let builds = target_folder(&self.dirs);
        let quoted = |path: &Path| toml::Value::from(&*path.to_string_lossy());
        let toolchain = self.toolchain(package);
        let debug_level = toolchain.least_debug_level();
        let mut command = self.dirs.command("cargo", &package.folder);
        command.args([verb.as_str(), "--color=never", "--target-dir"]);
        command.arg(&builds);
        for setting in [
            format!("build.build-dir={}", quoted(&builds)),
            format!("build.rustc-wrapper={}", quoted(&self.wrapper)),
            "build.incremental=true".to_owned(),
            "term.quiet=false".to_owned(),
        ] {
            command.arg(format!("--config={setting}"));
        }
        for (profile, packages) in
            itertools::iproduct!(["dev", "test"], self.packages_to_set(&builds))
        {
            command.arg(format!(
                "--config=profile.{profile}{packages}.debug={debug_level}"
            ));
        }

        let config = self.config(package);
        command
            .env(
                "WITNESS_RUSTC_WRAPPER",
                config.rustc_wrapper.unwrap_or_default(),
            )
            .env("RUST_BACKTRACE", "0")
            // Unlike removing it, this outranks `[env]`.
            .env("RUST_TEST_NOCAPTURE", "0");
        if config.names_target_folder {
            // A cargo that a test starts must not build a mutant in the user's folder.
            command.env("CARGO_TARGET_DIR", &builds);
        }
        if let Some(name) = &toolchain.chosen_by_user {
            command.env("RUSTUP_TOOLCHAIN", name);
        }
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

    /// Returns the parts of a profile that get our level of debug information. Cargo takes a
    /// dependency that the user has built only under the user's own settings.
    fn packages_to_set(&self, builds: &Path) -> Vec<String> {
        if !has_users_builds(builds) {
            return vec![String::new()];
        }
        let names = self.setup.package_names.iter();
        names
            .map(|name| format!(".package.{}", toml::Value::from(&**name)))
            .collect()
    }

    /// Does nothing once this worker has builds of its own.
    pub fn take_users_builds(&self, package: &CargoPackage) -> Result<()> {
        let builds = target_folder(&self.dirs);
        let Some(user_tree) = self
            .setup
            .project
            .repo
            .workdir()
            .filter(|_tree| !builds.exists())
        else {
            return Ok(());
        };
        let folder = user_tree.join(package.folder.as_path());
        let config = CargoConfig::in_folder(&folder, self.setup.toolchains.host());
        take_users_builds(&folder, &config, &builds)
    }
}

/// Returns the folder that holds this worker's builds.
pub fn target_folder(dirs: &WorkerDirs) -> PathBuf {
    dirs.scratch.join("target")
}

/// Debian's `sh` drops a variable whose name has a hyphen, such as `CARGO_BIN_EXE_my-tool`. Bash
/// keeps it, and with `-p` reads no start-up file.
fn wrapper_script() -> String {
    if Path::new("/bin/bash").exists() {
        format!("#!/bin/bash -p{CAP_LINTS}")
    } else {
        format!("#!/bin/sh{CAP_LINTS}")
    }
}

fn is_intact(path: &Path, script: &str) -> bool {
    let is_executable = fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
    is_executable && fs::read(path).is_ok_and(|text| text == script.as_bytes())
}
