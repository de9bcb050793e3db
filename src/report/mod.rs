//! A file for each format. A report is made from a receipt alone.

mod diff;
pub mod text;
pub mod words;

use crate::error::{Error, Result};
use crate::receipt::{Body, Sealed};
use crate::settings::Format;

pub fn render(sealed: &Sealed, format: Format) -> Result<String> {
    let receipt = &sealed.receipt;
    Ok(match (format, &receipt.body) {
        (Format::Json, _) => json(&sealed.json)?,
        (Format::Text, Body::Commit(commit)) => text::commit(commit, &receipt.run_id),
    })
}

pub fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value).map_err(Error::internal)? + "\n")
}
