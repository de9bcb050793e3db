//! Runs tests on the commit with probes in it, until the marks that they make give an answer.

use std::collections::HashSet;

use itertools::Itertools;

use super::probes::marks_in;
use super::reaching::ReachingTests;
use super::test_set::TestSet;
use crate::change::Change;
use crate::error::Result;
use crate::folder::empty_folder;
use crate::ids::FileLine;
use crate::observation::{Observation, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::test_id::TestId;

/// Some probes, and what is wanted of them.
pub struct ProbedRuns<'a> {
    pub change: &'a Change,
    pub overlay: &'a Overlay,
    /// These are the marks, each with the commit's line that its probe stands before, if it has one.
    pub marks: Vec<(&'a str, Option<FileLine>)>,
    /// The probes on these lines tell more with each test that runs them.
    pub open_ended: &'a [FileLine],
    /// Says whether these marks are all that is wanted.
    pub is_enough: &'a dyn Fn(&HashSet<String>) -> bool,
}

/// What the tests left behind.
#[derive(Default)]
pub struct MarksMade {
    pub names: HashSet<String>,
    /// Whether every test that could make a missing mark ran and passed, so that its lack means something.
    pub is_complete: bool,
}

impl ProbedRuns<'_> {
    /// Runs the edited tests, then those that get near a missing mark, and then all of them.
    pub fn run(&self, tests: &mut TestSet, log: &mut Log) -> Result<MarksMade> {
        empty_folder(&tests.executor.marks_folder())?;
        let mut made = MarksMade::default();
        if self.overlay.is_empty() {
            return Ok(made);
        }
        if tests.judges.is_proper_part(&tests.judges.edited) {
            self.run_some(tests, tests.judges.edited.clone(), &mut made, log)?;
            if (self.is_enough)(&made.names) {
                return Ok(made);
            }
        }
        if self.open_ended.is_empty() {
            let near_missing = self.near_missing_marks(&tests.baseline.run, &made);
            let one_of_each = near_missing.flatten().filter_map(|near| near.seen().pop());
            self.run_some(tests, one_of_each.unique().collect(), &mut made, log)?;
            if !made.names.is_empty() && (self.is_enough)(&made.names) {
                return Ok(made);
            }
        }
        if let Some(near) = self.all_that_could_tell(&tests.baseline.run, &made) {
            let is_green = self.run_some(tests, near, &mut made, log)?;
            // Where the baseline got near a probe, it may be that only the whole suite in order gets there.
            let is_settled = self
                .missing(&made)
                .all(|at| at.is_some_and(|at| self.is_passed_by(&tests.baseline.run, at)));
            made.is_complete = is_green && is_settled;
            if made.is_complete || (is_green && (self.is_enough)(&made.names)) {
                return Ok(made);
            }
        }
        let run = tests.run(self.overlay, &TestFilter::All, log)?;
        Ok(MarksMade {
            names: marks_in(&tests.executor.marks_folder()),
            is_complete: tests.is_green(&run),
        })
    }

    /// Says whether they all passed.
    fn run_some(
        &self,
        tests: &mut TestSet,
        some: Vec<TestId>,
        made: &mut MarksMade,
        log: &mut Log,
    ) -> Result<bool> {
        if some.is_empty() {
            return Ok(true);
        }
        let run = tests.run(self.overlay, &TestFilter::Only(some.clone()), log)?;
        made.names = marks_in(&tests.executor.marks_folder());
        Ok(run.failure.is_none() && run.has_passed(&some))
    }

    fn near<'b>(&self, baseline: &'b Observation, at: FileLine) -> Option<ReachingTests<'b>> {
        let file = &self.change.files[at.file];
        ReachingTests::at(
            baseline,
            (&file.path, &file.new),
            &(at.line..at.line + 1),
            b"",
        )
    }

    /// Whether tests were seen in this line's function, and none near the line. A function in which
    /// none was seen may have run as a copy that is not watched.
    fn is_passed_by(&self, baseline: &Observation, at: FileLine) -> bool {
        let function = self.change.files[at.file]
            .new
            .outermost_function_at(at.line);
        let opening = function.and_then(|one| {
            self.near(
                baseline,
                FileLine {
                    line: one.lines.start,
                    ..at
                },
            )
        });
        opening.is_some_and(|tests| !tests.is_empty())
            && self
                .near(baseline, at)
                .is_some_and(|tests| tests.is_empty())
    }

    fn missing(&self, made: &MarksMade) -> impl Iterator<Item = Option<FileLine>> {
        let missing = self
            .marks
            .iter()
            .filter(|(mark, _)| !made.names.contains(*mark));
        missing.map(|&(_, line)| line)
    }

    fn near_missing_marks<'b>(
        &self,
        baseline: &'b Observation,
        made: &MarksMade,
    ) -> impl Iterator<Item = Option<ReachingTests<'b>>> {
        self.missing(made).map(|line| self.near(baseline, line?))
    }

    /// Returns `None` if they are not known, or are most of the tests.
    fn all_that_could_tell(&self, baseline: &Observation, made: &MarksMade) -> Option<Vec<TestId>> {
        let open_ended = self
            .open_ended
            .iter()
            .map(|&line| self.near(baseline, line));
        let mut all = ReachingTests::none(baseline);
        for near in self.near_missing_marks(baseline, made).chain(open_ended) {
            all.add(&near?);
        }
        all.if_few()
    }
}
