//! Where the time went.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::receipt::Timing;

#[derive(Clone, Copy)]
pub enum Phase {
    Checkout,
    Build,
    Test,
}

#[derive(Default)]
pub struct Clock(Mutex<[(Duration, u64); 3]>);

impl Clock {
    pub fn time<T>(&self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let (spent, count) = &mut self.0.lock()[phase as usize];
        (*spent, *count) = (*spent + started.elapsed(), *count + 1);
        result
    }

    /// Counts in the time of a run that is part of this one.
    pub fn add(&self, part: &Timing) {
        let parts = [
            (part.checkout_ms, 0),
            (part.build_ms, part.builds),
            (part.test_ms, part.test_runs),
        ];
        for ((spent, count), (milliseconds, more)) in self.0.lock().iter_mut().zip(parts) {
            (*spent, *count) = (*spent + Duration::from_millis(milliseconds), *count + more);
        }
    }

    pub fn timing(&self) -> Timing {
        let [(checkout_ms, _), (build_ms, builds), (test_ms, test_runs)] = self
            .0
            .lock()
            .map(|(spent, count)| (spent.as_millis() as u64, count));
        Timing {
            checkout_ms,
            build_ms,
            builds,
            test_ms,
            test_runs,
        }
    }
}
