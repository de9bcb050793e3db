//! The flags and the keys of `witness.toml`, and the part of them that a receipt records.
//!
//! Some released flags and keys name a language or a runner. This is the one file outside `lang`
//! that may do so. The doc comments of its fields are published, in `--help` and in the schemas.

use std::path::PathBuf;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::suite::Suite;
use super::values::{self, EngineChoice, FailOn, Format, SearchSize, Seconds, Size, TestScope};

/// A tool that runs in a folder below a repository picks these up from it. The error for a
/// `WITNESS_CACHE` inside the repository names them.
pub const INHERITED_BY_SUBFOLDERS: &str = "workspace and conftest.py";

/// Reports give this as the next step for a row whose cause is `wrong-copy`.
pub const WRONG_COPY_ADVICE: &str = "have the tests load the checkout: name an environment without that copy \
     with --python, or link or build it in `setup` or a suite's `build`";

const DEFAULT_MEMORY: u64 = 4 << 30;

// These are headings in `--help`.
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
    /// Also go below the statement, and restore every deletion
    #[arg(long, global = true, help_heading = GRADING)]
    pub deep: bool,
    /// Use the plain method only: hunk reverts and guard removals
    #[arg(long, global = true, help_heading = GRADING)]
    pub classic: bool,
    /// What makes a commit exit 1 [default: survivor,no-tests]
    #[arg(long, global = true, value_name = "LIST", value_delimiter = ',', help_heading = GRADING)]
    #[serde(deserialize_with = "values::fail_on_list")]
    pub fail_on: Option<Vec<FailOn>>,
    /// Inputs to try on each survivor, 0 for none [default: a few seconds' worth; ten times that if `shown` fails]
    #[arg(long, global = true, value_name = "N", help_heading = GRADING)]
    pub search: Option<usize>,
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
    /// Stop after this long, builds included, and call the rest inconclusive; in an audit, for each commit
    #[arg(long, global = true, value_name = "SECONDS", help_heading = RUNNING)]
    pub budget: Option<Seconds>,
    /// Bound on each build, and on the setup command [default: 1800]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = RUNNING)]
    pub build_timeout: Option<Seconds>,
    /// Memory cap on each test run, such as 512M [default: 4G]
    #[arg(long, global = true, value_name = "SIZE", help_heading = RUNNING)]
    pub memory: Option<Size>,
    /// The Python interpreter [default: $VIRTUAL_ENV, else .venv or venv, else python3]
    #[arg(long = "python", global = true, value_name = "EXE", help_heading = RUNNING)]
    #[serde(rename = "python")]
    pub interpreter: Option<PathBuf>,
    /// The Python test runner [default: pytest if the interpreter has it]
    #[arg(long, global = true, help_heading = RUNNING)]
    pub runner: Option<PythonRunner>,
    /// Cargo features or Go build tags to switch on, besides those that the change sits behind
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PythonRunner {
    Pytest,
    Unittest,
}

/// The settings that can change an outcome or a difference. Every receipt records them.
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
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Seconds>,
    /// Receipts before version 0.4 lack it.
    #[schemars(skip_serializing_if = "SearchSize::is_none")]
    pub search: SearchSize,
    /// In bytes.
    pub memory: u64,
}

impl Options {
    /// Returns each setting that is a path, with its key.
    pub(super) fn paths(&self) -> [(&'static str, &Option<PathBuf>); 2] {
        [("store", &self.store), ("python", &self.interpreter)]
    }

    /// Returns the format that these options ask for, if any.
    pub fn chosen_format(&self) -> Option<Format> {
        if self.json {
            Some(Format::Json)
        } else {
            self.format
        }
    }

    /// Fills in from the file whatever these flags leave open.
    pub(super) fn or(self, file: Self) -> Self {
        Self {
            // `json` is folded into `format`, or else the file's could override a flag.
            format: self.chosen_format().or(file.chosen_format()),
            json: false,
            store: self.store.or(file.store),
            tests: self.tests.or(file.tests),
            tests_from: self.tests_from.or(file.tests_from),
            allow_red: self.allow_red || file.allow_red,
            count_crashes: self.count_crashes || file.count_crashes,
            deep: self.deep || file.deep,
            classic: self.classic || file.classic,
            fail_on: self.fail_on.or(file.fail_on),
            search: self.search.or(file.search),
            strict: self.strict || file.strict,
            max_hunks: self.max_hunks.or(file.max_hunks),
            jobs: self.jobs.or(file.jobs),
            timeout: self.timeout.or(file.timeout),
            budget: self.budget.or(file.budget),
            build_timeout: self.build_timeout.or(file.build_timeout),
            memory: self.memory.or(file.memory),
            interpreter: self.interpreter.or(file.interpreter),
            runner: self.runner.or(file.runner),
            features: if self.features.is_empty() {
                file.features
            } else {
                self.features
            },
            engine: self.engine.or(file.engine),
            lock: self.lock || file.lock,
            lock_wait: self.lock_wait.or(file.lock_wait),
            cache_size: self.cache_size.or(file.cache_size),
            // No flag sets these.
            exclude: file.exclude,
            setup: file.setup,
            suite: file.suite,
            proofs: file.proofs,
        }
    }

    /// Returns those of the options that can change an outcome.
    pub(super) fn grading(&self) -> Grading {
        let features = self
            .features
            .iter()
            .flat_map(|list| list.split_whitespace());
        Grading {
            classic: self.classic,
            deep: self.deep,
            count_crashes: self.count_crashes,
            allow_red: self.allow_red,
            tests: self.tests.unwrap_or_default(),
            tests_from: self.tests_from.clone(),
            only: Vec::new(),
            exclude: self.exclude.clone(),
            setup: self.setup.clone(),
            suites: self.suite.clone(),
            features: features.map(str::to_owned).collect(),
            runner: self.runner,
            timeout: self.timeout,
            budget: self.budget,
            search: match self.search {
                Some(0) => SearchSize::None,
                Some(inputs) => SearchSize::Inputs(inputs),
                None if self
                    .fail_on
                    .iter()
                    .flatten()
                    .any(|one| *one == FailOn::Shown) =>
                {
                    SearchSize::Thorough
                }
                None => SearchSize::Usual,
            },
            memory: self.memory.map_or(DEFAULT_MEMORY, Size::bytes),
        }
    }
}
