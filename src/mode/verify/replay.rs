//! Makes a receipt again, to see whether it was forged.
//!
//! Commands and paths come only from the gate's own settings, never from the receipt.

use super::history::PlaceInHistory;
use crate::error::{ErrorKind, Result};
use crate::git::Id;
use crate::mode::commit::{self, Comparison};
use crate::mode::invocation::Invocation;
use crate::mode::proof::{self, ProofRequest};
use crate::mode::red::{self, RedTarget};
use crate::receipt::{Body, CommitReceipt, Receipt, RedReceipt, Sealed, word};
use crate::settings::{Grading, SearchSize};

/// Says how a new run differs from the receipt, if it does. `place` is where the receipt of a
/// commit lies in the history.
pub fn difference(
    invocation: &Invocation,
    receipt: &Receipt,
    place: Option<PlaceInHistory>,
) -> Result<Option<String>> {
    let mut invocation = invocation.without_storing();
    adopt_harmless_settings(&mut invocation.settings.grading, &receipt.settings);
    let replayed = match (&receipt.body, place) {
        (Body::Commit(body), Some(place)) => replay_commit(&invocation, body, place),
        (Body::Red(body), _) => replay_red(&invocation, body),
        (Body::Proof(_), _) => replay_proofs(&invocation),
        (Body::Commit(_), None) | (Body::Audit(_), _) => return Ok(None),
    };
    let replayed = match replayed {
        Ok(sealed) => sealed.receipt,
        // The tests or proofs that the receipt speaks of are not there.
        Err(error) if matches!(error.kind, ErrorKind::NoCoveringTest | ErrorKind::BadProof) => {
            return Ok(Some(error.message));
        }
        Err(error) => return Err(error),
    };

    let old = claims(&receipt.body);
    let new = claims(&replayed.body);
    if old == new {
        return Ok(None);
    }
    Ok(Some(format!(
        "the receipt has {}, and a new run has {}",
        first_only_in(&old, &new),
        first_only_in(&new, &old)
    )))
}

/// Takes from a receipt the settings that shaped its result and cannot name a command or a path.
fn adopt_harmless_settings(gate: &mut Grading, recorded: &Grading) {
    gate.deep = recorded.deep;
    // No outcome depends on the search, so a replay has none.
    gate.search = SearchSize::None;
    gate.runner = gate.runner.or(recorded.runner);
    gate.timeout = gate.timeout.or(recorded.timeout);
    let is_name_letter = |letter: char| letter.is_alphanumeric() || "_-+/".contains(letter);
    for feature in &recorded.features {
        if feature.chars().all(is_name_letter) {
            gate.features.push(feature.clone());
        }
    }
}

fn replay_commit(
    invocation: &Invocation,
    receipt: &CommitReceipt,
    place: PlaceInHistory,
) -> Result<Sealed> {
    let mut comparison = Comparison::commit(invocation, place.commit)?;
    if receipt.spans_commits
        && let Some(base) = &place.base
    {
        comparison = comparison.since(invocation, base)?;
    }
    commit::witness(invocation, &comparison)
}

fn replay_red(invocation: &Invocation, receipt: &RedReceipt) -> Result<Sealed> {
    let target = match &receipt.req_id {
        Some(id) => RedTarget::Requirement(id.clone()),
        None => RedTarget::Test(receipt.tests.first().cloned().unwrap_or_default()),
    };
    let mut base = None;
    if let Some(hex) = &receipt.base_commit
        && let Ok(id) = Id::from_hex(hex.as_bytes())
    {
        base = Some(invocation.repo.commit(id)?);
    }
    red::witness(invocation, &target, base, None)
}

fn replay_proofs(invocation: &Invocation) -> Result<Sealed> {
    let request = ProofRequest {
        allow_dirty: true,
        ..ProofRequest::default()
    };
    proof::prove(invocation, &request)
}

/// Returns, in words, each thing that a new run must find again.
fn claims(body: &Body) -> Vec<String> {
    let mut claims = Vec::new();
    match body {
        Body::Commit(body) => {
            claims.push(format!("the verdict {}", word(body.verdict)));
            for row in &body.rows {
                claims.push(format!(
                    "{} {} {}",
                    row.label,
                    word(row.unit),
                    word(row.outcome)
                ));
            }
            for skip in &body.skipped {
                claims.push(format!(
                    "{} skipped as {}",
                    skip.span.label(),
                    word(skip.reason)
                ));
            }
            claims.extend_from_slice(&body.blind_to);
        }
        Body::Red(body) => claims.push(format!("the class {}", word(body.failure_class))),
        Body::Proof(body) => {
            for proof in &body.proofs {
                claims.push(format!("{} {}", proof.id, word(proof.result)));
            }
        }
        Body::Audit(_) => {}
    }
    claims
}

fn first_only_in<'a>(these: &'a [String], those: &[String]) -> &'a str {
    match these.iter().find(|claim| !those.contains(claim)) {
        Some(claim) => claim,
        None => "nothing more",
    }
}
