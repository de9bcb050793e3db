//! Shows a receipt in each format. A report is made from a receipt alone.
//!
//! `outline` turns any kind of receipt into a list of items, from which most formats are written.

mod diff;
mod excerpt;
mod github;
mod gzkit;
mod html;
mod junit;
mod markdown;
mod outline;
mod page;
mod sarif;
#[cfg(test)]
mod tests;
pub mod text;

pub use gzkit::does_not_fit as does_not_fit_gzkit;

use crate::error::{Error, Result};
use crate::receipt::Sealed;
use crate::settings::Format;

pub fn render(sealed: &Sealed, format: Format) -> Result<String> {
    let receipt = &sealed.receipt;
    match format {
        Format::Text => Ok(text::render(receipt)),
        Format::Json => json(&sealed.json),
        Format::Markdown => Ok(markdown::render(receipt)),
        Format::Html => Ok(html::render(receipt)),
        Format::Sarif => json(&sarif::log(receipt)),
        Format::Github => Ok(github::render(receipt)),
        Format::Junit => junit::render(receipt).map_err(Error::internal),
        Format::Gzkit => gzkit::render(receipt),
    }
}

/// Returns indented JSON that ends with a line break.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(Error::internal)?;
    Ok(text + "\n")
}
