//! Turns the errors of gix into errors that tell the user what to do.

use super::Id;
use crate::error::{Error, ErrorKind, Result};

/// This is all that gix says of a repository or a revision that does not exist.
pub const NOT_FOUND: &str = "NotFound";

/// Returns the text of the innermost cause, since gix wraps it in layers that say little.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let mut innermost = error;
    while let Some(source) = innermost.source() {
        innermost = source;
    }
    let text = innermost.to_string();
    match text.split_once(", at ") {
        Some((cause, _place_in_gix)) => cause.to_owned(),
        None => text,
    }
}

pub fn missing_object(id: Id, cause: &gix::Error) -> Error {
    Error::new(
        ErrorKind::MissingHistory,
        format!("cannot read object {id}: {}", root_cause(cause)),
        "in a shallow clone run `git fetch --unshallow`; \
         in a partial one, `git fetch --refetch --no-filter`",
    )
}

/// Says what was being read when gix failed.
pub trait WhileReading<T> {
    fn reading(self, what: &str) -> Result<T>;
}

impl<T> WhileReading<T> for gix::Result<T> {
    fn reading(self, what: &str) -> Result<T> {
        self.map_err(|cause| {
            Error::new(
                ErrorKind::UnsupportedRepository,
                format!("cannot read {what}: {}", root_cause(&cause)),
                "see whether `git status` and `git fsck` work here",
            )
        })
    }
}
