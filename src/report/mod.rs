//! A file for each format. A report is made from a receipt alone.

pub mod answers;
mod diff;
mod github;
mod gzkit;
mod html;
mod junit;
mod markdown;
mod outline;
mod sarif;
#[cfg(test)]
mod tests;
pub mod text;
pub mod words;

pub use gzkit::does_not_fit as does_not_fit_gzkit;

use crate::error::{Error, Result};
use crate::receipt::{Body, Sealed};
use crate::settings::Format;
use outline::Outline;

pub fn render(sealed: &Sealed, format: Format) -> Result<String> {
    let receipt = &sealed.receipt;
    Ok(match (format, &receipt.body) {
        (Format::Text, Body::Commit(own)) => text::commit(own, &receipt.run_id),
        (Format::Text, Body::Audit(own)) => answers::audit(own, &receipt.run_id),
        (Format::Text, Body::Red(own)) => answers::red(own, &receipt.run_id),
        (Format::Text, Body::Proof(own)) => answers::proofs(own, &receipt.run_id),
        (Format::Json, _) => json(&sealed.json)?,
        (Format::Markdown, _) => markdown::render(&Outline::of(receipt)),
        (Format::Html, _) => html::render(receipt),
        (Format::Sarif, _) => json(&sarif::log(receipt))?,
        (Format::Github, _) => github::render(&Outline::of(receipt)),
        (Format::Junit, _) => junit::render(receipt).map_err(Error::internal)?,
        (Format::Gzkit, _) => gzkit::render(receipt)?,
    })
}

pub fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value).map_err(Error::internal)? + "\n")
}
