//! What every run of tests for one receipt shares.

use std::sync::Arc;
use std::time::Duration;

use super::clock::Clock;
use crate::git::Id;
use crate::progress::Progress;
use crate::receipt::Logs;
use crate::settings::Settings;

const LONGEST_BASELINE: Duration = Duration::from_secs(600);
const SHORTEST_MUTANT_BOUND: Duration = Duration::from_secs(10);
const SHORTEST_PIECE_BOUND: Duration = Duration::from_secs(3);
/// A run on a mutant may take this many times as long as the baseline did.
const MUTANT_SLOWDOWN: u32 = 5;

pub struct RunContext<'a> {
    pub settings: &'a Settings,
    pub logs: &'a Logs,
    pub progress: Progress,
    pub clock: Arc<Clock>,
    /// Checkouts say that they are at this commit.
    pub head: Option<Id>,
}

impl RunContext<'_> {
    /// Returns the bound on a run of the tests on the commit's own tree.
    pub fn baseline_time(&self) -> Duration {
        self.timeout().unwrap_or(LONGEST_BASELINE)
    }

    /// Returns the bound on any other run, where the baseline took this long.
    pub fn mutant_time(&self, baseline: Duration) -> Duration {
        let scaled = SHORTEST_MUTANT_BOUND.max(baseline * MUTANT_SLOWDOWN);
        self.timeout().unwrap_or(scaled)
    }

    /// Returns the bound on a run on a piece's mutant.
    pub fn piece_time(&self, baseline: Duration) -> Duration {
        let scaled = SHORTEST_PIECE_BOUND.max(baseline * MUTANT_SLOWDOWN);
        self.timeout().unwrap_or(scaled)
    }

    fn timeout(&self) -> Option<Duration> {
        self.settings.grading.timeout.map(Duration::from)
    }
}
