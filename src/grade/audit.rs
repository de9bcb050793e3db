//! Sums up the commits of an audit. It has no verdict of its own, only an exit status.

use super::policy::exit_status;
use crate::settings::FailOn;

/// This is the exit status for a commit that had an error, and so has no verdict.
const NO_VERDICT: u8 = 2;

/// Returns the worst exit status of some commits, given what each failed on, or `None` for an
/// error. A shard with no commit passes.
pub fn audit_exit_status<'a>(commits: impl IntoIterator<Item = Option<&'a [FailOn]>>) -> u8 {
    let statuses = commits
        .into_iter()
        .map(|failed_on| failed_on.map_or(NO_VERDICT, exit_status));
    statuses.max().unwrap_or(0)
}
