//! How one run of tests is to be made.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::observation::TestFilter;
use crate::path::RepoPath;
use crate::runner::{StartMode, Watch};

#[derive(Clone, Copy, Debug)]
pub struct RunOptions<'a> {
    pub filter: &'a TestFilter,
    pub time: Duration,
    /// The run also ends if this much time goes by in which no test ends.
    pub(super) time_for_a_test: Option<Duration>,
    pub watch: Watch,
    /// Only these of the plan's modules run, where not all are meant.
    pub modules: Option<&'a BTreeSet<RepoPath>>,
    /// Whether a runner that would run a whole module for one of its tests must pick that test out.
    pub forbids_other_tests: bool,
    /// Whether no other test may run meanwhile.
    pub(super) is_exclusive: bool,
    /// Whether the run may end at the first failed assertion.
    pub(super) may_stop: bool,
    pub(super) start_mode: StartMode,
    pub(super) hash_seed: Option<u32>,
}

impl<'a> RunOptions<'a> {
    /// Asks for these tests to run to the end, within this time, while no others do.
    pub fn new(filter: &'a TestFilter, time: Duration) -> Self {
        Self {
            filter,
            time,
            time_for_a_test: None,
            watch: Watch::Nothing,
            modules: None,
            forbids_other_tests: false,
            is_exclusive: true,
            may_stop: false,
            start_mode: StartMode::Warm,
            hash_seed: None,
        }
    }

    pub fn watching(self, watch: Watch) -> Self {
        Self { watch, ..self }
    }

    /// Asks for a process of its own, in which sets have another order.
    pub fn with_hash_seed(self, seed: u32) -> Self {
        Self {
            start_mode: StartMode::Fresh,
            hash_seed: Some(seed),
            ..self
        }
    }

    pub fn in_modules(self, modules: &'a BTreeSet<RepoPath>) -> Self {
        Self {
            modules: Some(modules),
            ..self
        }
    }
}
