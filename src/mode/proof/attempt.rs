//! Runs the phases of one proof as `grade` asks for them, and words the result.

use std::collections::BTreeSet;
use std::time::Duration;

use super::fit::Proof;
use crate::engine::{Executor, RunContext, RunOptions};
use crate::error::{Error, Result, WithinBudget};
use crate::grade::{self, PhaseName, PhaseStatus, ProofCause, ProofFacts, ProofGrade};
use crate::mutant::patch;
use crate::observation::{Observation, RunFailure, TestFilter};
use crate::overlay::Overlay;
use crate::process::Log;
use crate::project::Project;
use crate::receipt::{Phase, Proved, word};
use crate::runner::Watch;

/// Runs a proof, and returns its part of the receipt. `number` goes into the names of its logs.
pub fn attempt(
    run_context: &RunContext,
    executor: &mut dyn Executor,
    project: &Project,
    proof: &Proof,
    number: usize,
) -> Result<Proved> {
    let mut attempt = ProofAttempt {
        run_context,
        executor,
        project,
        proof,
        number,
        phases: Vec::new(),
        time_bound: run_context.baseline_time(),
    };
    let grade = grade::grade_proof(&mut attempt)?;

    let mut diff = String::new();
    for (path, edited) in &proof.inject {
        diff += &patch(path, Some(&project.text(path)?), edited.as_deref());
    }
    let entry = proof.entry.clone();
    Ok(Proved {
        id: entry.id,
        test: entry.test,
        note: entry.note,
        watches: entry.watches,
        blind_to: entry.blind_to,
        package: entry.package,
        result: grade.result(),
        cause: grade.cause(),
        fix: fix(grade, &attempt.phases),
        path: proof.first_edit.path.to_string(),
        line: proof.first_edit.line,
        diff,
        phases: attempt.phases,
    })
}

/// Says in one line what to do about a proof's grade.
fn fix(grade: ProofGrade, phases: &[Phase]) -> String {
    let cause = match grade {
        ProofGrade::RedProofed => return String::new(),
        ProofGrade::Inert => {
            return "give the test an input and a check that this defect breaks".to_owned();
        }
        ProofGrade::Vacuous => return "give the test a check that runs".to_owned(),
        ProofGrade::Unprovable(cause) => cause,
    };
    let advice = match cause {
        ProofCause::BaselineRed => "make the test's module green first",
        ProofCause::CompileError => "write edits that compile",
        ProofCause::InfraError => "see that the test meets the defect, and finishes",
        ProofCause::DidNotRun => "see that the test exists and gets to run",
        ProofCause::StillRed => {
            "the weakened test fails too, so its check is not what catches the defect"
        }
    };
    let last_not_green = phases
        .iter()
        .rfind(|phase| phase.status != PhaseStatus::Survived);
    let said = last_not_green.and_then(|phase| phase.message.lines().next());
    format!("{advice}: {}", said.unwrap_or_default())
}

struct ProofAttempt<'a> {
    run_context: &'a RunContext<'a>,
    executor: &'a mut dyn Executor,
    project: &'a Project,
    proof: &'a Proof,
    number: usize,
    /// These have run so far.
    phases: Vec<Phase>,
    /// Once the clean phase has run, this follows from how long that took.
    time_bound: Duration,
}

impl ProofAttempt<'_> {
    /// Describes a copy of an injected file that the tests load, and that the defect is not in.
    fn other_copy(&mut self) -> Result<Option<String>> {
        let files: Vec<_> = self.proof.inject.keys().collect();
        let time = self.run_context.baseline_time();
        let found = self.executor.other_copy(&files, &TestFilter::All, time);
        Ok(found
            .within_budget()?
            .unwrap_or(Some(Error::budget_spent().message)))
    }
}

impl ProofFacts for ProofAttempt<'_> {
    fn run_phase(&mut self, name: PhaseName) -> Result<PhaseStatus> {
        let test = &self.proof.test.id;
        let overlay = match name {
            PhaseName::Clean | PhaseName::After => &Overlay::new(),
            PhaseName::Inject => &self.proof.inject,
            PhaseName::Weaken => &self.proof.weaken,
        };
        // The clean phase runs the test's whole module. The others run the test alone, so that no
        // neighbour can stop it.
        let filter = match name {
            PhaseName::Clean => TestFilter::All,
            _ => TestFilter::Only(vec![test.clone()]),
        };
        let module = BTreeSet::from([test.file.clone()]);
        let options = RunOptions::new(&filter, self.time_bound).in_modules(&module);
        let mut log = Log::default();
        let run = self
            .executor
            .run(overlay, options, &mut log)
            .within_budget()?;
        let run = run.unwrap_or_else(|| {
            Observation::failed(RunFailure::Died(Error::budget_spent().message))
        });
        if name == PhaseName::Clean {
            self.time_bound = self.run_context.mutant_time(run.took);
        }

        let (mut status, mut message) = grade::phase_status(name, &run, test);
        if (name, status) == (PhaseName::Inject, PhaseStatus::Survived)
            && let Some(how) = self.other_copy()?
        {
            (status, message) = (PhaseStatus::InfraError, how);
        }
        let log_name = format!("{}-{}", self.number, word(name));
        self.run_context.logs.append(&log_name, &log)?;
        self.phases.push(Phase {
            name,
            status,
            message,
            log: self.run_context.logs.path(&log_name),
        });
        Ok(status)
    }

    fn weakens(&self) -> bool {
        self.proof.entry.weakens()
    }

    /// This takes a run of its own, as watching slows a test and could turn it red.
    fn runs_a_check(&mut self) -> Result<Option<bool>> {
        let filter = TestFilter::Only(vec![self.proof.test.id.clone()]);
        let options = RunOptions::new(&filter, self.time_bound).watching(Watch::Checks);
        let run = self
            .executor
            .run(&self.proof.inject, options, &mut Log::default())
            .within_budget()?
            .unwrap_or_default();
        // One case that ran a check is enough.
        Ok(run.tests.iter().filter_map(|result| result.checked).max())
    }

    fn holds_a_check(&self) -> Result<Option<bool>> {
        let test = &self.proof.test;
        let Some(written) = &test.written else {
            return Ok(None);
        };
        let source = self.project.source(&test.id.file)?;
        Ok(Some(source.holds_a_check(&written.function)))
    }
}
