//! Settles each setting: a flag comes first, then `witness.toml`, then the default.

use super::source::SettingsFile;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::file::parse_toml;
use super::globs::Globs;
use super::options::{Grading, Options};
use super::scope::{FileScope, Only};
use super::values::{EngineChoice, FailOn, Format, Size};
use crate::error::{Error, ErrorKind, Result};

const DEFAULT_MAX_HUNKS: usize = 2000;
const DEFAULT_BUILD_TIMEOUT: Duration = Duration::from_secs(1800);
const DEFAULT_LOCK_WAIT: Duration = Duration::from_secs(3600);
const DEFAULT_CACHE_SIZE: u64 = 20 << 30;

/// The settings of one run of witness. [`Options`] says what each means.
#[derive(Clone, Debug)]
pub struct Settings {
    pub grading: Grading,
    pub format: Format,
    pub store: Option<PathBuf>,
    pub cache: PathBuf,
    /// With `None`, the default holds, and `verify` keeps to its own stricter rule.
    pub fail_on: Option<Vec<FailOn>>,
    pub strict: bool,
    pub max_hunks: usize,
    pub jobs: usize,
    pub build_timeout: Duration,
    pub interpreter: Option<PathBuf>,
    pub engine: EngineChoice,
    /// This is how long to wait for the lock. With `None`, no lock is taken.
    pub lock: Option<Duration>,
    pub cache_size: u64,
    pub scope: Arc<FileScope>,
    pub only: Vec<Only>,
    /// These tests must cite a proof. With `None`, all must.
    pub checks: Option<Globs>,
    /// The settings were read from this file.
    pub file: Option<SettingsFile>,
}

impl Settings {
    pub fn load(mut flags: Options, file: Option<SettingsFile>) -> Result<Self> {
        let from_file = match &file {
            Some(file) => read_options(file)?,
            None => Options::default(),
        };
        // The variable ranks below the flag, and above the file.
        flags.store = flags.store.or_else(|| path_variable("WITNESS_STORE"));
        Self::with_defaults(flags.or(from_file), file)
    }

    /// Whether the engine may do less than build and start each mutant afresh.
    pub fn allows_shortcuts(&self) -> bool {
        self.engine == EngineChoice::Auto
    }

    fn with_defaults(options: Options, file: Option<SettingsFile>) -> Result<Self> {
        let cache = cache_folder()?;
        let scope = FileScope::new(&options.exclude, &options.suite)?;
        let checks = match &options.proofs.checks {
            Some(patterns) => Some(Globs::new("checks", patterns)?),
            None => None,
        };
        let lock_wait = options
            .lock_wait
            .map_or(DEFAULT_LOCK_WAIT, Duration::from_secs);
        Ok(Self {
            grading: options.grading(),
            format: options.chosen_format().unwrap_or_default(),
            store: options.store,
            cache,
            fail_on: options.fail_on,
            strict: options.strict,
            max_hunks: options.max_hunks.unwrap_or(DEFAULT_MAX_HUNKS),
            jobs: options.jobs.map_or_else(cores, NonZeroUsize::get),
            build_timeout: options
                .build_timeout
                .map_or(DEFAULT_BUILD_TIMEOUT, Duration::from),
            interpreter: options.interpreter,
            engine: options.engine.unwrap_or_default(),
            lock: options.lock.then_some(lock_wait),
            cache_size: options.cache_size.map_or(DEFAULT_CACHE_SIZE, Size::bytes),
            scope: Arc::new(scope),
            only: Vec::new(),
            checks,
            file,
        })
    }
}

fn read_options(file: &SettingsFile) -> Result<Options> {
    let mut options: Options = parse_toml(&file.text, &file.name, ErrorKind::BadConfig)?;

    for (key, value) in options.paths() {
        if value
            .as_ref()
            .is_some_and(|value| value.to_string_lossy().trim().is_empty())
        {
            return Err(Error::new(
                ErrorKind::BadConfig,
                format!("{}: `{key}` is empty", file.name),
                "give a path, or take the line out",
            ));
        }
    }

    // A path in the file means the same from whatever folder witness is run.
    let folder = &file.folder;
    if let Some(store) = &mut options.store {
        *store = folder.join(&store);
    }
    if let Some(program) = &mut options.interpreter {
        let is_looked_up_on_path = program.components().count() <= 1;
        if !is_looked_up_on_path {
            *program = folder.join(&program);
        }
    }
    Ok(options)
}

fn cache_folder() -> Result<PathBuf> {
    let folder = match path_variable("WITNESS_CACHE") {
        Some(folder) => Some(folder),
        None => dirs::cache_dir().map(|folder| folder.join("witness")),
    };
    match folder.map(std::path::absolute) {
        Some(Ok(folder)) => Ok(folder),
        _ => Err(Error::new(
            ErrorKind::Io,
            "this user has no cache folder",
            "name a folder for checkouts in WITNESS_CACHE",
        )),
    }
}

/// Reads a path from the environment. An empty variable counts as not set.
fn path_variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty());
    value.map(PathBuf::from)
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}
