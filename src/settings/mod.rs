//! Flags, `witness.toml` and defaults as one checked value.

mod file;
mod scope;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use values::{EngineChoice, Format, PythonRunner, Seconds, Size, TestScope};

pub use file::{decode, parse_toml, read_typed};
pub use scope::{FileScope, Globs, Only, Suite, SuiteFiles};

use crate::error::{Error, ErrorKind, Result};

const GRADING: &str = "Grading";
const RUNNING: &str = "Running tests";

/// What can be said both with a flag and in `witness.toml`.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// How to print the answer [default: text]
    #[arg(long, global = true)]
    pub format: Option<Format>,
    /// Same as --format json
    #[arg(long, global = true, conflicts_with = "format")]
    pub json: bool,
    /// Where receipts are kept [default: $WITNESS_STORE, else witness/ in the git folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub store: Option<PathBuf>,

    /// Which tests a survivor must pass: the commit's own, or the whole suite [default: commit]
    #[arg(long, global = true, help_heading = GRADING)]
    pub tests: Option<TestScope>,
    /// Take the test files from this later commit
    #[arg(long, global = true, value_name = "REV", help_heading = GRADING)]
    pub tests_from: Option<String>,
    /// Set aside tests that already fail, unless the commit added or edited them
    #[arg(long, global = true, help_heading = GRADING)]
    pub allow_red: bool,
    /// Let any crash kill a mutant
    #[arg(long, global = true, help_heading = GRADING)]
    pub count_crashes: bool,
    /// Also look inside killed hunks, and restore deleted lines
    #[arg(long, global = true, help_heading = GRADING)]
    pub deep: bool,
    /// Use the plain method only: hunk reverts and guard removals
    #[arg(long, global = true, help_heading = GRADING)]
    pub classic: bool,
    /// Exit 1 when the answer is inconclusive
    #[arg(long, global = true, help_heading = GRADING)]
    pub strict: bool,
    /// Refuse a change with more hunks to witness than this [default: 2000]
    #[arg(long, global = true, value_name = "N", help_heading = GRADING)]
    pub max_hunks: Option<usize>,

    /// Mutants to run at once [default: the number of cores]
    #[arg(long, short, global = true, value_name = "N", help_heading = RUNNING)]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// Bound on each test run [default: 600 for the baseline; then 5 times what it took, at least 10]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = RUNNING)]
    pub timeout: Option<Seconds>,
    /// Bound on each build, and on the setup command [default: 1800]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = RUNNING)]
    pub build_timeout: Option<Seconds>,
    /// Memory cap on each test run, such as 512M [default: 4G]
    #[arg(long, global = true, value_name = "SIZE", help_heading = RUNNING)]
    pub memory: Option<Size>,
    /// The Python interpreter [default: $VIRTUAL_ENV, else .venv or venv, else python3]
    #[arg(long, global = true, value_name = "EXE", help_heading = RUNNING)]
    pub python: Option<PathBuf>,
    /// The Python test runner [default: pytest if the interpreter has it]
    #[arg(long, global = true, help_heading = RUNNING)]
    pub runner: Option<PythonRunner>,
    /// Cargo features to switch on, besides those that the change sits behind
    #[arg(long, global = true, value_name = "LIST", value_delimiter = ',', help_heading = RUNNING)]
    #[serde(deserialize_with = "values::list_or_text")]
    pub features: Vec<String>,
    /// `plain` makes a fresh build and process for each mutant [default: auto]
    #[arg(long, global = true, help_heading = RUNNING)]
    pub engine: Option<EngineChoice>,
    /// Wait until no other `witness --lock` that shares this cache is running
    #[arg(long, global = true, help_heading = RUNNING)]
    pub lock: bool,
    /// How long --lock waits before it exits 75 [default: 3600]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = RUNNING)]
    pub lock_wait: Option<u64>,
    /// Keep the cache of checkouts and builds below this size [default: 20G]
    #[arg(long, global = true, value_name = "SIZE", help_heading = RUNNING)]
    pub cache_size: Option<Size>,

    /// Globs for files that are neither production nor test.
    #[arg(skip)]
    pub exclude: Vec<String>,
    /// A command to run in each fresh checkout, before the baseline.
    #[arg(skip)]
    pub setup: Vec<String>,
    #[arg(skip)]
    pub suite: Vec<Suite>,
    #[arg(skip)]
    pub proofs: Proofs,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proofs {
    /// Globs for the tests that must cite a proof; all, if not given.
    pub checks: Option<Vec<String>>,
}

