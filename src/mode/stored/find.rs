//! Finds receipts by what users call them.

use super::archive::{Archive, COMMIT_PREFIX, GZKIT_PREFIX, looks_like_an_id};
use crate::error::{Error, ErrorKind, Result};
use crate::git::Commit;
use crate::mode::invocation::Invocation;
use crate::receipt::{Sealed, Summary, short};

/// Returns every receipt in the store, newest first.
pub fn list(invocation: &Invocation) -> Result<Vec<Summary>> {
    Ok(invocation.store.summaries(invocation.store.run_ids()?))
}

/// Returns the receipt with this id or unique start of one, or the newest of this commit.
pub fn find(invocation: &Invocation, name: &str) -> Result<Sealed> {
    if looks_like_an_id(name)
        && let Some(sealed) = find_by_id(invocation, name)?
    {
        return Ok(sealed);
    }
    match invocation.repo.resolve(name) {
        Ok(commit) => find_by_commit(invocation, &commit),
        Err(_) => Err(unknown(format!(
            "`{name}` is neither a stored receipt nor a commit"
        ))),
    }
}

fn find_by_id(invocation: &Invocation, name: &str) -> Result<Option<Sealed>> {
    let may_be_meant = |run_id: &str| run_id.starts_with(name) || name.starts_with(GZKIT_PREFIX);
    let archive = Archive::open_part(invocation, may_be_meant)?;
    match &archive.named(name)[..] {
        [] => Ok(None),
        [only] => archive.read(&only.run_id).map(Some),
        several => Err(unknown(format!(
            "{} receipts start with {name}",
            several.len()
        ))),
    }
}

/// A receipt made on the commit itself is preferred to one of the same change, and quicker to find.
fn find_by_commit(invocation: &Invocation, commit: &Commit) -> Result<Sealed> {
    let start = format!("{COMMIT_PREFIX}{}-", short(commit.id));
    let own = Archive::open_part(invocation, |run_id| run_id.starts_with(&start))?;
    if let Some(newest) = own.summaries.first() {
        return own.read(&newest.run_id);
    }
    let archive = Archive::open(invocation)?;
    match archive.of_change(commit).first() {
        Some(newest) => archive.read(&newest.run_id),
        None => Err(unknown(format!(
            "commit {} has no receipt",
            short(commit.id)
        ))),
    }
}

fn unknown(message: String) -> Error {
    Error::new(
        ErrorKind::UnknownReceipt,
        message,
        "`witness list` shows the stored receipts",
    )
}
