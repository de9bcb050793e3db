//! Says which failures are of a kind that kills.

use super::replay::{Replay, TrialRequest};
use crate::grade::finding::Evidence;
use crate::grade::rules::CrashRules;
use crate::observation::{Observation, Status, TestResult};
use crate::test_id::TestId;

/// A failure that is a kill if it can be confirmed.
#[derive(Clone, Copy)]
pub struct Suspect<'a> {
    pub test: &'a TestResult,
    pub evidence: Evidence,
}

impl Suspect<'_> {
    pub fn passes_in(&self, run: &Observation) -> bool {
        run.status(&self.test.id) == Some(&Status::Passed)
    }

    pub fn fails_in(&self, run: &Observation) -> bool {
        run.status(&self.test.id).is_some_and(Status::is_failure)
    }

    pub fn fails_alike_in(&self, run: &Observation) -> bool {
        run.status(&self.test.id) == Some(&self.test.status)
    }
}

/// Returns the suspects of this run on the mutant, with the strongest evidence first.
pub fn suspects<'a>(
    replay: &mut Replay<'a>,
    run: &'a Observation,
) -> Result<Vec<Suspect<'a>>, TrialRequest> {
    let rules = replay.tests.crashes;
    let failed: Vec<&TestResult> = run
        .tests
        .iter()
        .filter(|test| test.status.is_failure() && replay.has_a_say(&test.id))
        .collect();

    let to_compare: Vec<TestId> = failed
        .iter()
        .filter(|test| depends_on_parent(&test.status, rules))
        .map(|test| test.id.clone())
        .collect();
    // A failed assertion outranks any crash, so then the parent is not worth a run.
    let has_assertion = failed.iter().any(|test| test.status == Status::Assertion);
    let parent = if to_compare.is_empty() || has_assertion {
        &Observation::default()
    } else {
        replay.ask(TrialRequest::Parent(to_compare))?
    };

    let mut suspects = Vec::new();
    for test in failed {
        let parent_fails_alike = parent.status(&test.id) == Some(&test.status);
        if let Some(evidence) = evidence(&test.status, parent_fails_alike, rules) {
            suspects.push(Suspect { test, evidence });
        }
    }
    suspects.sort_by_key(|suspect| suspect.evidence);
    Ok(suspects)
}

fn depends_on_parent(status: &Status, rules: CrashRules) -> bool {
    evidence(status, true, rules) != evidence(status, false, rules)
}

/// A failed assertion kills. A crash kills if it reproduces the parent's, or where all crashes
/// count. A missing name is a crash only if the parent misses it too. A broken test never kills.
/// A stub has no bug to reproduce: a test that calls one only asks for code that is not there.
fn evidence(status: &Status, parent_fails_alike: bool, rules: CrashRules) -> Option<Evidence> {
    let is_crash = match status {
        Status::Assertion => return Some(Evidence::Assertion),
        Status::Crash(_) => true,
        Status::Missing(_) => parent_fails_alike,
        _ => false,
    };
    let is_stub = matches!(status, Status::Crash(site) if site.is_stub);
    let is_comparable = !is_stub && (rules.trusts_unplaced || !status.is_unplaced_crash());
    if is_crash && is_comparable && parent_fails_alike && rules.reproduced_kills {
        Some(Evidence::Reproduced)
    } else if is_crash && rules.any_kills {
        Some(Evidence::Crash)
    } else {
        None
    }
}
