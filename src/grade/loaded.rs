//! The rule for a file that the product loads or is built from.
//!
//! Such a file can earn credit, and is never accused: a hunk whose revert is killed gets its row,
//! and the file is otherwise named as one that the verdict is blind to.

use super::baseline::RunStatus;
use super::conclusion::ParentFacts;
use super::finding::{Finding, Grade};
use crate::error::Result;

/// Whether a file with so many hunks first has them all reverted at once. If that survives, they are
/// not tried one by one, which may cost a build for each.
pub fn is_first_reverted_whole(hunks: usize) -> bool {
    hunks > 2
}

/// What the reverts of loaded files add to the result of a language's code.
pub struct LoadedConclusion {
    /// These are the places, among the findings, of those that get a row.
    pub rows: Vec<usize>,
    pub parent: RunStatus,
}

/// `parent` is how the tests did on the parent, if the rows of the code have asked that already.
pub fn conclude_loaded(
    findings: &[Finding],
    mut parent: RunStatus,
    facts: &mut impl ParentFacts,
) -> Result<LoadedConclusion> {
    let mut rows = Vec::new();
    let mut killers = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        if finding.grade == Grade::Killed {
            rows.push(index);
            killers.extend_from_slice(&finding.killed_by);
        }
    }
    if rows.is_empty() || parent != RunStatus::NotRun {
        return Ok(LoadedConclusion { rows, parent });
    }

    parent = facts.status(&killers)?;
    if parent == RunStatus::Green {
        parent = match facts.status_in_rest_of_suite(&killers)? {
            None | Some(RunStatus::Empty) => RunStatus::Green,
            Some(status) => status,
        };
    }
    // Tests that pass on the parent drive nothing, and there is no code to accuse of that.
    if parent == RunStatus::Green {
        rows.clear();
        parent = RunStatus::NotRun;
    }
    Ok(LoadedConclusion { rows, parent })
}

/// What became of the hunks of one loaded file.
pub struct LoadedTally {
    /// This is 0 for a file that could not be cut into hunks.
    pub hunks: usize,
    pub skipped: usize,
    pub killed: usize,
}

impl LoadedTally {
    /// Whether the verdict covers all that changed in the file. If not, it is blind to the file.
    pub fn is_covered(&self) -> bool {
        self.hunks > 0 && self.skipped + self.killed == self.hunks
    }
}
