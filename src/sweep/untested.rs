//! Sweeps the hunks of a language for which the commit has no test. No test runs.

use std::collections::HashMap;

use super::compiler::{self, Compiler};
use super::input::{Sweep, SweepResult};
use super::rows;
use super::whole_change::harmless_together;
use crate::change::{TouchedTests, WhySkipped};
use crate::engine::Executor;
use crate::error::{ErrorKind, Result};
use crate::grade::{self, SkipReason, UntestedFacts};
use crate::ids::{FileId, HunkId};
use crate::mutant::{self, Mutant};

pub fn sweep<'a>(sweep: &'a Sweep<'a>) -> Result<SweepResult> {
    let mut facts = UntestedHunks {
        sweep,
        harmless_by_file: HashMap::new(),
        compiler: Compiler::new(sweep.context.logs),
        executor: None,
    };
    let span = |hunk| rows::hunk_span(sweep.change, hunk);
    let mut result = SweepResult::default();
    match grade::excuse_untested(sweep.hunks, &sweep.rules, &mut facts)? {
        Some(skips) => {
            for (hunk, reason) in skips {
                result
                    .skipped
                    .push(rows::skipped(span(hunk), &WhySkipped::new(reason)));
            }
        }
        None => result.untested = sweep.hunks.iter().copied().map(span).collect(),
    }
    Ok(result)
}

struct UntestedHunks<'a> {
    sweep: &'a Sweep<'a>,
    /// This has the reasons for a file's hunks where they are harmless together, and else none.
    harmless_by_file: HashMap<FileId, HashMap<HunkId, SkipReason>>,
    compiler: Compiler<'a>,
    /// This is opened only if the compiler must be asked.
    executor: Option<Box<dyn Executor + 'a>>,
}

impl UntestedFacts for UntestedHunks<'_> {
    fn harmless_reason(&mut self, hunk: HunkId) -> Option<SkipReason> {
        let change = self.sweep.change;
        let file = change.hunks[hunk].file;
        let together = self.harmless_by_file.entry(file).or_insert_with(|| {
            let mut of_file = self.sweep.hunks.to_vec();
            of_file.retain(|&other| change.hunks[other].file == file);
            HashMap::from_iter(harmless_together(change, &of_file).unwrap_or_default())
        });
        match together.get(&hunk) {
            Some(&reason) => Some(reason),
            None => mutant::harmless_reason(&Mutant::revert(change, &[hunk])),
        }
    }

    fn may_compile_the_same(&self, hunk: HunkId) -> bool {
        compiler::may_compile_the_same(&Mutant::revert(self.sweep.change, &[hunk]))
    }

    fn only_changes_conditions(&self, hunk: HunkId) -> bool {
        compiler::condition_change(&Mutant::revert(self.sweep.change, &[hunk])).is_some()
    }

    fn compiles_the_same(&mut self, hunk: HunkId) -> Result<bool> {
        let sweep = self.sweep;
        let executor = match &mut self.executor {
            Some(executor) => executor,
            None => {
                sweep
                    .context
                    .progress
                    .stage("asking the compiler whether anything changed");
                let no_tests = TouchedTests::new(sweep.change.new.language(sweep.language));
                match (sweep.open_executor)(&sweep.plan(&no_tests)) {
                    Err(error) if error.kind == ErrorKind::NoRunner => return Ok(false),
                    opened => self.executor.insert(opened?),
                }
            }
        };
        let mutant = Mutant::revert(sweep.change, &[hunk]);
        self.compiler
            .compiles_the_same(&mutant, &mut **executor, "equivalence")
    }
}
