//! Grades one language's hunks, by doing what `grade` asks for.
//!
//! The sweep holds no rule of its own. It has the `mutant` catalogue make each mutant that the
//! ladder wants, has an [`Executor`](crate::engine::Executor) try it, and looks up the facts that
//! the rules need. Start at `tested`.

mod compiler;
mod hints;
mod input;
mod probes;
mod reach;
mod rest_of_suite;
mod rows;
mod survivor;
mod test_set;
mod tested;
#[cfg(test)]
mod tests;
mod untested;
mod whole_change;

pub use input::{Sweep, SweepResult};
pub use rows::{hunk_span, skipped};

use crate::error::Result;

impl<'a> Sweep<'a> {
    pub fn run(&'a self) -> Result<SweepResult> {
        match self.change.tests.get(&self.language) {
            Some(tests) => tested::sweep(self, tests),
            None => untested::sweep(self),
        }
    }
}
