//! Runs written proofs: inject the defect and see the test go red; weaken the test and see it go green; restore.

mod file;
mod lint;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::time::Duration;

pub use file::Written;
pub use lint::lint;

use super::{Invocation, ModeResult, short};
use crate::engine::{Engine, Executor, RunContext, RunOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::mutant::patch;
use crate::observation::{Observation, RunFailure, Status, TestFilter};
use crate::overlay::Overlay;
use crate::path::RepoPath;
use crate::process::Log;
use crate::project::{Project, plan_for_tests};
use crate::receipt::{
    Body, Phase, PhaseName, PhaseStatus, ProofCause, ProofReceipt, ProofResult, ProofVerdict,
    Proved, Sealed, word,
};
use crate::runner::Watch;

use crate::test_id::TestId;
use file::{Proof, ProofsFile};

#[derive(Debug, Default)]
pub struct ProofRequest {
    /// All entries, where empty.
    pub ids: Vec<String>,
    pub commit: Option<String>,
    pub file: Option<PathBuf>,
    pub allow_dirty: bool,
}

pub fn prove(invocation: &Invocation, request: &ProofRequest) -> Result<Sealed> {
    let commit = invocation
        .repo
        .resolve(request.commit.as_deref().unwrap_or("HEAD"))?;
    let (project, own_file) = (invocation.project(commit.tree)?, RepoPath::new(file::NAME));
    if !request.allow_dirty && invocation.repo.workdir().is_some() {
        refuse_uncommitted_work(invocation, &project)?;
    }
    if request.file.is_none() && !project.tree.has(&own_file) {
        let message = format!("commit {} has no {own_file}", short(commit.id));
        return Err(Error::new(
            ErrorKind::BadProof,
            message,
            "commit one, or name a file with --file",
        ));
    }
    let written = ProofsFile::read(request.file.as_deref(), &project)?;
    let is_stand_in = project.tree.has(&own_file)
        && ProofsFile::read(None, &project)
            .ok()
            .is_none_or(|own| own.text != written.text);
    let proofs = written.proofs(&request.ids, &project)?;

    invocation.record(
        &format!("proof-{}", short(commit.id)),
        Some(commit.id),
        |work| {
            work.progress.expect(proofs.len(), "proofs");
            let (mut engines, mut proved) = (BTreeMap::new(), Vec::new());
            for (number, proof) in proofs.iter().enumerate() {
                let engine = match engines.entry(proof.test.language) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => {
                        let own = || {
                            proofs
                                .iter()
                                .filter(|other| other.test.language == proof.test.language)
                        };
                        let plan = plan_for_tests(
                            &own().map(|proof| &proof.test).collect::<Vec<_>>(),
                            own().flat_map(|proof| proof.inject.keys()),
                        );
                        place.insert(Engine::open_plain(
                            work,
                            &project,
                            proof.test.language,
                            &plan,
                        )?)
                    }
                };
                proved.push(
                    Attempt {
                        work,
                        engine,
                        proof,
                        number,
                        phases: Vec::new(),
                        time: work.baseline_time(),
                    }
                    .run(&project)?,
                );
                work.progress.advance();
            }
            let is_proved = proved
                .iter()
                .all(|proof| proof.result == ProofResult::RedProofed);
            let receipt = ProofReceipt {
                commit: commit.id.to_string(),
                tree: commit.tree.to_string(),
                at_head: invocation
                    .repo
                    .head()?
                    .is_some_and(|head| head.id == commit.id),
                verdict: if is_proved {
                    ProofVerdict::Proved
                } else {
                    ProofVerdict::Unproved
                },
                restored: proved.iter().flat_map(|proof| &proof.phases).all(|phase| {
                    phase.name != PhaseName::After || phase.status == PhaseStatus::Survived
                }),
                partial: is_stand_in || proofs.len() < written.entries().count(),
                proofs: proved,
            };
            Ok(ModeResult {
                body: Body::Proof(receipt),
                exit_status: u8::from(!is_proved),
                versions: engines
                    .values()
                    .flat_map(|engine| engine.runner().versions())
                    .collect(),
            })
        },
    )
}

