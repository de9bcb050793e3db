//! Receipts as gzkit's two schemas have them. Those refuse unknown keys, so the keys here are
//! exactly theirs.

use serde_json::{Value, json};

use crate::error::{Error, ErrorKind, Result};
use crate::grade::{Cause, Unit};
use crate::lang;
use crate::path::RepoPath;
use crate::receipt::{Body, CommitReceipt, Receipt, RedReceipt, Row, word};
use crate::words::to_the_second;

const SHA1_DIGITS: usize = 40;

/// Returns the error for a receipt that neither schema can hold.
pub fn does_not_fit() -> Error {
    Error::new(
        ErrorKind::Usage,
        "the gzkit format holds only the receipt of a commit, or of --req against a commit, with SHA-1 ids",
        "use --json",
    )
}

pub fn render(receipt: &Receipt) -> Result<String> {
    let mut fields = match &receipt.body {
        Body::Commit(commit) => commit_fields(receipt, commit)?,
        Body::Red(red) => red_fields(receipt, red)?,
        Body::Audit(_) | Body::Proof(_) => return Err(does_not_fit()),
    };
    fields["git"] = json!({
        "commit": receipt.git.commit.as_deref().unwrap_or_default(),
        "branch": receipt.git.branch.as_deref().unwrap_or("HEAD"),
        "dirty": receipt.git.dirty,
    });
    fields["timestamp_utc"] = format!("{}Z", to_the_second(&receipt.timestamp_utc)).into();
    fields["duration_ms"] = receipt.duration_ms.into();
    fields.sort_all_objects();
    Ok(format!("{fields}\n"))
}

fn commit_fields(receipt: &Receipt, commit: &CommitReceipt) -> Result<Value> {
    let test_modules: Vec<String> = commit
        .test_modules
        .iter()
        .map(|path| module_name(path))
        .collect();
    let hunks: Vec<Value> = commit.rows.iter().map(hunk).collect();
    Ok(json!({
        "schema": "gzkit.arb.red_commit_receipt.v1",
        "run_id": receipt.run_id.replacen("witness-", "arb-red-", 1),
        "exit_status": receipt.exit_status,
        "commit": require_sha1(commit.commit.as_deref())?,
        "verdict": commit.verdict,
        "detail": commit.detail,
        "test_modules": test_modules,
        "hunks": hunks,
    }))
}

fn red_fields(receipt: &Receipt, red: &RedReceipt) -> Result<Value> {
    Ok(json!({
        "schema": "gzkit.arb.red_receipt.v1",
        "run_id": receipt.run_id.replacen("witness-req-", "arb-red-", 1),
        "exit_status": red.graft_exit_status.unwrap_or(0),
        "red": {
            "req_id": red.req_id.as_ref().ok_or_else(does_not_fit)?,
            "test_names": red.tests,
            "obpi_id": red.obpi_id,
        },
        "base_commit": require_sha1(red.base_commit.as_deref())?,
        "base_provenance": red.base_provenance,
        "failure_class": red.failure_class,
        "output_tail": red.output_tail,
        "output_truncated": red.output_truncated,
    }))
}

fn require_sha1(commit: Option<&str>) -> Result<&str> {
    match commit {
        Some(id) if id.len() == SHA1_DIGITS => Ok(id),
        _ => Err(does_not_fit()),
    }
}

/// Returns a test module's dotted name if its language has such names, or else its path.
fn module_name(path: &str) -> String {
    let module = RepoPath::new(path);
    let dotted = lang::built_in()
        .iter()
        .find_map(|language| language.dotted_name(&module));
    dotted.unwrap_or_else(|| path.to_owned())
}

fn hunk(row: &Row) -> Value {
    // gzkit has no groups or placebos, so each takes the nearest unit and its reason says what it is.
    let (unit, reason) = match row.unit {
        Unit::Group => (Unit::Hunk, format!("group: {}", row.reason)),
        Unit::Placebo => (Unit::Statement, format!("placebo: {}", row.reason)),
        unit => (unit, row.reason.clone()),
    };
    let is_invalid = row.cause == Some(Cause::Broken) && row.unit != Unit::Declaration;
    let outcome = if is_invalid {
        "invalid".to_owned()
    } else {
        word(row.outcome)
    };
    json!({
        "path": row.span.path,
        "label": row.label,
        "outcome": outcome,
        "reason": reason,
        "unit": unit,
    })
}
