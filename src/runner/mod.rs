//! What a language implements to build a checkout and run its tests.
//!
//! A runner reports what each test did, never a verdict. The runners themselves are in `lang`.

mod dirs;
mod ending;
mod resume;
mod switch;
mod time_bound;
mod warm;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

pub use dirs::WorkerDirs;
pub use ending::{failure_of_process, overrun};
pub use resume::run_past_crashes;
pub use switch::{MutantSwitch, NumberedBody, SwitchFiles, SwitchedBody};
pub use time_bound::SharedBound;
pub use warm::WarmProcess;

use crate::error::Result;
use crate::observation::{Observation, RunFailure, Status, TestFilter};
use crate::path::RepoPath;
use crate::process::{Bounds, Log};
use crate::syntax::LineRange;
use crate::test_id::TestId;

/// The tools that run one language's tests, set up for one [`TestPlan`]. It never changes.
pub trait Runner: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    /// Returns the version of each tool that it runs, by the tool's name.
    fn versions(&self) -> BTreeMap<String, String>;

    /// Says what runs the tests, for `witness doctor`.
    fn describe(&self) -> String;

    /// Says what to try when the tests cannot be loaded.
    fn advice(&self) -> String {
        "see that the tests run in a fresh clone; `setup` in witness.toml can prepare a checkout"
            .to_owned()
    }

    /// Starts work in one worker's checkout.
    fn session(&self, dirs: WorkerDirs) -> Result<Box<dyn Session>>;

    /// Gives a new worker a copy of another's builds, where that is quicker than making them.
    /// Returns whether it did.
    fn seed(&self, _from: &WorkerDirs, _to: &WorkerDirs) -> Result<bool> {
        Ok(false)
    }

    /// Returns this runner without one of the options that it chose by itself, if there is one.
    /// It is tried when the commit does not build.
    fn narrower(&self) -> Option<Box<dyn Runner>> {
        None
    }

    /// Returns the other ways in which the project may be used to run these tests, the likeliest
    /// first. They are tried when the commit's tests fail.
    fn alternatives(&self) -> Vec<AlternativeRunner> {
        Vec::new()
    }

    /// Returns the commands by which a user would run these modules in `dirs`, with nothing of ours
    /// added. What they would write there is sent to the other folders where the tool allows.
    fn plain_commands(
        &self,
        dirs: &WorkerDirs,
        modules: &BTreeSet<RepoPath>,
    ) -> Result<Vec<Command>>;

    /// Says what it means that the tests opened or executed this file.
    fn opened_file(&self, path: &Path) -> OpenedFile {
        OpenedFile::Source(path.to_owned())
    }

    /// Returns the files and folders outside the checkout and `TMPDIR` that a run must write to.
    fn writes_to(&self, _dirs: &WorkerDirs) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// Returns the means to put many mutants in one build, if these tests allow that.
    fn mutant_switch(&self) -> Option<&'static dyn MutantSwitch> {
        None
    }
}

/// A runner at work in one checkout.
pub trait Session: Send {
    /// Builds the tests. Where the runner has a [`BuildStep`], this is called whenever
    /// the checkout's source has changed, before any test runs.
    fn build(&mut self, _build: &BuildRequest, _log: &mut Log) -> Result<BuildResult> {
        Ok(Ok(()))
    }

    /// Does ahead of time what the first run would have to do.
    fn warm_up(&mut self, _bounds: Bounds) -> Result<()> {
        Ok(())
    }

    fn test(&mut self, run: &TestRequest, log: &mut Log) -> Result<Observation>;

    /// Returns a digest of what the compiler makes of this file, positions aside, if it can be had.
    fn compiled(&mut self, _path: &RepoPath, _log: &mut Log) -> Result<Option<String>> {
        Ok(None)
    }
}

/// What a runner will be asked to run, and for the sake of which code.
#[derive(Clone, Debug, Default)]
pub struct TestPlan {
    pub modules: BTreeSet<RepoPath>,
    /// The documentation examples of these modules count as tests too.
    pub with_doctests: BTreeSet<RepoPath>,
    /// These lines hold changed code or edited tests, so they must be built if they can be.
    pub places: Vec<(RepoPath, LineRange)>,
}

