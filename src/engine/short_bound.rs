//! Gives each test of a run that looks for a kill a bound from the tests' own times.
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

    /// This is for a runner that prints nothing until all its tests have ended.
    pub fn of_whole_run(baseline: &Observation) -> Self {
        Self {
            whole: baseline.took,
            overhead: baseline.took,
            by_test: HashMap::new(),
        }
    }

    pub fn whole(&self) -> Duration {
        self.whole
    }

    /// Returns how long to wait for any one of these tests. The first must wait for the run to start.
    pub fn short_bound(&self, filter: &TestFilter) -> Duration {
        let slowest = match filter {
            TestFilter::All => self.by_test.values().max(),
            TestFilter::Only(tests) => tests.iter().filter_map(|test| self.by_test.get(test)).max(),
        };
        match slowest {
            Some(&slowest) => SHORTEST + self.overhead + SLOWDOWN * slowest,
            None => SHORTEST + SLOWDOWN * self.overhead,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::{Status, TestResult};
    use crate::path::RepoPath;
    use crate::test_id::TestName;

    fn test_id(name: &str) -> TestId {
        TestId::new(
            RepoPath::new("t"),
            TestName::function(vec![name.to_owned()]),
        )
    }

    #[test]
    fn the_bound_comes_of_the_slowest_test_that_is_to_run() {
        let result = |name, seconds| TestResult {
            took: Some(Duration::from_secs(seconds)),
            ..TestResult::new(test_id(name), Status::Passed, "")
        };
        let times = TestTimes::of(&Observation {
            tests: vec![result("a", 1), result("b", 3), result("c", 3)],
            took: Duration::from_secs(9),
            ..Observation::default()
        });
        let seconds = |filter| times.short_bound(&filter).as_secs();
        assert_eq!(seconds(TestFilter::Only(vec![test_id("a")])), 1 + 2 + 5);
        assert_eq!(seconds(TestFilter::All), 1 + 2 + 15);
    }
}
