//! The tables of `witness-proofs.toml`, as users write them.
//!
//! `witness schema proofs` prints the doc comments here, and the names that `rename` gives.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Written")]
pub struct ProofsDocument {
    #[serde(default)]
    #[schemars(with = "Vec<ProofEntry>")]
    pub(super) proof: Vec<Spanned<ProofEntry>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Entry", expecting = "struct Entry")]
pub struct ProofEntry {
    pub id: String,
    /// `<file>::<name>`.
    pub test: String,
    /// The defect that `inject` imitates.
    pub note: String,
    pub watches: Option<String>,
    pub blind_to: Option<String>,
    pub package: Option<String>,
    /// Edits to production code that must turn the test red.
    #[schemars(with = "Vec<ProofEdit>")]
    pub inject: Vec<Spanned<ProofEdit>>,
    /// Edits to test code that must let the defect through again.
    #[serde(default)]
    #[schemars(with = "Vec<ProofEdit>")]
    pub weaken: Vec<Spanned<ProofEdit>>,
}

impl ProofEntry {
    pub fn weakens(&self) -> bool {
        !self.weaken.is_empty()
    }
}

/// `anchor` with `replace`, or `append`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Edit", expecting = "struct Edit")]
pub struct ProofEdit {
    pub path: String,
    pub anchor: Option<String>,
    pub replace: Option<String>,
    pub append: Option<String>,
}
