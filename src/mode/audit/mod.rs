//! Witnesses each commit of a range.

mod entry;
mod reuse;
mod shard;

use std::collections::BTreeMap;

pub use shard::Shard;

use super::commit::{self, Comparison};
use super::invocation::{Invocation, ModeResult};
use super::selection::Selection;
use super::stored::Archive;
use crate::engine::RunContext;
use crate::error::{Error, ErrorKind, Result};
use crate::git::Commit;
use crate::grade;
use crate::process::signal;
use crate::receipt::{AuditReceipt, AuditedCommit, Body, Sealed, word};
use reuse::Reuse;

pub struct AuditRequest {
    pub selection: Selection,
    pub shard: Option<Shard>,
    /// Whether to witness even the commits that have a receipt which could be reused.
    pub fresh: bool,
}

/// A commit that the audit has chosen.
struct ChosenCommit {
    commit: Commit,
    /// This is the id of an earlier receipt that makes it needless to witness the commit again.
    reusable: Option<String>,
}

/// `on_commit` is called as each commit ends.
pub fn audit(
    invocation: &Invocation,
    request: &AuditRequest,
    on_commit: &dyn Fn(&AuditedCommit),
) -> Result<Sealed> {
    let mut commits = request.selection.commits(invocation)?;
    let Some(newest_tree) = commits.last().map(|commit| commit.tree) else {
        return Err(Error::new(
            ErrorKind::BadRevision,
            format!("no commit in {} is left to audit", request.selection.range),
            "`git log` with the same range and filters shows what it holds",
        ));
    };
    if let Some(shard) = request.shard {
        commits.retain(|commit| shard.holds(commit));
    }

    let archive = Archive::open(invocation)?;
    let mut reuse = Reuse::new(invocation, &archive, invocation.project(newest_tree)?);
    let mut chosen = Vec::new();
    for commit in commits {
        let reusable = if request.fresh {
            None
        } else {
            reuse.receipt_for(&commit)
        };
        chosen.push(ChosenCommit { commit, reusable });
    }

    invocation.record("audit", None, |run_context| {
        audit_each(
            invocation,
            run_context,
            request,
            &archive,
            &chosen,
            on_commit,
        )
    })
}

fn audit_each(
    invocation: &Invocation,
    run_context: &RunContext,
    request: &AuditRequest,
    archive: &Archive,
    chosen: &[ChosenCommit],
    on_commit: &dyn Fn(&AuditedCommit),
) -> Result<ModeResult> {
    // Reused commits take no time, and would spoil the estimate of what is left.
    let to_witness = chosen.iter().filter(|item| item.reusable.is_none());
    invocation.progress.expect(to_witness.count(), "commits");

    let mut entries = Vec::new();
    let mut versions = BTreeMap::new();
    for ChosenCommit { commit, reusable } in chosen {
        signal::check()?;
        let result = match reusable {
            Some(run_id) => archive.read(run_id),
            None => witness_commit(invocation, run_context, commit),
        };
        // Any other error goes into the commit's entry, and the audit goes on.
        let mut entry = match result {
            Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
            Err(error) => entry::of_error(commit, error),
            Ok(sealed) => {
                versions.extend(sealed.receipt.tool.clone());
                entry::of_receipt(commit, sealed.receipt, &invocation.policy())
            }
        };
        entry.reused = reusable.is_some();
        on_commit(&entry);
        if !entry.reused {
            invocation.progress.advance();
            invocation.trim_cache();
        }
        entries.push(entry);
    }

    let results = entries.iter().map(|entry| entry.failed_on.as_deref());
    Ok(ModeResult {
        exit_status: grade::audit_exit_status(results),
        body: Body::Audit(receipt(request, entries)),
        versions,
    })
}

/// Makes the commit a receipt of its own, and adds the time that this took to the audit's.
fn witness_commit(
    invocation: &Invocation,
    run_context: &RunContext,
    commit: &Commit,
) -> Result<Sealed> {
    let comparison = Comparison::commit(invocation, commit.clone())?;
    let sealed = commit::witness(invocation, &comparison)?;
    run_context.clock.add(&sealed.receipt.timing);
    Ok(sealed)
}

fn receipt(request: &AuditRequest, commits: Vec<AuditedCommit>) -> AuditReceipt {
    let mut counts = BTreeMap::new();
    for commit in &commits {
        let heading = match commit.verdict {
            Some(verdict) => word(verdict),
            None => "error".to_owned(),
        };
        *counts.entry(heading).or_default() += 1;
    }
    AuditReceipt {
        range: request.selection.range.clone(),
        shard: request.shard.map(|shard| shard.to_string()),
        commits,
        counts,
    }
}
