//! Receipts as gzkit's two schemas have them. Those refuse unknown keys, so these are exactly theirs.

use serde_json::{Value, json};

use crate::error::{Error, ErrorKind, Result};
use crate::grade::{Cause, Unit};
use crate::lang;
use crate::path::RepoPath;
use crate::receipt::{Body, Receipt, Row, word};

const SHA1_DIGITS: usize = 40;

pub fn does_not_fit() -> Error {
    Error::new(
        ErrorKind::Usage,
        "the gzkit format holds only the receipt of a commit, or of --req against a commit, with SHA-1 ids",
        "use --json",
    )
}

pub fn render(receipt: &Receipt) -> Result<String> {
    let sha1 = |id: &Option<String>| {
        id.clone()
            .filter(|id| id.len() == SHA1_DIGITS)
            .ok_or_else(does_not_fit)
    };
    let mut fields = match &receipt.body {
        Body::Commit(own) => json!({
            "schema": "gzkit.arb.red_commit_receipt.v1",
            "run_id": receipt.run_id.replacen("witness-", "arb-red-", 1),
            "exit_status": receipt.exit_status,
            "commit": sha1(&own.commit)?,
            "verdict": own.verdict,
            "detail": own.detail,
            "test_modules": own.test_modules.iter().map(|path| dotted(path)).collect::<Vec<_>>(),
            "hunks": own.rows.iter().map(hunk).collect::<Vec<_>>(),
        }),
        Body::Red(own) => json!({
            "schema": "gzkit.arb.red_receipt.v1",
            "run_id": receipt.run_id.replacen("witness-req-", "arb-red-", 1),
            "exit_status": own.graft_exit_status.unwrap_or(0),
            "red": {
                "req_id": own.req_id.as_ref().ok_or_else(does_not_fit)?,
                "test_names": own.tests,
                "obpi_id": own.obpi_id,
            },
            "base_commit": sha1(&own.base_commit)?,
            "base_provenance": own.base_provenance,
            "failure_class": own.failure_class,
            "output_tail": own.output_tail,
            "output_truncated": own.output_truncated,
        }),
        Body::Audit(_) | Body::Proof(_) => return Err(does_not_fit()),
    };
    let git = &receipt.git;
    let branch = git.branch.as_deref().unwrap_or("HEAD");
    fields["git"] = json!({ "commit": git.commit.as_deref().unwrap_or_default(), "branch": branch, "dirty": git.dirty });
    fields["timestamp_utc"] =
        format!("{}Z", receipt.timestamp_utc.get(..19).unwrap_or_default()).into();
    fields["duration_ms"] = receipt.duration_ms.into();
    fields.sort_all_objects();
    Ok(format!("{fields}\n"))
}

fn dotted(path: &str) -> String {
    let module = RepoPath::new(path);
    let dotted = lang::built_in()
        .iter()
        .find_map(|language| language.dotted_name(&module));
    dotted.unwrap_or_else(|| path.to_owned())
}

fn hunk(row: &Row) -> Value {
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
    json!({ "path": row.span.path, "label": row.label, "outcome": outcome, "reason": reason, "unit": unit })
}
