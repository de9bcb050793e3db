//! Receipts, and the store that keeps them.

mod answers;
mod audit;
mod commit;
mod proof;
mod red;
mod secrets;
mod store;
#[cfg(test)]
mod tests;
mod timing;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub use answers::{
    Detected, Diagnosis, Lint, Problem, ProblemKind, Verification, Violation, ViolationKind, Waived,
};
pub use audit::{AuditReceipt, AuditedCommit};
pub use commit::{BaselineRun, CommitReceipt, ParentRun, Plan, PlannedHunk, Row, Skipped, Span};
pub use proof::{
    Phase, PhaseName, PhaseStatus, ProofCause, ProofReceipt, ProofResult, ProofVerdict, Proved,
};
pub use red::{Provenance, RedReceipt};
pub use secrets::Secrets;
pub use store::{Logs, Store, Summary};
pub use timing::Timing;

use crate::error::{Error, ErrorKind, Result};
use crate::settings::Grading;

/// What every kind of receipt holds, around what is its own.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    #[serde(flatten)]
    pub body: Body,
    pub run_id: String,
    pub exit_status: u8,
    pub timestamp_utc: String,
    pub duration_ms: u64,
    pub timing: Timing,
    /// The user's own checkout when the run began.
    pub git: GitState,
    /// Versions of witness and of the runners.
    pub tool: BTreeMap<String, String>,
    pub settings: Grading,
    /// `sha256:` and the hash of all other fields in canonical JSON (RFC 8785).
    pub digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "schema")]
pub enum Body {
    #[serde(rename = "witness.commit.v1")]
    Commit(CommitReceipt),
    #[serde(rename = "witness.audit.v1")]
    Audit(AuditReceipt),
    #[serde(rename = "witness.req.v1")]
    Red(RedReceipt),
    #[serde(rename = "witness.proof.v1")]
    Proof(ProofReceipt),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GitState {
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub dirty: bool,
}

/// A receipt whose digest is right, with the JSON that it was read from, which may hold fields of a later version.
#[derive(Clone, Debug)]
pub struct Sealed {
    pub receipt: Receipt,
    pub json: Value,
}

fn digest_of(json: &Value) -> Result<String> {
    let mut rest = json.clone();
    rest.as_object_mut().map(|fields| fields.remove("digest"));
    let canonical = serde_json_canonicalizer::to_vec(&rest).map_err(Error::internal)?;
    Ok(Sha256::digest(canonical)
        .iter()
        .fold("sha256:".to_owned(), |text, byte| {
            text + &format!("{byte:02x}")
        }))
}

impl Sealed {
    pub fn seal(receipt: &Receipt, secrets: &Secrets) -> Result<Self> {
        let mut json = serde_json::to_value(receipt).map_err(Error::internal)?;
        secrets.mask_json(&mut json);
        json["digest"] = digest_of(&json)?.into();
        Ok(Self {
            receipt: Receipt::deserialize(&json).map_err(Error::internal)?,
            json,
        })
    }

    /// `name` says where the text came from.
    pub fn open(text: &[u8], name: &str) -> Result<Self> {
        let bad = |problem: String| {
            Error::new(
                ErrorKind::BadReceipt,
                format!("{name}: {problem}"),
                "get an unchanged copy, or witness it again",
            )
        };
        let json: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(text).0)
            .map_err(|cause| bad(format!("not a receipt: {cause}")))?;
        let receipt = Receipt::deserialize(&json)
            .map_err(|cause| bad(format!("not a receipt that this version can read: {cause}")))?;
        if receipt.digest != digest_of(&json)? {
            return Err(bad("its digest does not match its content".to_owned()));
        }
        // The id becomes a file name.
        if !receipt.run_id.starts_with("witness-")
            || !receipt.run_id.chars().all(is_id_letter)
            || receipt.run_id.len() > 240
        {
            return Err(bad("its run_id is not one that witness makes".to_owned()));
        }
        Ok(Self { receipt, json })
    }

    fn ledger_line(&self) -> Value {
        let (event, keys): (_, &[&str]) = match self.receipt.body {
            Body::Commit(_) => ("red_commit_receipt_emitted", &["commit", "tree", "verdict"]),
            Body::Audit(_) => ("audit_receipt_emitted", &["range", "counts"]),
            Body::Red(_) => (
                "red_receipt_emitted",
                &["req_id", "obpi_id", "tests", "failure_class"],
            ),
            Body::Proof(_) => ("proof_receipt_emitted", &["commit", "verdict"]),
        };
        let mut line = json!({ "event": event, "receipt_id": self.receipt.run_id, "ts": self.receipt.timestamp_utc });
        keys.iter()
            .for_each(|key| line[key] = self.json[key].clone());
        line
    }
}

/// The name that a value has in JSON.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}

/// The first twelve digits of an id.
pub fn short(id: impl ToString) -> String {
    id.to_string().chars().take(12).collect()
}

fn is_id_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_.".contains(letter)
}

/// `witness-<subject>-<32 hex>`.
pub fn new_run_id(subject: &str) -> String {
    format!("{}{}", run_id_start(subject), uuid::Uuid::new_v4().simple())
}

/// All of an id but its 32 digits.
pub fn run_id_start(subject: &str) -> String {
    let safe: String = subject
        .chars()
        .map(|letter| if is_id_letter(letter) { letter } else { '_' })
        .take(180)
        .collect();
    format!("witness-{safe}-")
}

/// Of fixed width, so that such texts sort by time.
pub fn timestamp() -> String {
    jiff::Timestamp::now()
        .strftime("%Y-%m-%dT%H:%M:%S%.6fZ")
        .to_string()
}