/// The settings that can change an outcome. Every receipt records them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grading {
    pub classic: bool,
    pub deep: bool,
    pub count_crashes: bool,
    pub allow_red: bool,
    pub tests: TestScope,
    pub tests_from: Option<String>,
    pub only: Vec<String>,
    pub exclude: Vec<String>,
    pub setup: Vec<String>,
    pub suites: Vec<Suite>,
    pub features: Vec<String>,
    pub runner: Option<PythonRunner>,
    /// In seconds.
    pub timeout: Option<Seconds>,
    /// In bytes.
    pub memory: u64,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub grading: Grading,
    pub format: Format,
    pub store: Option<PathBuf>,
    pub cache: PathBuf,
    pub strict: bool,
    pub max_hunks: usize,
    pub jobs: usize,
    pub build_timeout: Duration,
    pub python: Option<PathBuf>,
    pub engine: EngineChoice,
    /// How long to wait for the lock; `None` takes no lock.
    pub lock: Option<Duration>,
    pub cache_size: u64,
    pub scope: Arc<FileScope>,
    pub only: Vec<Only>,
    /// The tests that must cite a proof; all, for `None`.
    pub checks: Option<Globs>,
    /// Where these were read from.
    pub file: Option<PathBuf>,
}

impl Options {
    /// The format that these options ask for, if any.
    pub fn chosen_format(&self) -> Option<Format> {
        self.json.then_some(Format::Json).or(self.format)
    }
}

impl Settings {
    /// Flags first, then the file: `config`, or else `witness.toml` in `root`.
    pub fn load(flags: Options, config: Option<&Path>, root: Option<&Path>) -> Result<Self> {
        let default = root
            .map(|root| root.join("witness.toml"))
            .filter(|path| path.symlink_metadata().is_ok());
        let file = config
            .or(default.as_deref())
            .map(file::read_options)
            .transpose()?
            .unwrap_or_default();
        let variable = |name| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let cache = variable("WITNESS_CACHE").or_else(|| Some(dirs::cache_dir()?.join("witness")));
        let cache = cache
            .and_then(|cache| std::path::absolute(cache).ok())
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::Io,
                    "this user has no cache folder",
                    "name a folder for checkouts in WITNESS_CACHE",
                )
            })?;
        let features = if flags.features.is_empty() {
            &file.features
        } else {
            &flags.features
        };
        let lock_wait = Duration::from_secs(flags.lock_wait.or(file.lock_wait).unwrap_or(3600));
        Ok(Self {
            format: flags
                .chosen_format()
                .or(file.chosen_format())
                .unwrap_or_default(),
            scope: Arc::new(FileScope::new(&file.exclude, &file.suite)?),
            only: Vec::new(),
            checks: file
                .proofs
                .checks
                .map(|globs| Globs::new("checks", &globs))
                .transpose()?,
            file: config.map(Path::to_owned).or(default),
            cache_size: flags
                .cache_size
                .or(file.cache_size)
                .map_or(20 << 30, Size::bytes),
            grading: Grading {
                classic: flags.classic || file.classic,
                deep: flags.deep || file.deep,
                count_crashes: flags.count_crashes || file.count_crashes,
                allow_red: flags.allow_red || file.allow_red,
                tests: flags.tests.or(file.tests).unwrap_or_default(),
                features: features
                    .iter()
                    .flat_map(|list| list.split_whitespace())
                    .map(str::to_owned)
                    .collect(),
                tests_from: flags.tests_from.or(file.tests_from),
                only: Vec::new(),
                exclude: file.exclude,
                setup: file.setup,
                suites: file.suite,
                runner: flags.runner.or(file.runner),
                timeout: flags.timeout.or(file.timeout),
                memory: flags.memory.or(file.memory).map_or(4 << 30, Size::bytes),
            },
            store: flags
                .store
                .or_else(|| variable("WITNESS_STORE"))
                .or(file.store),
            cache,
            strict: flags.strict || file.strict,
            max_hunks: flags.max_hunks.or(file.max_hunks).unwrap_or(2000),
            jobs: flags
                .jobs
                .or(file.jobs)
                .or_else(|| std::thread::available_parallelism().ok())
                .map_or(1, Into::into),
            build_timeout: flags
                .build_timeout
                .or(file.build_timeout)
                .map_or(Duration::from_secs(1800), Into::into),
            python: flags.python.or(file.python),
            engine: flags.engine.or(file.engine).unwrap_or_default(),
            lock: (flags.lock || file.lock).then_some(lock_wait),
        })
    }
}
