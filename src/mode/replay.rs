//! Runs a receipt's experiment again, to see whether it was forged. Commands and paths come only from here, never
//! from the receipt.

use super::commit::{self, Comparison};
use super::{Invocation, proof, red};
use crate::error::{ErrorKind, Result};
use crate::git::Commit;
use crate::receipt::{Body, Receipt, word};

/// How the new run differs, if it does. `place` is the commit and base that a commit receipt stands for.
pub fn difference(
    invocation: &Invocation,
    receipt: &Receipt,
    place: Option<(Commit, Option<Commit>)>,
) -> Result<Option<String>> {
    let mut invocation = invocation.without_storing();
    let (own, theirs) = (&mut invocation.settings.grading, &receipt.settings);
    (own.deep, own.runner, own.timeout) = (
        theirs.deep,
        own.runner.or(theirs.runner),
        own.timeout.or(theirs.timeout),
    );
    let is_a_name = |feature: &&String| {
        feature
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-+/".contains(letter))
    };
    own.features
        .extend(theirs.features.iter().filter(is_a_name).cloned());

    let again = match (&receipt.body, place) {
        (Body::Commit(own), Some((commit, base))) => {
            let subject = Comparison::commit(&invocation, commit)?;
            let subject = match base.filter(|_| own.spans_commits) {
                Some(base) => subject.since(&invocation, &base)?,
                None => subject,
            };
            commit::witness(&invocation, &subject)
        }
        (Body::Red(own), _) => {
            let target = own.req_id.clone().map_or_else(
                || red::RedTarget::Test(own.tests.first().cloned().unwrap_or_default()),
                red::RedTarget::Requirement,
            );
            let base = own
                .base_commit
                .as_ref()
                .and_then(|base| crate::git::Id::from_hex(base.as_bytes()).ok())
                .map(|base| invocation.repo.commit(base))
                .transpose()?;
            red::witness(&invocation, &target, base, None)
        }
        (Body::Proof(_), _) => proof::prove(
            &invocation,
            &proof::ProofRequest {
                allow_dirty: true,
                ..proof::ProofRequest::default()
            },
        ),
        _ => return Ok(None),
    };
    let again = match again {
        Err(error) if matches!(error.kind, ErrorKind::NoCoveringTest | ErrorKind::BadProof) => {
            return Ok(Some(error.message));
        }
        again => again?.receipt.body,
    };
    let (was, is) = (outcomes(&receipt.body), outcomes(&again));
    let only_in = |these: &[String], those: &[String]| {
        these
            .iter()
            .find(|outcome| !those.contains(outcome))
            .cloned()
            .unwrap_or_else(|| "nothing more".to_owned())
    };
    Ok((was != is).then(|| {
        format!(
            "the receipt has {}, and a new run has {}",
            only_in(&was, &is),
            only_in(&is, &was)
        )
    }))
}

fn outcomes(body: &Body) -> Vec<String> {
    match body {
        Body::Commit(own) => {
            let rows = own
                .rows
                .iter()
                .map(|row| format!("{} {} {}", row.label, word(row.unit), word(row.outcome)));
            let skips = own
                .skipped
                .iter()
                .map(|skip| format!("{} skipped as {}", skip.span.label(), word(skip.reason)));
            [format!("the verdict {}", word(own.verdict))]
                .into_iter()
                .chain(rows)
                .chain(skips)
                .chain(own.blind_to.clone())
                .collect()
        }
        Body::Red(own) => vec![format!("the class {}", word(own.failure_class))],
        Body::Proof(own) => own
            .proofs
            .iter()
            .map(|proof| format!("{} {}", proof.id, word(proof.result)))
            .collect(),
        Body::Audit(_) => Vec::new(),
    }
}
