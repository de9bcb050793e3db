//! Reads what witness must keep of the project's cargo configuration, where it sets its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cargo_config2::{Config, PathAndArgs, ResolveOptions};

/// The configuration that cargo sees in one folder, from its files and from the environment.
#[derive(Clone, Debug, Default)]
pub struct CargoConfig {
    /// This is the triple that tests are built for.
    pub target: String,
    /// This command starts each test binary. It is empty if the binary is started itself.
    pub runner: Vec<OsString>,
    pub rustc_wrapper: Option<PathBuf>,
    pub names_target_folder: bool,
    /// Dependencies are built here, if not in the workspace's `target`.
    pub builds_folder: Option<PathBuf>,
}

impl CargoConfig {
    /// What cannot be read is left for cargo to complain of.
    pub fn in_folder(folder: &Path, host: &str) -> Self {
        Self::read(folder, host).unwrap_or_else(|_| Self {
            target: host.to_owned(),
            ..Self::default()
        })
    }

    fn read(folder: &Path, host: &str) -> Result<Self, cargo_config2::Error> {
        // Without a compiler of its own, the library would start the wrapper to ask it about `cfg`.
        let compiler = PathAndArgs::new("rustc");
        let options = ResolveOptions::default().host_triple(host).rustc(compiler);
        let config = Config::load_with_options(folder, options)?;
        let targets = config.build_target_for_config(None::<&str>)?;
        let target = targets.first().map_or(host, |target| target.triple());

        let mut runner = Vec::new();
        if let Some(command) = config.runner(target)? {
            runner.push(command.path.into_os_string());
            runner.extend(command.args);
        }
        Ok(Self {
            target: target.to_owned(),
            runner,
            rustc_wrapper: config.build.rustc_wrapper,
            names_target_folder: config.build.target_dir.is_some(),
            builds_folder: config.build.build_dir.or(config.build.target_dir),
        })
    }
}
