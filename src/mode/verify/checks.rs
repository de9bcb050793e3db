//! The gate's checks that need nothing from the repository.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::grade::{Policy, ProofVerdict, Verdict};
use crate::receipt::{Body, CommitReceipt, Receipt, word};
use crate::settings::{FailOn, Grading, Settings};

/// Says how the receipt was made to other rules than the gate's, if it was.
pub fn settings_difference(receipt: &Receipt, gate: &Grading) -> Option<String> {
    if !receipt.settings.only.is_empty() {
        return Some("it was made with --only".to_owned());
    }
    if matches!(&receipt.body, Body::Proof(body) if body.partial) {
        return Some("it does not prove all of the commit's own entries".to_owned());
    }
    let names = differing_settings(&receipt.settings, gate);
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "its {} setting is not this gate's; witness it again, or give verify the same",
        names.join(", ")
    ))
}

/// Names the settings that must be the same, and are not.
fn differing_settings(one: &Grading, other: &Grading) -> Vec<&'static str> {
    let as_set = |globs: &[String]| globs.iter().cloned().collect::<HashSet<_>>();
    let settings = [
        ("exclude", as_set(&one.exclude) != as_set(&other.exclude)),
        ("suites", one.suites != other.suites),
        ("--classic", one.classic != other.classic),
        ("--count-crashes", one.count_crashes != other.count_crashes),
        ("--allow-red", one.allow_red != other.allow_red),
        ("--tests", one.tests != other.tests),
        ("--tests-from", one.tests_from != other.tests_from),
    ];
    let mut names = Vec::new();
    for (name, differs) in settings {
        if differs {
            names.push(name);
        }
    }
    names
}

/// With no search, a survivor that a gate on `shown` would find could pass it.
pub fn why_not_searched(receipt: &Receipt, gate: &Settings) -> Option<String> {
    let Body::Commit(body) = &receipt.body else {
        return None;
    };
    let fails_on_shown = gate
        .fail_on
        .iter()
        .flatten()
        .any(|one| *one == FailOn::Shown);
    let lacks_search = receipt.settings.search.is_none() && !gate.grading.search.is_none();
    (fails_on_shown && lacks_search && body.survivors().any(|row| !row.is_shown())).then(|| {
        "its survivors were not searched; witness it again, or give verify --search 0".to_owned()
    })
}

/// `policy` is there only if `fail_on` was given.
pub fn why_not_passing(body: &Body, policy: Option<&Policy>) -> Option<String> {
    match body {
        Body::Commit(body) => match policy {
            Some(policy) => why_against_policy(body, policy),
            None => why_not_driven(body),
        },
        Body::Red(body) if body.failure_class.is_red() => None,
        Body::Red(body) => Some(format!("{}: {}", word(body.failure_class), body.detail)),
        Body::Proof(body) if body.verdict == ProofVerdict::Proved => None,
        Body::Proof(_) => Some("not every entry is red-proofed".to_owned()),
        Body::Audit(body) => Some(format!(
            "an audit's receipt only lists others; use `witness verify --range {}`",
            body.range
        )),
    }
}

fn why_against_policy(receipt: &CommitReceipt, policy: &Policy) -> Option<String> {
    let failed_on = policy.failed_on(&receipt.policy_facts());
    if failed_on.is_empty() {
        return None;
    }
    let conditions = Vec::from_iter(failed_on.into_iter().map(word)).join(", ");
    Some(format!("it fails on {conditions}: {}", receipt.detail))
}

fn why_not_driven(receipt: &CommitReceipt) -> Option<String> {
    match receipt.verdict {
        Verdict::Driven => None,
        // Having nothing to witness passes, unless code changed that witness cannot see.
        Verdict::NoProductionHunks => receipt.blind_to.first().cloned(),
        verdict => Some(format!("{}: {}", word(verdict), receipt.detail)),
    }
}

/// A receipt whose time cannot be read is older than any bound.
pub fn is_older_than(receipt: &Receipt, seconds: u64) -> bool {
    match receipt.timestamp_utc.parse::<Timestamp>() {
        Ok(made) => Timestamp::now().duration_since(made).as_secs_f64() > seconds as f64,
        Err(_) => true,
    }
}
