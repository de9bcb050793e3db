//! Grades one language's hunks, by doing what `grade` asks for.
//!
//! The sweep holds no rule of its own. It has the `mutant` catalogue make each mutant that the
//! ladder wants, has an [`Executor`](crate::engine::Executor) try it, and looks up the facts that
//! the rules need. Start at `tested`.

mod budget;
mod closest;
mod compiler;
mod failed_baseline;
mod hints;
mod input;
mod last_checks;
mod loaded;
mod piece_rows;
mod pieces;
mod probed_runs;
mod probes;
mod reach;
mod reaching;
mod rest_of_suite;
mod rows;
mod source_readers;
mod survivor;
mod test_set;
mod tested;
#[cfg(test)]
mod tests;
mod trace;
mod trying;
mod untested;
mod whole_change;

pub use input::{Sweep, SweepResult};
pub use rows::{hunk_span, skipped};

use crate::error::{Result, WithinBudget};

impl<'a> Sweep<'a> {
    pub fn run(&'a self) -> Result<SweepResult> {
        if self.hunks.is_empty()
            && let Some(tests) = self.change.judging_tests(self.language)
        {
            return loaded::without_failure(self, tested::sweep(self, tests));
        }
        match self.grade_hunks().within_budget()? {
            Some(result) => Ok(result),
            None => budget::before_baseline(self),
        }
    }

    /// Once the baseline has ended, this does not fail for the budget.
    fn grade_hunks(&'a self) -> Result<SweepResult> {
        if let Some(tests) = self.change.tests.get(&self.language) {
            return tested::sweep(self, tests);
        }
        // A change that is harmless throughout needs no run, even if there is a suite to run.
        let without_tests = untested::sweep(self)?;
        match self.change.whole_suites.get(&self.language) {
            Some(suite) if !without_tests.untested.is_empty() => tested::sweep(self, suite),
            _ => Ok(without_tests),
        }
    }
}
