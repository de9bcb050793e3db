//! The rules of a written proof: which phases it goes through, and what they show.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::observation::{Observation, RunFailure, Status, TestResult};
use crate::test_id::TestId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PhaseName {
    Clean,
    Inject,
    Weaken,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PhaseStatus {
    CompileError,
    InfraError,
    DidNotRun,
    /// Red.
    Killed,
    /// Green.
    Survived,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProofResult {
    RedProofed,
    Inert,
    Vacuous,
    Unprovable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProofCause {
    BaselineRed,
    CompileError,
    InfraError,
    DidNotRun,
    StillRed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProofVerdict {
    Proved,
    Unproved,
}

impl ProofVerdict {
    pub fn of(results: impl IntoIterator<Item = ProofResult>) -> Self {
        let mut results = results.into_iter();
        if results.all(|result| result == ProofResult::RedProofed) {
            Self::Proved
        } else {
            Self::Unproved
        }
    }

    pub fn exit_status(self) -> u8 {
        u8::from(self == Self::Unproved)
    }
}

/// What became of one proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofGrade {
    RedProofed,
    Inert,
    Vacuous,
    Unprovable(ProofCause),
}

impl ProofGrade {
    pub fn result(self) -> ProofResult {
        match self {
            Self::RedProofed => ProofResult::RedProofed,
            Self::Inert => ProofResult::Inert,
            Self::Vacuous => ProofResult::Vacuous,
            Self::Unprovable(_) => ProofResult::Unprovable,
        }
    }

    pub fn cause(self) -> Option<ProofCause> {
        match self {
            Self::Unprovable(cause) => Some(cause),
            Self::RedProofed | Self::Inert | Self::Vacuous => None,
        }
    }
}

/// What can be learnt about one proof.
pub trait ProofFacts {
    /// Runs the test with the edits of this phase.
    fn run_phase(&mut self, name: PhaseName) -> Result<PhaseStatus>;

    /// Whether the proof has edits that weaken its test.
    fn weakens(&self) -> bool;

    /// Whether the test runs a check with the defect in place, if its runner can tell.
    fn runs_a_check(&mut self) -> Result<Option<bool>>;

    /// Whether the test's source holds a check, if that can be read.
    fn holds_a_check(&self) -> Result<Option<bool>>;
}

/// Takes a proof through its phases. The test must be green, go red with the defect, go green once
/// it is weakened, and be green again without the edits.
pub fn grade_proof(facts: &mut impl ProofFacts) -> Result<ProofGrade> {
    let clean = facts.run_phase(PhaseName::Clean)?;
    if let Some(cause) = unless_green(clean, ProofCause::BaselineRed) {
        return Ok(ProofGrade::Unprovable(cause));
    }

    let grade = match facts.run_phase(PhaseName::Inject)? {
        PhaseStatus::Killed => grade_of_a_kill(facts)?,
        PhaseStatus::Survived => grade_of_a_survivor(facts)?,
        PhaseStatus::CompileError => ProofGrade::Unprovable(ProofCause::CompileError),
        PhaseStatus::InfraError => ProofGrade::Unprovable(ProofCause::InfraError),
        PhaseStatus::DidNotRun => ProofGrade::Unprovable(ProofCause::DidNotRun),
    };

    let after = facts.run_phase(PhaseName::After)?;
    match unless_green(after, ProofCause::BaselineRed) {
        Some(cause) => Ok(ProofGrade::Unprovable(cause)),
        None => Ok(grade),
    }
}

/// If the weakened test is red too, something else than its check catches the defect.
fn grade_of_a_kill(facts: &mut impl ProofFacts) -> Result<ProofGrade> {
    if facts.weakens() {
        let weakened = facts.run_phase(PhaseName::Weaken)?;
        if let Some(cause) = unless_green(weakened, ProofCause::StillRed) {
            return Ok(ProofGrade::Unprovable(cause));
        }
    }
    Ok(ProofGrade::RedProofed)
}

/// A test is vacuous only if it is known to check nothing. What it ran outweighs what it holds.
fn grade_of_a_survivor(facts: &mut impl ProofFacts) -> Result<ProofGrade> {
    let has_check = match facts.runs_a_check()? {
        Some(ran_one) => Some(ran_one),
        None => facts.holds_a_check()?,
    };
    match has_check {
        Some(false) => Ok(ProofGrade::Vacuous),
        Some(true) | None => Ok(ProofGrade::Inert),
    }
}

/// Says what went wrong in a phase that should have been green. `if_red` is what a red means there.
fn unless_green(status: PhaseStatus, if_red: ProofCause) -> Option<ProofCause> {
    match status {
        PhaseStatus::Survived => None,
        PhaseStatus::Killed => Some(if_red),
        PhaseStatus::CompileError => Some(ProofCause::CompileError),
        PhaseStatus::InfraError => Some(ProofCause::InfraError),
        PhaseStatus::DidNotRun => Some(ProofCause::DidNotRun),
    }
}

/// Returns the status that a run gives to a phase of the proof of `test`, and what the test or the
/// compiler said. The first rule that holds decides.
pub fn phase_status(name: PhaseName, run: &Observation, test: &TestId) -> (PhaseStatus, String) {
    if let Some(RunFailure::Broken(why)) = &run.failure {
        return (PhaseStatus::CompileError, why.clone());
    }

    let own: Vec<&TestResult> = run
        .tests
        .iter()
        .filter(|result| result.id.is_within(test))
        .collect();
    let any_passed = own.iter().any(|result| result.status == Status::Passed);
    let any_failed = own.iter().any(|result| result.status.is_failure());
    // A failure that was reported stands even if the process then died.
    let failures_count = matches!(run.failure, None | Some(RunFailure::Died(_)));
    if failures_count
        && (any_passed || any_failed)
        && let Some(failed) = failure_that_turns_red(name, run, &own)
    {
        return (
            PhaseStatus::Killed,
            format!("{}: {}", failed.id, failed.message),
        );
    }

    if let Some(failure) = &run.failure {
        return (PhaseStatus::InfraError, failure.to_string());
    }
    if any_passed && !any_failed {
        return (PhaseStatus::Survived, String::new());
    }
    if own.iter().any(|result| result.status == Status::Stuck) {
        return (PhaseStatus::InfraError, RunFailure::Timeout.to_string());
    }
    let message = match own.iter().find(|result| !result.message.is_empty()) {
        Some(result) => result.message.clone(),
        None => format!("{test} was skipped or not found"),
    };
    (PhaseStatus::DidNotRun, message)
}

/// The test's own assertion or crash turns any phase red. In the clean phase, so does any failure.
fn failure_that_turns_red<'a>(
    name: PhaseName,
    run: &'a Observation,
    own: &[&'a TestResult],
) -> Option<&'a TestResult> {
    for &result in own {
        if matches!(result.status, Status::Assertion | Status::Crash(_)) {
            return Some(result);
        }
    }
    if name == PhaseName::Clean {
        return run.tests.iter().find(|result| result.status.is_failure());
    }
    None
}
