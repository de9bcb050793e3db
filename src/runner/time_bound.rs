//! Keeps the several processes of one run of tests within that run's bounds.

use std::time::{Duration, Instant};

use crate::observation::RunFailure;
use crate::process::{Bounds, Ending};

/// One bound on time, shared by processes that run in turn.
pub struct SharedBound {
    bounds: Bounds,
    started: Instant,
}

impl SharedBound {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            started: Instant::now(),
        }
    }

    /// Returns the bounds for the next process.
    pub fn left(&self) -> Bounds {
        let time = self.bounds.time.saturating_sub(self.started.elapsed());
        Bounds {
            time: time.max(Duration::from_millis(1)),
            ..self.bounds
        }
    }
}

/// Returns the failure that this ending stands for, if the process passed a bound.
pub fn overrun(ending: Ending) -> Option<RunFailure> {
    match ending {
        Ending::Exited(_) => None,
        Ending::TimedOut => Some(RunFailure::Timeout),
        Ending::OutOfMemory => Some(RunFailure::Memory),
    }
}
