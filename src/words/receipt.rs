//! The sentences about a receipt as a whole.

use super::left_out;
use super::phrases::{count, with_short_ids};
use crate::error::Error;
use crate::grade::{FailureClass, ProofResult, RunStatus, Verdict};
use crate::receipt::{AuditedCommit, CommitReceipt, ProofReceipt, RedReceipt, short, word};
use crate::settings::FailOn;

/// Returns the start of the commit's id, or of the tree's for uncommitted work.
pub fn short_id(receipt: &CommitReceipt) -> String {
    short(receipt.commit.as_ref().unwrap_or(&receipt.tree))
}

/// A merge that a host makes for a pull request has only ids in its subject, so it goes by its branch's.
pub fn subject(receipt: &CommitReceipt) -> String {
    let spanned = receipt.spanned.as_ref();
    match spanned.and_then(|spanned| spanned.newest_subject.as_ref()) {
        Some(newest) if receipt.commit.is_some() => with_short_ids(newest),
        _ => with_short_ids(&receipt.subject),
    }
}

/// Says how many commits the change has, and on what base.
pub fn extent(receipt: &CommitReceipt) -> String {
    let mut parts = Vec::new();
    match &receipt.spanned {
        Some(spanned) if spanned.is_cut_short => {
            parts.push(format!("at least {}", count(spanned.count, "commit")));
        }
        Some(spanned) if spanned.count > 0 || receipt.commit.is_some() => {
            parts.push(count(spanned.count, "commit"));
        }
        None if receipt.spans_commits => parts.push("the commits".to_owned()),
        None if receipt.commit.is_some() => parts.push(count(1, "commit")),
        Some(_) | None => {}
    }
    if receipt.commit.is_none() {
        parts.push("uncommitted work".to_owned());
    }
    match &receipt.base {
        Some(base) => format!("{} on base {}", parts.join(" and "), short(base)),
        None => format!("{} with no base", parts.join(" and ")),
    }
}

pub fn rerun_if_needed(receipt: &CommitReceipt) -> Option<&str> {
    let is_done = matches!(
        receipt.verdict,
        Verdict::Driven | Verdict::NoProductionHunks
    );
    if is_done {
        None
    } else {
        receipt.rerun.as_deref()
    }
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
