//! Tests of the rules of a written proof.

use super::*;
use crate::error::Result;
use crate::observation::RunFailure;
use PhaseName::{After, Clean, Inject, Weaken};
use PhaseStatus::{CompileError, DidNotRun, InfraError, Killed, Survived};

/// A proof whose phases must be run just as they are listed.
#[derive(Default)]
struct ScriptedProof {
    phases: Vec<(PhaseName, PhaseStatus)>,
    weakens: bool,
    runs_a_check: Option<bool>,
    holds_a_check: Option<bool>,
}

impl ScriptedProof {
    fn grade(mut self, phases: &[(PhaseName, PhaseStatus)]) -> ProofGrade {
        self.phases = phases.to_vec();
        let grade = grade_proof(&mut self).unwrap();
        assert_eq!(self.phases, [], "these phases were not run");
        grade
    }
}

impl ProofFacts for ScriptedProof {
    fn run_phase(&mut self, name: PhaseName) -> Result<PhaseStatus> {
        let (expected, status) = self.phases.remove(0);
        assert_eq!(name, expected);
        Ok(status)
    }

    fn weakens(&self) -> bool {
        self.weakens
    }

    fn runs_a_check(&mut self) -> Result<Option<bool>> {
        Ok(self.runs_a_check)
    }

    fn holds_a_check(&self) -> Result<Option<bool>> {
        Ok(self.holds_a_check)
    }
}

fn weakening() -> ScriptedProof {
    ScriptedProof {
        weakens: true,
        ..ScriptedProof::default()
    }
}

#[test]
fn a_kill_between_two_green_runs_proves_a_test() {
    let phases = [(Clean, Survived), (Inject, Killed), (After, Survived)];
    assert_eq!(
        ScriptedProof::default().grade(&phases),
        ProofGrade::RedProofed
    );
}

#[test]
fn the_weakened_test_must_let_the_defect_through() {
    for (weakened, expected) in [
        (Survived, ProofGrade::RedProofed),
        (Killed, ProofGrade::Unprovable(ProofCause::StillRed)),
        (
            CompileError,
            ProofGrade::Unprovable(ProofCause::CompileError),
        ),
    ] {
        let phases = [
            (Clean, Survived),
            (Inject, Killed),
            (Weaken, weakened),
            (After, Survived),
        ];
        assert_eq!(weakening().grade(&phases), expected);
    }
}

#[test]
fn a_red_without_the_edits_outweighs_the_other_phases() {
    let expected = ProofGrade::Unprovable(ProofCause::BaselineRed);
    assert_eq!(weakening().grade(&[(Clean, Killed)]), expected);
    for inject in [Killed, Survived, CompileError] {
        let phases = [(Clean, Survived), (Inject, inject), (After, Killed)];
        assert_eq!(ScriptedProof::default().grade(&phases), expected);
    }
}

#[test]
fn a_defect_that_stops_the_test_from_running_proves_nothing() {
    for (inject, cause) in [
        (CompileError, ProofCause::CompileError),
        (InfraError, ProofCause::InfraError),
        (DidNotRun, ProofCause::DidNotRun),
    ] {
        let phases = [(Clean, Survived), (Inject, inject), (After, Survived)];
        assert_eq!(weakening().grade(&phases), ProofGrade::Unprovable(cause));
    }
}

#[test]
fn a_test_that_stays_green_is_vacuous_only_if_it_is_known_to_check_nothing() {
    for (runs_a_check, holds_a_check, expected) in [
        (Some(false), Some(true), ProofGrade::Vacuous),
        (Some(true), Some(false), ProofGrade::Inert),
        (None, Some(false), ProofGrade::Vacuous),
        (None, None, ProofGrade::Inert),
    ] {
        let proof = ScriptedProof {
            runs_a_check,
            holds_a_check,
            ..weakening()
        };
        let phases = [(Clean, Survived), (Inject, Survived), (After, Survived)];
        assert_eq!(proof.grade(&phases), expected);
    }
}

#[test]
fn one_result_short_of_red_proofed_leaves_the_file_unproved() {
    let (good, bad) = (ProofResult::RedProofed, ProofResult::Inert);
    assert_eq!(ProofVerdict::of([good, good]).exit_status(), 0);
    assert_eq!(ProofVerdict::of([good, bad]).exit_status(), 1);
}

#[test]
fn a_phase_is_red_only_by_an_assertion_or_a_crash() {
    for (status, expected) in [
        (Status::Assertion, Killed),
        (crash("f"), Killed),
        (Status::Passed, Survived),
        (Status::Stuck, InfraError),
        (Status::Broken, DidNotRun),
        (Status::Skipped, DidNotRun),
    ] {
        let (found, _) = phase_status(Inject, &whole_run(status.clone()), &id("b"));
        assert_eq!(found, expected, "{status:?}");
    }
}

#[test]
fn another_tests_failure_counts_only_in_the_clean_phase() {
    let run = whole_run(Status::Assertion);
    assert_eq!(phase_status(Clean, &run, &id("a")).0, Killed);
    assert_eq!(phase_status(After, &run, &id("a")).0, Survived);
    assert_eq!(phase_status(Clean, &run, &id("absent")).0, DidNotRun);
}

#[test]
fn a_failed_run_is_red_only_if_it_died_after_the_test_failed() {
    for (failure, expected) in [
        (RunFailure::Died(String::new()), Killed),
        (RunFailure::Broken(String::new()), CompileError),
        (RunFailure::WrongCopy(String::new()), InfraError),
        (RunFailure::Timeout, InfraError),
    ] {
        let mut run = whole_run(Status::Assertion);
        run.failure = Some(failure);
        let (found, _) = phase_status(Inject, &run, &id("b"));
        assert_eq!(found, expected, "{:?}", run.failure);
    }
}
