//! Makes a commit's entry in the receipt of an audit.

use crate::error::Error;
use crate::git::Commit;
use crate::grade::{Outcome, Policy};
use crate::receipt::{AuditedCommit, Body, Receipt, Row};
use crate::words;

/// A survivor's patch is copied into the audit's receipt up to this size.
const LARGEST_DIFF: usize = 4 << 10;

/// This many characters of a row's message are copied.
const LONGEST_MESSAGE: usize = 200;

/// A receipt that is reused may have been made under another policy.
pub fn of_receipt(commit: &Commit, receipt: Receipt, policy: &Policy) -> AuditedCommit {
    let mut entry = without_result(commit);
    entry.receipt_id = Some(receipt.run_id);
    if let Body::Commit(body) = receipt.body {
        entry.verdict = Some(body.verdict);
        entry.failed_on = Some(policy.failed_on(&body.policy_facts()));
        entry.left_out = words::left_out::with_waivers(&body);
        entry.place = body.first_place();
        entry.detail = body.detail;
        entry.rows = body.rows.into_iter().map(shorten).collect();
    }
    entry
}

pub fn of_error(commit: &Commit, error: Error) -> AuditedCommit {
    AuditedCommit {
        error: Some(error),
        ..without_result(commit)
    }
}

fn without_result(commit: &Commit) -> AuditedCommit {
    let committed = jiff::Timestamp::from_second(commit.time).unwrap_or_default();
    AuditedCommit {
        commit: commit.id.to_string(),
        subject: commit.subject().to_owned(),
        committed_utc: committed.to_string(),
        verdict: None,
        detail: String::new(),
        failed_on: None,
        left_out: Vec::new(),
        place: None,
        receipt_id: None,
        reused: false,
        error: None,
        rows: Vec::new(),
    }
}

fn shorten(mut row: Row) -> Row {
    if row.outcome != Outcome::Survived || row.diff.len() > LARGEST_DIFF {
        row.diff = String::new();
    }
    row.message = row.message.chars().take(LONGEST_MESSAGE).collect();
    row
}
