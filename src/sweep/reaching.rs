//! Chooses, by the baseline's coverage, the tests that can get to some code.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use bstr::ByteSlice;

use crate::grade::{BaselineTests, TrialHints};
use crate::mutant::{self, Mutant};
use crate::observation::{Observation, Status};
use crate::path::RepoPath;
use crate::syntax::{LineRange, Source};
use crate::test_id::TestId;

/// Leaving tests out must save at least this, to be worth one more run.
const LEAST_SAVING: Duration = Duration::from_millis(200);
/// A mutant that no test gets to still faces this many by itself, in case it does not load.
const FEWEST_TESTS: usize = 1;

/// Some tests of a baseline, by their places in it.
pub struct ReachingTests<'a> {
    baseline: &'a Observation,
    /// These were seen to get there.
    seen: BTreeSet<usize>,
}

impl<'a> ReachingTests<'a> {
    pub fn none(baseline: &'a Observation) -> Self {
        Self {
            baseline,
            seen: BTreeSet::new(),
        }
    }

    /// Returns the tests for which an edit of these lines can matter, if they are known.
    pub fn at(
        baseline: &'a Observation,
        (path, source): (&RepoPath, &Source),
        lines: &LineRange,
        new_lines: &[u8],
    ) -> Option<Self> {
        let (coverage, mut found) = (baseline.coverage.as_ref()?, Self::none(baseline));
        for statements in source.statements_before(lines, new_lines)? {
            found.seen.extend(coverage.tests_of(path, &statements)?);
        }
        Some(found)
    }

    fn of_mutant(baseline: &'a Observation, mutant: &Mutant) -> Option<Self> {
        let mut found = Self::none(baseline);
        for edit in &mutant.edits {
            let (path, source) = (&mutant.change.files[edit.file].path, mutant.source(edit));
            for (lines, splice) in edit.lines.iter().zip(&edit.splices) {
                let new_lines = match splice.text.split_once_str("\n") {
                    _ if source.lines.before(splice.range.start).is_empty() => &splice.text[..],
                    Some((_, later_lines)) => later_lines,
                    None => &[],
                };
                found.add(&Self::at(baseline, (path, source), lines, new_lines)?);
            }
        }
        Some(found)
    }

    pub fn add(&mut self, others: &Self) {
        self.seen.extend(&others.seen);
    }

    /// Whether no test was seen to get there.
    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    pub fn seen(&self) -> Vec<TestId> {
        self.passing(&self.seen)
    }

    /// Returns these and the tests that may run any code unseen, unless that is most of the run.
    pub fn if_few(&self) -> Option<Vec<TestId>> {
        let places = &self.seen | &self.baseline.coverage.as_ref()?.unseen;
        let time = |place: usize| self.baseline.tests[place].took.unwrap_or_default();
        let own: Duration = places.iter().copied().map(time).sum();
        let all: Duration = (0..self.baseline.tests.len()).map(time).sum();
        (all - own >= LEAST_SAVING.max(own / 2)).then(|| self.passing(&places))
    }

    /// Returns those of these tests that were seen to get there, if the others take long.
    fn among_if_quicker(&self, tests: &[TestId]) -> Option<Vec<TestId>> {
        let tests: HashSet<&TestId> = tests.iter().collect();
        let results = self.baseline.tests.iter().enumerate();
        let results = results.filter(|(_, result)| tests.contains(&result.id));
        let (near, others): (Vec<_>, Vec<_>) =
            results.partition(|(place, _)| self.seen.contains(place));
        let saving: Duration = others.iter().filter_map(|(_, result)| result.took).sum();
        (saving >= LEAST_SAVING).then(|| near.iter().map(|(_, result)| result.id.clone()).collect())
    }

    fn passing(&self, places: &BTreeSet<usize>) -> Vec<TestId> {
        let tests = places.iter().map(|&place| &self.baseline.tests[place]);
        let passed = tests.filter(|test| test.status == Status::Passed);
        passed.map(|test| test.id.clone()).collect()
    }
}

/// Returns the tests that were seen to run the function of this mutant's first edit.
pub fn callers_of(mutant: &Mutant, baseline: &Observation) -> Vec<TestId> {
    let edit = &mutant.edits[0];
    let (path, source) = (&mutant.change.files[edit.file].path, mutant.source(edit));
    let callers = source
        .outermost_function_at(edit.lines[0].start)
        .and_then(|function| {
            let signature = function.lines.start..function.lines.start + 1;
            ReachingTests::at(baseline, (path, source), &signature, b"")
        });
    callers.map_or(Vec::new(), |tests| tests.seen())
}

pub fn hints_for(mutant: &Mutant, baseline: &Observation, judges: &BaselineTests) -> TrialHints {
    let reaching = ReachingTests::of_mutant(baseline, mutant);
    let near = reaching
        .as_ref()
        .and_then(|tests| tests.among_if_quicker(&judges.edited));
    TrialHints {
        past_killer: None,
        near,
        reaching: tests_to_face_alone(mutant, reaching, baseline, judges),
    }
}

/// Returns the tests that this mutant must face by itself, if it may share its run of the others.
fn tests_to_face_alone(
    mutant: &Mutant,
    reaching: Option<ReachingTests>,
    baseline: &Observation,
    judges: &BaselineTests,
) -> Option<Vec<TestId>> {
    // Where the tests are quick, it does not even pay to leave them all out.
    ReachingTests::none(baseline).if_few()?;
    let reaching = reaching.and_then(|tests| tests.if_few());
    // What no test should mind can hardly make up for another mutant.
    let if_harmless = || mutant::harmless_reason(mutant).map(|_reason| judges.edited.clone());
    let tests = reaching.or_else(if_harmless)?;
    if tests.is_empty() {
        return Some(judges.passed.iter().take(FEWEST_TESTS).cloned().collect());
    }
    judges.is_proper_part(&tests).then_some(tests)
}
