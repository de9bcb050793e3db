//! Writes into each row that needs attention what the reports say of it, for readers of the JSON.

use super::test_file::test_file;
use crate::change::Change;
use crate::error::Result;
use crate::grade::Outcome;
use crate::receipt::{Row, Secrets};
use crate::words;

pub fn explain_rows(rows: &mut [Row], change: &Change, secrets: &Secrets) -> Result<()> {
    for index in 0..rows.len() {
        if rows[index].outcome == Outcome::Survived {
            rows[index].test_file = test_file(change, &rows[index], rows)?;
        }
    }
    for row in rows.iter_mut().filter(|row| !row.is_settled()) {
        // A note holds only the start of the message, and half a secret could not be masked later.
        row.message = secrets.mask_text(&row.message);
        row.headline = Some(words::row::headline(row));
        row.notes = words::row::notes(row);
        row.help = words::row::help(row);
    }
    Ok(())
}
