//! Says whether a commit fails the check. That changes its exit status, and never its verdict.

use std::collections::BTreeSet;

use super::baseline::RunStatus;
use super::finding::Cause;
use super::verdict::Verdict;
use crate::settings::FailOn;

const DEFAULT: [FailOn; 2] = [FailOn::Survivor, FailOn::NoTests];

/// What a team has chosen to fail on.
#[derive(Clone, Debug)]
pub struct Policy(BTreeSet<FailOn>);

/// All that a policy looks at in one commit.
#[derive(Clone, Debug)]
pub struct PolicyFacts {
    pub verdict: Verdict,
    pub baseline: RunStatus,
    /// Whether some language has hunks to witness and no test to run.
    pub lacks_tests: bool,
    pub has_shown_survivor: bool,
    /// These are the causes of the inconclusive rows.
    pub causes: Vec<Cause>,
    pub has_waiver: bool,
}

impl Policy {
    pub fn new(fail_on: Option<&[FailOn]>, strict: bool) -> Self {
        let mut chosen = BTreeSet::from_iter(fail_on.unwrap_or(&DEFAULT).iter().copied());
        if strict {
            chosen.insert(FailOn::Inconclusive);
        }
        Self(chosen)
    }

    /// Returns those of the chosen conditions that hold.
    pub fn failed_on(&self, facts: &PolicyFacts) -> Vec<FailOn> {
        let chosen = self.0.iter().copied();
        chosen.filter(|&condition| facts.meet(condition)).collect()
    }
}

impl PolicyFacts {
    fn meet(&self, condition: FailOn) -> bool {
        match condition {
            FailOn::Survivor => self.verdict == Verdict::Undriven,
            FailOn::Shown => self.has_shown_survivor,
            FailOn::NoTests => self.verdict == Verdict::NoTests,
            FailOn::NotRun => self.did_not_really_happen(),
            FailOn::Inconclusive => self.verdict == Verdict::Inconclusive,
            FailOn::Waiver => self.has_waiver,
        }
    }

    fn did_not_really_happen(&self) -> bool {
        // A survivor in one language takes the verdict from another that has no tests at all.
        let hides_missing_tests = self.lacks_tests && self.verdict != Verdict::NoTests;
        let was_not_met =
            |cause: &Cause| matches!(cause, Cause::DidNotRun | Cause::WrongCopy | Cause::Budget);
        self.baseline.is_worse_than_green()
            || hides_missing_tests
            || self.causes.iter().any(was_not_met)
    }
}

pub fn exit_status(failed_on: &[FailOn]) -> u8 {
    u8::from(!failed_on.is_empty())
}
