//! Gives a run that looks for a kill a bound from its own tests' times.
//!
//! Passing that bound only lets the trial go on to other tests. A hang that would decide the outcome
//! is then waited for once, by itself.

use std::collections::HashMap;
use std::time::Duration;

use crate::observation::{Observation, TestFilter};
use crate::test_id::TestId;

const SHORTEST: Duration = Duration::from_secs(1);
const SLOWDOWN: u32 = 5;

/// How long the tests took in the baseline.
#[derive(Default)]
pub struct TestTimes {
    by_test: HashMap<TestId, Duration>,
    whole: Duration,
    /// This much of the whole run was in no test, as far as the runner tells.
    overhead: Duration,
}

impl TestTimes {
    pub fn of(baseline: &Observation) -> Self {
        let timed = baseline
            .tests
            .iter()
            .filter_map(|test| Some((test.id.clone(), test.took?)));
        let by_test: HashMap<TestId, Duration> = timed.collect();
        Self {
            overhead: baseline.took.saturating_sub(by_test.values().sum()),
            whole: baseline.took,
            by_test,
        }
    }

    pub fn whole(&self) -> Duration {
        self.whole
    }

    /// Returns about how long a run of these tests takes on the commit.
    fn of_run(&self, filter: &TestFilter) -> Duration {
        match filter {
            TestFilter::All => self.whole,
            TestFilter::Only(tests) => {
                self.overhead + tests.iter().filter_map(|test| self.by_test.get(test)).sum()
            }
        }
    }

    pub fn short_bound(&self, filter: &TestFilter) -> Duration {
        SHORTEST + SLOWDOWN * self.of_run(filter)
    }
}
