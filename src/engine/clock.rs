//! Adds up where the time went, for a receipt's `timing`, and lists each build and run for its log.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::process::Log;
use crate::receipt::Timing;

#[derive(Clone, Copy)]
pub enum Activity {
    Checkout,
    Build,
    Test,
}

pub struct Clock {
    started: Instant,
    timeline: Mutex<Log>,
    checkout: Mutex<Spent>,
    build: Mutex<Spent>,
    test: Mutex<Spent>,
}

#[derive(Clone, Copy, Default)]
struct Spent {
    time: Duration,
    count: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            timeline: Mutex::default(),
            checkout: Mutex::default(),
            build: Mutex::default(),
            test: Mutex::default(),
        }
    }
}

impl Clock {
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Adds to the timeline something that started then, and has just ended.
    pub fn note(&self, started: Instant, what: &str) {
        let start = (started - self.started).as_secs_f64();
        let took = started.elapsed().as_secs_f64();
        let line = format!("at {start:7.2} s, for {took:6.2} s: {what}");
        self.timeline.lock().line(line.as_bytes());
    }

    /// Returns `None` if nothing was built or run.
    pub fn timeline(&self) -> Option<Log> {
        Some(self.timeline.lock().clone()).filter(|log| !log.bytes().is_empty())
    }

    pub fn time<T>(&self, activity: Activity, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.record(activity, started.elapsed(), 1);
        result
    }

    /// Counts in the time of a run that is part of this one.
    pub fn add(&self, part: &Timing) {
        let time = Duration::from_millis;
        self.record(Activity::Checkout, time(part.checkout_ms), 0);
        self.record(Activity::Build, time(part.build_ms), part.builds);
        self.record(Activity::Test, time(part.test_ms), part.test_runs);
    }

    pub fn timing(&self) -> Timing {
        let checkout = *self.checkout.lock();
        let build = *self.build.lock();
        let test = *self.test.lock();
        Timing {
            checkout_ms: checkout.time.as_millis() as u64,
            build_ms: build.time.as_millis() as u64,
            builds: build.count,
            test_ms: test.time.as_millis() as u64,
            test_runs: test.count,
        }
    }

    fn record(&self, activity: Activity, time: Duration, count: u64) {
        let mut spent = match activity {
            Activity::Checkout => self.checkout.lock(),
            Activity::Build => self.build.lock(),
            Activity::Test => self.test.lock(),
        };
        spent.time += time;
        spent.count += count;
    }
}
