//! Runs written proofs. Each injects a defect to see its test go red, weakens the test to see it go
//! green, and restores both.

mod attempt;
mod document;
mod file;
mod fit;
mod lint;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

pub use document::ProofsDocument;
pub use lint::lint;

use super::invocation::{Invocation, ModeResult};
use crate::engine::{Engine, RunContext};
use crate::error::{Error, ErrorKind, Result};
use crate::git::Commit;
use crate::grade::{PhaseName, PhaseStatus, ProofVerdict};
use crate::path::RepoPath;
use crate::project::{LanguageId, Project, plan_for_tests};
use crate::receipt::{Body, ProofReceipt, Proved, Sealed, short};
use crate::runner::TestPlan;
use file::{FILE_NAME, ProofsFile};
use fit::Proof;

#[derive(Debug, Default)]
pub struct ProofRequest {
    /// Where this is empty, all entries are run.
    pub ids: Vec<String>,
    pub commit: Option<String>,
    pub file: Option<PathBuf>,
    pub allow_dirty: bool,
}

pub fn prove(invocation: &Invocation, request: &ProofRequest) -> Result<Sealed> {
    let _budget = invocation.start_budget();
    let revision = request.commit.as_deref().unwrap_or("HEAD");
    let commit = invocation.repo.resolve(revision)?;
    let project = invocation.project(commit.tree)?;
    if !request.allow_dirty && invocation.repo.workdir().is_some() {
        refuse_uncommitted_work(invocation, &project)?;
    }

    let has_own_file = project.tree.has(&RepoPath::new(FILE_NAME));
    if request.file.is_none() && !has_own_file {
        return Err(Error::new(
            ErrorKind::BadProof,
            format!("commit {} has no {FILE_NAME}", short(commit.id)),
            "commit one, or name a file with --file",
        ));
    }
    let file = ProofsFile::read(request.file.as_deref(), &project)?;
    let is_own_file = ProofsFile::read(None, &project).is_ok_and(|own| own.text == file.text);
    let proofs = fit::proofs(&file, &request.ids, &project)?;

    let chosen = ChosenProofs {
        is_partial: (has_own_file && !is_own_file) || proofs.len() < file.entries.len(),
        proofs,
        project,
        commit: &commit,
    };
    let label = format!("proof-{}", short(commit.id));
    invocation.record(&label, Some(commit.id), |run_context| {
        chosen.run(invocation, run_context)
    })
}

fn refuse_uncommitted_work(invocation: &Invocation, project: &Project) -> Result<()> {
    let dirty = |what: String| {
        Error::new(
            ErrorKind::DirtyTree,
            format!("{what}, and a proof is of a commit"),
            "commit that work, or prove the commit as it is with --allow-dirty",
        )
    };
    let paths = invocation.repo.uncommitted_paths();
    for path in paths.map_err(|conflict| dirty(conflict.message))? {
        if project.tree.has(&path) || path.name() == FILE_NAME || project.counts_as_code(&path)? {
            return Err(dirty(format!("{path} has uncommitted changes")));
        }
    }
    Ok(())
}

/// The proofs that were asked for, fitted to a commit.
struct ChosenProofs<'a> {
    commit: &'a Commit,
    project: Arc<Project>,
    proofs: Vec<Proof>,
    /// Whether some entries were left out, or another file stands in for the commit's own.
    is_partial: bool,
}

impl ChosenProofs<'_> {
    fn run(&self, invocation: &Invocation, run_context: &RunContext) -> Result<ModeResult> {
        let project = &self.project;
        run_context.progress.expect(self.proofs.len(), "proofs");
        let mut engines = BTreeMap::new();
        let mut proved = Vec::new();
        for (number, proof) in (1..).zip(&self.proofs) {
            let language = proof.test.language;
            let engine = match engines.entry(language) {
                Entry::Occupied(opened) => opened.into_mut(),
                Entry::Vacant(vacant) => {
                    let plan = self.plan(language);
                    vacant.insert(Engine::open_plain(run_context, project, language, &plan)?)
                }
            };
            proved.push(attempt::attempt(
                run_context,
                engine,
                project,
                proof,
                number,
            )?);
            run_context.progress.advance();
        }

        let receipt = self.receipt(invocation, proved)?;
        Ok(ModeResult {
            exit_status: receipt.verdict.exit_status(),
            body: Body::Proof(receipt),
            versions: engines
                .values()
                .flat_map(|engine| engine.runner().versions())
                .collect(),
        })
    }

    /// One engine runs all the proofs of a language.
    fn plan(&self, language: LanguageId) -> TestPlan {
        let mut tests = Vec::new();
        let mut edited = Vec::new();
        for proof in &self.proofs {
            if proof.test.language == language {
                tests.push(&proof.test);
                edited.extend(proof.inject.keys());
            }
        }
        plan_for_tests(&tests, edited.into_iter())
    }

    fn receipt(&self, invocation: &Invocation, proofs: Vec<Proved>) -> Result<ProofReceipt> {
        let head = invocation.repo.head()?;
        let restored = proofs
            .iter()
            .flat_map(|proof| &proof.phases)
            .filter(|phase| phase.name == PhaseName::After)
            .all(|phase| phase.status == PhaseStatus::Survived);
        Ok(ProofReceipt {
            commit: self.commit.id.to_string(),
            tree: self.commit.tree.to_string(),
            at_head: head.is_some_and(|head| head.id == self.commit.id),
            verdict: ProofVerdict::of(proofs.iter().map(|proof| proof.result)),
            restored,
            partial: self.is_partial,
            proofs,
        })
    }
}
