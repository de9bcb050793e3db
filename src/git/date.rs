//! Reads a date as git does.

use crate::error::{Error, ErrorKind, Result};

/// Returns the seconds since 1970 of a date such as `2025-06-01` or `2 weeks ago`.
pub fn parse_date(text: &str) -> Result<i64> {
    match gix::date::parse(text, Some(gix::date::ZonedDateTime::now())) {
        Ok(time) => Ok(time.seconds),
        Err(_) => Err(Error::new(
            ErrorKind::Usage,
            format!("`{text}` is not a date"),
            "write one such as 2025-06-01 or \"2 weeks ago\"",
        )),
    }
}
