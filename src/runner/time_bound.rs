//! Keeps the several processes of one run of tests within that run's bounds.

use std::time::{Duration, Instant};

use crate::process::Bounds;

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
