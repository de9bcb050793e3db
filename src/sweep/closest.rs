//! Names the tests that come closest to a survivor which none of them reaches.
//!
//! No run is made for this. A test that killed a mutant nearby, in the same function, got that far.

use super::reaching::callers_of;
use crate::grade::Findings;
use crate::mutant::{Catalogue, Mutant};
use crate::observation::Observation;
use crate::test_id::TestId;

const MOST_TESTS: usize = 3;

/// Returns the closest first. `baseline` may know of tests that only call the function.
pub fn tests_closest_to(
    survivor: &Mutant,
    catalogue: &Catalogue,
    findings: &Findings,
    baseline: &Observation,
) -> Vec<String> {
    let edit = &survivor.edits[0];
    let line = edit.lines[0].start;
    let Some(function) = survivor.source(edit).outermost_function_at(line) else {
        return Vec::new();
    };

    let mut near: Vec<(usize, &TestId)> = Vec::new();
    for (id, finding) in findings {
        // The revert of a hunk may be killed by a test of anything else in that hunk.
        if finding.killed_by.is_empty() || id.reverts_hunks() {
            continue;
        }
        let killed = &catalogue.mutant(id).edits[0];
        let start = killed.lines[0].start;
        if killed.file == edit.file && function.lines.contains(&start) {
            near.extend(
                finding
                    .killed_by
                    .iter()
                    .map(|test| (start.abs_diff(line), test)),
            );
        }
    }
    let callers = callers_of(survivor, baseline);
    near.extend(callers.iter().map(|test| (usize::MAX, test)));

    near.sort();
    let mut names = Vec::new();
    for (_, test) in near {
        let name = test.to_string();
        if names.len() < MOST_TESTS && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
