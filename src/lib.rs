//! Finds out whether a commit's tests could ever fail without its changes.
//!
//! The product is the `witness` command, and its stable interface is its flags, exit statuses and JSON. This library
//! offers that command as a function.

mod change;
mod cli;
mod coverage;
mod engine;
mod error;
mod folder;
#[cfg(fuzzing)]
pub mod fuzz;
mod git;
mod grade;
mod ids;
mod lang;
mod mode;
mod mutant;
mod observation;
mod overlay;
mod path;
mod process;
mod progress;
mod project;
mod receipt;
mod report;
mod runner;
mod search;
mod settings;
mod sweep;
mod syntax;
mod test_id;
#[cfg(test)]
mod testing;
mod variation;
mod words;

pub use cli::run;

/// The first half of a SHA-256 of these parts, as a key for content.
fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> u128 {
    use sha2::Digest;

    let add = |digest: sha2::Sha256, part: T| {
        digest
            .chain_update(part.as_ref().len().to_le_bytes())
            .chain_update(part)
    };
    parts
        .into_iter()
        .fold(sha2::Sha256::new(), add)
        .finalize()
        .iter()
        .take(16)
        .fold(0, |key, &byte| key << 8 | u128::from(byte))
}