/// How a runner treats files, as far as the engine must know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capabilities {
    pub build_step: BuildStep,
    /// A build trusts what an earlier one left in the checkout, so that must stay.
    pub keeps_build_output: bool,
    /// A run of a few tests takes nearly as long as one of their whole modules.
    pub starts_slowly: bool,
    /// Unless a run must start fresh, it does without the runner's own command.
    pub runs_binaries_directly: bool,
    /// A whole module is run for any of its tests, unless a request forbids that.
    pub runs_whole_modules: bool,
    /// A compiled copy of a file with this extension is trusted by the file's size and its time in
    /// whole seconds, so that time must stand for the content.
    pub dated_by_content: Option<&'static str>,
}

/// What it takes to get from source to tests that can run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildStep {
    #[default]
    None,
    /// It takes far less time than a run of tests.
    Quick,
    /// It takes long enough that a mutant should not be put in place twice.
    Slow,
}

/// A file that the tests opened, as far as it could hold production code.
pub enum OpenedFile {
    /// It is this file or a compiled form of it, and may be a copy of one production file.
    Source(PathBuf),
    /// It may have been made of any number of production files, and still holds their names.
    Bundle,
    /// It has the name of a program that the project builds.
    Program,
}

/// A runner that runs the same tests as the one that it came from, in another way.
pub struct AlternativeRunner {
    pub runner: Box<dyn Runner>,
    /// This completes the sentence "the tests pass only".
    pub difference: String,
}

/// How much of its start a run of tests may share with others. The least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StartMode {
    /// The run has a build and a process of its own.
    Fresh,
    /// The run may use a shared build, or a process that has loaded the test runner.
    Warm,
    /// As under `Warm`, and the libraries that the project imports may be loaded already.
    Preloaded,
}

/// What to note of each test, besides its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    Nothing,
    /// Note whether the test ran any check.
    Checks,
    /// Note which statements of the changed functions the test ran.
    Statements,
}

/// One run of tests, as a session is asked for it.
#[derive(Clone, Debug)]
pub struct TestRequest<'a> {
    pub modules: &'a BTreeSet<RepoPath>,
    pub filter: &'a TestFilter,
    /// Whether the run may end at the first failed assertion.
    pub may_stop: bool,
    /// Whether a runner that would run a whole module for one of its tests must pick that test out.
    pub forbids_other_tests: bool,
    pub start_mode: StartMode,
    pub watch: Watch,
    /// Where a runner fixes the order of unordered things, this asks for another. It needs a fresh start.
    pub hash_seed: Option<u32>,
    pub bounds: Bounds,
}

impl TestRequest<'_> {
    /// Whether a test of this module is asked for.
    pub fn needs_module(&self, module: &RepoPath) -> bool {
        self.modules.contains(module)
            && match self.filter {
                TestFilter::All => true,
                TestFilter::Only(tests) => tests.iter().any(|test| test.file == *module),
            }
    }

    /// Whether this test is asked for, by itself or as a case of one that is.
    pub fn asks_for(&self, test: &TestId) -> bool {
        self.modules.contains(&test.file)
            && match self.filter {
                TestFilter::All => true,
                TestFilter::Only(tests) => tests.iter().any(|asked| test.is_within(asked)),
            }
    }

    /// Whether the run ends with what it has seen, though more processes were to come.
    pub fn is_answered_by(&self, seen: &Observation) -> bool {
        let has_failed_check = seen
            .tests
            .iter()
            .any(|test| test.status == Status::Assertion);
        let has_overrun = matches!(seen.failure, Some(RunFailure::Timeout | RunFailure::Memory));
        (self.may_stop && has_failed_check) || has_overrun
    }
}

/// One build, as a session is asked for it.
#[derive(Clone, Debug)]
pub struct BuildRequest<'a> {
    pub modules: &'a BTreeSet<RepoPath>,
    /// These files differ from the commit's. They must compile even if no test needs them.
    pub edited: Vec<&'a RepoPath>,
    pub cores: usize,
    pub errors_wanted: ErrorsWanted,
}

/// How much is to be learnt of a build that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorsWanted {
    /// The build may be stopped at its first error.
    First,
    All,
}

pub type BuildResult = Result<(), BuildFailure>;

/// Why a build gave nothing to run.
#[derive(Clone, Debug)]
pub struct BuildFailure {
    pub cause: RunFailure,
    pub errors: Vec<CompileError>,
    pub exit_status: Option<i32>,
}

impl From<RunFailure> for BuildFailure {
    fn from(cause: RunFailure) -> Self {
        Self {
            cause,
            errors: Vec::new(),
            exit_status: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct CompileError {
    pub message: String,
    /// These are the byte that the error points at, then each macro call that led there. There are
    /// none if the code there may not be to blame.
    pub places: Vec<(RepoPath, usize)>,
}
