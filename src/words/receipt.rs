//! The sentences about a receipt as a whole.

use super::left_out;
use super::phrases::count;
use crate::error::Error;
use crate::grade::{FailureClass, ProofResult, RunStatus, Verdict};
use crate::receipt::{AuditedCommit, CommitReceipt, ProofReceipt, RedReceipt, short, word};
use crate::settings::FailOn;

/// Returns the start of the commit's id, or of the tree's for uncommitted work.
pub fn short_id(receipt: &CommitReceipt) -> String {
    short(receipt.commit.as_ref().unwrap_or(&receipt.tree))
}

/// Says what a reader should know before the rows.
pub fn remarks(receipt: &CommitReceipt) -> Vec<String> {
    let mut remarks = left_out::sentences(&receipt.left_out, &receipt.blind_to);
    remarks.extend(remarks_on_the_run(receipt));
    remarks
}

pub fn remarks_on_the_run(receipt: &CommitReceipt) -> Vec<String> {
    let mut remarks = Vec::new();
    if receipt.parent_run.status == RunStatus::Green {
        let remark =
            "the commit's tests are green on its parent too, so they cannot tell the two apart";
        remarks.push(remark.to_owned());
    }
    let set_aside = &receipt.baseline.set_aside;
    if let Some(first) = set_aside.first() {
        let tests = count(set_aside.len(), "failing test");
        remarks.push(format!("set aside {tests}, such as {first}"));
    }
    remarks.extend_from_slice(&receipt.notes);
    remarks
}

/// Says what a commit fails on, or that it passes in spite of its verdict.
pub fn against_policy(verdict: Verdict, failed_on: Option<&[FailOn]>) -> Option<String> {
    match (failed_on?, verdict) {
        ([], Verdict::Driven | Verdict::NoProductionHunks) => None,
        ([], _) => Some("passes, as nothing in fail_on holds".to_owned()),
        (conditions, _) => {
            let names = Vec::from_iter(conditions.iter().map(word));
            Some(format!("fails on {}", names.join(", ")))
        }
    }
}

/// Says what to do where there are no rows to say it.
pub fn next_step(receipt: &CommitReceipt) -> Option<&'static str> {
    if receipt.has_spent_its_budget() {
        return Some("raise --budget, or split the change");
    }
    match receipt.baseline.status {
        RunStatus::Red => Some("make those tests pass, or set aside old failures with --allow-red"),
        RunStatus::Broken => Some(
            "see that the tests run in a fresh clone; `witness doctor` shows what was detected, \
             and `setup` in witness.toml can prepare a checkout",
        ),
        RunStatus::Timeout => Some("raise --timeout"),
        RunStatus::Empty => Some(
            "install or switch on what the tests need; `witness doctor` shows what was detected",
        ),
        RunStatus::NotRun | RunStatus::Green if receipt.untested.is_empty() => None,
        RunStatus::NotRun | RunStatus::Green => {
            Some("add a test to this commit, or credit a later one with --tests-from REV")
        }
    }
}

pub fn audited_result(commit: &AuditedCommit) -> String {
    match commit.verdict {
        Some(verdict) => word(verdict),
        None => "error".to_owned(),
    }
}

pub fn audited_against_policy(commit: &AuditedCommit) -> Option<String> {
    against_policy(commit.verdict?, commit.failed_on.as_deref())
}

pub fn error_and_hint(error: &Error) -> String {
    format!("{}; {}", error.message, error.hint)
}

pub fn red_result(receipt: &RedReceipt) -> String {
    match receipt.failure_class {
        FailureClass::Assertion => "strong red".to_owned(),
        FailureClass::Error => "weak red".to_owned(),
        FailureClass::None => "no red".to_owned(),
        FailureClass::NotApplicable => {
            let cause = receipt.cause.map(word).unwrap_or_default();
            format!("not applicable ({cause})")
        }
    }
}

pub fn red_base(receipt: &RedReceipt) -> String {
    let commit = match &receipt.base_commit {
        Some(id) => short(id),
        None => "no commit".to_owned(),
    };
    format!("{commit} ({})", word(receipt.base_provenance))
}

/// Says how many proofs have each result, even where that is none.
pub fn proof_counts(receipt: &ProofReceipt) -> String {
    let results = [
        ProofResult::RedProofed,
        ProofResult::Inert,
        ProofResult::Vacuous,
        ProofResult::Unprovable,
    ];
    let tally = |result| {
        let proofs = receipt.proofs.iter().filter(|proof| proof.result == result);
        format!("{} {}", proofs.count(), word(result))
    };
    results.map(tally).join(", ")
}
