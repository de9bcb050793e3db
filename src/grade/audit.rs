//! Sums up the commits of an audit. It has no verdict of its own, only an exit status.

use super::verdict::Verdict;

/// This is the exit status for a commit that had an error, and so has no verdict.
const NO_VERDICT: u8 = 2;

/// Returns the worst exit status of these commits. A shard with no commit passes.
pub fn audit_exit_status(verdicts: impl IntoIterator<Item = Option<Verdict>>, strict: bool) -> u8 {
    let statuses = verdicts.into_iter().map(|verdict| match verdict {
        Some(verdict) => verdict.exit_status(strict),
        None => NO_VERDICT,
    });
    statuses.max().unwrap_or(0)
}
