//! What the sweep asks of whatever runs the tests.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::options::RunOptions;
use super::parent::ParentTree;
use crate::error::Result;
use crate::grade::{Baseline, BaselineTests, Finding, TrialHints};
use crate::mutant::Mutant;
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::syntax::Source;
use crate::test_id::TestId;

/// Runs one set of tests on one tree, under any overlay. An empty overlay is the tree itself.
pub trait Executor {
    fn setup(&self) -> TestSetup;

    /// Runs the tests on the tree itself. This comes before any other run.
    fn baseline(&mut self, request: BaselineRequest, log: &mut Log) -> Result<BaselineResult>;

    fn run(&mut self, overlay: &Overlay, options: RunOptions, log: &mut Log)
    -> Result<Observation>;

    /// Takes a [`Trial`](crate::grade::Trial) of each mutant to its end, or as far as the batch asks,
    /// and returns the findings in the same order. It may interleave the trials and share runs.
    fn run_trials(&mut self, batch: &TrialBatch) -> Result<Vec<TrialResult>>;

    /// Whether the tests build under this overlay.
    fn builds(&mut self, overlay: &Overlay, log: &mut Log) -> Result<bool>;

    /// Returns a digest of what the compiler makes of one file under this overlay, if it can be had.
    fn compiled(
        &mut self,
        overlay: &Overlay,
        path: &RepoPath,
        log: &mut Log,
    ) -> Result<Option<String>>;

    /// Describes a copy of one of these files that the tests load, and that no overlay reaches. The
    /// first call takes a run of the tests that pass the filter, within this time.
    fn other_copy(
        &mut self,
        files: &[&RepoPath],
        filter: &TestFilter,
        time: Duration,
    ) -> Result<Option<String>>;

    /// Says how the tests do in the user's own tree, if that is at the same commit.
    fn compare_with_users_tree(&mut self, _log: &mut Log) -> Result<Option<String>> {
        Ok(None)
    }

    /// Returns a folder in which code under test may make files, for the caller to find.
    fn marks_folder(&self) -> PathBuf;

    // The rest only helps the caller to ask in a cheap order. No outcome depends on it.

    /// Whether a change of overlay can take a build.
    fn has_build_step(&self) -> bool {
        false
    }

    /// Whether a run of a few tests takes nearly as long as one of all.
    fn starts_slowly(&self) -> bool {
        false
    }

    /// Whether a run under this overlay would take a build now.
    fn needs_build(&self, _overlay: &Overlay) -> bool {
        false
    }

    /// Whether [`prepare`](Self::prepare) does anything.
    fn can_prepare(&self) -> bool {
        false
    }

    /// Whether it could do anything for an overlay that edits this line.
    fn can_prepare_edit_at(&self, _source: &Source, _line: usize) -> bool {
        false
    }

    /// Says which overlays will be `needed` next, and which are `likely` to follow.
    fn prepare(
        &mut self,
        _needed: &mut dyn Iterator<Item = Overlay>,
        _likely: &mut dyn Iterator<Item = Overlay>,
        _log: &mut Log,
    ) -> Result<()> {
        Ok(())
    }
}

/// What a receipt says of the place where the tests ran.
#[derive(Default)]
pub struct TestSetup {
    /// This holds the version of each tool, by its name.
    pub versions: BTreeMap<String, String>,
    /// This warns of files that were taken from the user's working tree.
    pub caveat: Option<String>,
    /// These submodules are not on this machine.
    pub empty_submodules: Vec<RepoPath>,
    /// Nor is the content of these LFS files.
    pub unfilled_lfs_files: Vec<RepoPath>,
}

#[derive(Clone, Copy)]
pub struct BaselineRequest<'a> {
    pub filter: &'a TestFilter,
    /// A failing test for which this holds does not make the baseline red.
    pub may_set_aside: &'a dyn Fn(&TestId) -> bool,
    /// About this many runs will be made in all.
    pub expected_runs: usize,
    /// Tests will be run under these next, in this order.
    pub coming: &'a [Overlay],
}

pub struct BaselineResult {
    pub summary: Baseline,
    pub run: Observation,
}

/// Some mutants, and the tests that judge them.
pub struct TrialBatch<'a> {
    pub subjects: &'a [TrialSubject<'a>],
    pub tests: &'a BaselineTests,
    pub parent: &'a ParentTree<'a>,
    /// Each run has this bound.
    pub time: Duration,
    /// Whether a trial may stop at its [likely finding](crate::grade::Trial::likely_finding).
    pub may_assume: bool,
}

pub struct TrialSubject<'a> {
    pub mutant: &'a Mutant<'a>,
    pub log_name: &'a str,
    pub hints: TrialHints,
    /// The trial stopped after these, and is now to go on.
    pub answers: Vec<Observation>,
}

pub struct TrialResult {
    pub finding: Finding,
    /// Where the finding is only likely, these are the answers so far.
    pub stopped_after: Option<Vec<Observation>>,
}

impl From<Finding> for TrialResult {
    fn from(finding: Finding) -> Self {
        Self {
            finding,
            stopped_after: None,
        }
    }
}
