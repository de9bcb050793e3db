//! Turns the end of `--budget` into an error at the next safe point, as a signal is.
//!
//! It is no timeout: a run that the budget ends gives no result, so it is never taken for a hang.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::error::{Error, Result};

static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);

/// The budget holds for every thread until this is dropped.
pub struct RunningBudget(());

pub fn start(time: Option<Duration>) -> RunningBudget {
    *DEADLINE.lock() = time.map(|time| Instant::now() + time);
    RunningBudget(())
}

/// Returns `None` where there is no budget.
pub fn time_left() -> Option<Duration> {
    let deadline = *DEADLINE.lock();
    deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

pub(super) fn check() -> Result<()> {
    match time_left() {
        Some(Duration::ZERO) => Err(Error::budget_spent()),
        _ => Ok(()),
    }
}

impl Drop for RunningBudget {
    fn drop(&mut self) {
        *DEADLINE.lock() = None;
    }
}
