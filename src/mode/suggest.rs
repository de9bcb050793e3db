//! Gathers the tests that a receipt suggests into one patch.

use std::collections::BTreeSet;

use super::invocation::Invocation;
use super::stored;
use crate::error::{Error, ErrorKind, Result};
use crate::receipt::{Body, CommitReceipt, Sealed};
use crate::words::count;

pub struct Suggestion {
    /// This is empty where there is nothing to suggest.
    pub patch: String,
    /// This says what the patch is, or why there is none.
    pub remark: String,
}

pub fn suggest(invocation: &Invocation, name: Option<&str>) -> Result<Suggestion> {
    let sealed = match name {
        Some(name) => stored::find(invocation, name)?,
        None => newest_of_current_work(invocation)?,
    };
    let run_id = &sealed.receipt.run_id;
    let Body::Commit(receipt) = &sealed.receipt.body else {
        return Err(Error::new(
            ErrorKind::Usage,
            format!("{run_id} is not the receipt of a commit or of uncommitted work"),
            "name a commit, or one of the `commit-` receipts that `witness list` shows",
        ));
    };

    let differences = receipt
        .survivors()
        .filter_map(|row| row.difference.as_ref());
    let tests = BTreeSet::from_iter(
        differences
            .filter(|one| one.patch.is_some())
            .map(|one| &one.test),
    );
    let remark = match tests.len() {
        0 => format!("nothing to suggest from {run_id}: {}", why_none(receipt)),
        tests => format!(
            "{} from {run_id}, for `git apply` at the top of the repository; each pins what the code does now, \
             which may be wrong; witness the change again afterwards, as more may show then",
            count(tests, "test")
        ),
    };
    Ok(Suggestion {
        patch: receipt.suggested_patch(),
        remark,
    })
}

fn newest_of_current_work(invocation: &Invocation) -> Result<Sealed> {
    let head = invocation.repo.head()?.map(|head| head.id.to_string());
    let mut summaries = stored::list(invocation)?.into_iter();
    let newest = summaries.find(|summary| {
        summary.tree.is_some()
            && summary.verdict.is_some()
            && (summary.commit.is_none() || summary.commit == head)
    });
    stored::find(
        invocation,
        newest.as_ref().map_or("HEAD", |summary| &summary.run_id),
    )
}

fn why_none(receipt: &CommitReceipt) -> &'static str {
    if receipt.survivors().next().is_none() {
        "it has no survivor"
    } else if receipt.survivors().all(|row| row.difference.is_some()) {
        "tests outside the commit's modules fail on its survivors already"
    } else if receipt.survivors().all(|row| row.searched.is_none()) {
        "it was made with no search; witness the change again, with --search above 0"
    } else {
        "the search showed none of its survivors, so any test for them must be written by hand"
    }
}
