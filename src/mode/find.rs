//! Finds stored receipts by what users call them.

use super::{Context, short};
use crate::error::{Error, Kind, Result};
use crate::receipt::{Sealed, Summary};

/// Every receipt in the store, newest first.
pub fn list(context: &Context) -> Result<Vec<Summary>> {
    Ok(context.store.summaries(context.store.run_ids()?))
}

/// The receipt with this id or unique start of one, or the newest of this commit.
pub fn find(context: &Context, name: &str) -> Result<Sealed> {
    let unknown =
        |message: String| Error::new(Kind::UnknownReceipt, message, "`witness list` shows the stored receipts");
    let mut ids = context.store.run_ids()?;
    if name.starts_with("witness-") && ids.iter().any(|id| id.starts_with(name)) {
        ids.retain(|id| id.starts_with(name));
        if ids.len() > 1 {
            return Err(unknown(format!("{} receipts start with {name}", ids.len())));
        }
    } else {
        let commit = context
            .repo
            .resolve(name)
            .map_err(|_| unknown(format!("`{name}` is neither a stored receipt nor a commit")))?;
        ids.retain(|id| id.starts_with(&format!("witness-commit-{}-", short(commit.id))));
    }
    let newest =
        context.store.summaries(ids).into_iter().next().ok_or_else(|| unknown(format!("{name} has no receipt")))?;
    Sealed::open(&context.store.text(&newest.run_id)?.unwrap_or_default(), &newest.run_id)
}