fn refuse_uncommitted_work(invocation: &Invocation, project: &Project) -> Result<()> {
    let dirty = |what: String| {
        let hint = "commit that work, or prove the commit as it is with --allow-dirty";
        Error::new(
            ErrorKind::DirtyTree,
            format!("{what}, and a proof is of a commit"),
            hint,
        )
    };
    for path in invocation
        .repo
        .uncommitted_paths()
        .map_err(|conflict| dirty(conflict.message))?
    {
        if project.tree.has(&path) || path.name() == file::NAME || project.counts_as_code(&path)? {
            return Err(dirty(format!("{path} has uncommitted changes")));
        }
    }
    Ok(())
}

struct Attempt<'a> {
    work: &'a RunContext<'a>,
    engine: &'a mut dyn Executor,
    proof: &'a Proof,
    number: usize,
    phases: Vec<Phase>,
    time: Duration,
}

impl Attempt<'_> {
    fn run(mut self, project: &Project) -> Result<Proved> {
        let (proof, entry) = (self.proof, &self.proof.entry);
        let (result, cause) = self.conclude(project)?;
        let telling = self
            .phases
            .iter()
            .rfind(|phase| phase.status != PhaseStatus::Survived)
            .map_or("", |phase| &phase.message);
        let fix = match (result, cause) {
            (ProofResult::Inert, _) => {
                "give the test an input and a check that this defect breaks".to_owned()
            }
            (ProofResult::Vacuous, _) => "give the test a check that runs".to_owned(),
            (_, Some(ProofCause::BaselineRed)) => {
                format!("make the test's module green first: {telling}")
            }
            (_, Some(ProofCause::CompileError)) => format!("write edits that compile: {telling}"),
            (_, Some(ProofCause::InfraError)) => {
                format!("choose a defect that lets the test finish: {telling}")
            }
            (_, Some(ProofCause::DidNotRun)) => {
                format!("see that the test exists and gets to run: {telling}")
            }
            (_, Some(ProofCause::StillRed)) => {
                format!(
                    "the weakened test fails too, so its check is not what catches the defect: {telling}"
                )
            }
            (_, None) => String::new(),
        };
        let diffs = proof
            .inject
            .iter()
            .map(|(path, text)| Ok(patch(path, Some(&project.text(path)?), text.as_deref())));
        Ok(Proved {
            id: entry.id.clone(),
            test: entry.test.clone(),
            note: entry.note.clone(),
            watches: entry.watches.clone(),
            blind_to: entry.blind_to.clone(),
            package: entry.package.clone(),
            result,
            cause,
            fix: fix.lines().next().unwrap_or_default().to_owned(),
            path: proof.place.0.to_string(),
            line: proof.place.1,
            diff: diffs.collect::<Result<_>>()?,
            phases: self.phases,
        })
    }

    fn conclude(&mut self, project: &Project) -> Result<(ProofResult, Option<ProofCause>)> {
        let proof = self.proof;
        // What went wrong in a phase that should have been green, where `red` is what a red would mean.
        let fault = |status, red| match status {
            PhaseStatus::Survived => None,
            PhaseStatus::Killed => Some(red),
            PhaseStatus::CompileError => Some(ProofCause::CompileError),
            PhaseStatus::InfraError => Some(ProofCause::InfraError),
            PhaseStatus::DidNotRun => Some(ProofCause::DidNotRun),
        };
        let (clean, run) = self.phase(PhaseName::Clean, &Overlay::new())?;
        if let Some(cause) = fault(clean, ProofCause::BaselineRed) {
            return Ok((ProofResult::Unprovable, Some(cause)));
        }
        self.time = self.work.mutant_time(run.took);
        let (inject, _) = self.phase(PhaseName::Inject, &proof.inject)?;
        let watched = if inject == PhaseStatus::Survived {
            self.runs_a_check()?
        } else {
            None
        };
        let cause = match (inject, &proof.weaken) {
            (PhaseStatus::Killed, Some(weakened)) => fault(
                self.phase(PhaseName::Weaken, weakened)?.0,
                ProofCause::StillRed,
            ),
            (PhaseStatus::Killed, None) => None,
            (status, _) => fault(status, ProofCause::StillRed),
        };
        let after = fault(
            self.phase(PhaseName::After, &Overlay::new())?.0,
            ProofCause::BaselineRed,
        );
        if let Some(cause) = after.or(cause) {
            return Ok((ProofResult::Unprovable, Some(cause)));
        }
        if inject == PhaseStatus::Killed {
            return Ok((ProofResult::RedProofed, None));
        }
        let source = project.source(&proof.test.id.file)?;
        let has_check = watched.or(proof
            .test
            .written
            .as_ref()
            .map(|written| source.holds_a_check(&written.function)));
        Ok((
            if has_check == Some(false) {
                ProofResult::Vacuous
            } else {
                ProofResult::Inert
            },
            None,
        ))
    }

    /// This takes a run of its own, as watching slows a test and could turn it red.
    fn runs_a_check(&mut self) -> Result<Option<bool>> {
        let filter = TestFilter::Only(vec![self.proof.test.id.clone()]);
        let order = RunOptions::new(&filter, self.time).watching(Watch::Checks);
        let run = self
            .engine
            .run(&self.proof.inject, order, &mut Log::default())?;
        Ok(run.tests.iter().filter_map(|result| result.checked).max())
    }

    /// The clean phase runs the test's whole module. The others run the test alone, so no neighbour can stop it.
    fn phase(&mut self, name: PhaseName, overlay: &Overlay) -> Result<(PhaseStatus, Observation)> {
        let (test, mut log) = (&self.proof.test.id, Log::default());
        let (filter, module) = (
            if name == PhaseName::Clean {
                TestFilter::All
            } else {
                TestFilter::Only(vec![test.clone()])
            },
            [test.file.clone()].into(),
        );
        let order = RunOptions::new(&filter, self.time).in_modules(&module);
        let run = self.engine.run(overlay, order, &mut log)?;
        let (status, message) = status(&run, test, name == PhaseName::Clean);
        let log_name = format!("{}-{}", self.number + 1, word(name));
        self.work.logs.append(&log_name, &log)?;
        self.phases.push(Phase {
            name,
            status,
            message,
            log: self.work.logs.path(&log_name),
        });
        Ok((status, run))
    }
}

/// With `is_clean`, any failure in the run makes it red.
fn status(run: &Observation, test: &TestId, is_clean: bool) -> (PhaseStatus, String) {
    let own = || run.tests.iter().filter(|result| result.id.is_within(test));
    let red = own().find(|result| matches!(result.status, Status::Assertion | Status::Crash(_)));
    let red = red.or_else(|| {
        run.tests
            .iter()
            .find(|result| is_clean && result.status.is_failure())
    });
    let has_passed = own().any(|result| result.status == Status::Passed)
        && own().all(|result| !result.status.is_failure());
    let has_run = own().any(|result| result.status == Status::Passed || result.status.is_failure());
    match (&run.failure, red) {
        (Some(RunFailure::Broken(why)), _) => (PhaseStatus::CompileError, why.clone()),
        (Some(RunFailure::Died(_)) | None, Some(red)) if has_run => {
            (PhaseStatus::Killed, format!("{}: {}", red.id, red.message))
        }
        (Some(failure), _) => (PhaseStatus::InfraError, failure.to_string()),
        (None, _) if has_passed => (PhaseStatus::Survived, String::new()),
        (None, _) if own().any(|result| result.status == Status::Stuck) => {
            (PhaseStatus::InfraError, RunFailure::Timeout.to_string())
        }
        (None, _) => (
            PhaseStatus::DidNotRun,
            own()
                .map(|result| result.message.clone())
                .find(|said| !said.is_empty())
                .unwrap_or_else(|| format!("{test} was skipped or not found")),
        ),
    }
}
