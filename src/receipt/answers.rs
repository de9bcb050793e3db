//! Answers that are printed and not stored.

use schemars::JsonSchema;
use serde::Serialize;

/// What `witness verify` found.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(tag = "schema", rename = "witness.verify.v1")]
pub struct Verification {
    pub ok: bool,
    /// How many receipts were looked at.
    pub checked: usize,
    pub problems: Vec<Problem>,
    /// What the receipts that were looked at left out on their authors' word.
    pub waivers: Vec<Waived>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The receipt, commit or requirement.
    pub subject: String,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Empty,
    Missing,
    Tampered,
    SettingsDiffer,
    NotPassing,
    Stale,
    ReplayDiffers,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Waived {
    pub path: String,
    pub note: String,
}

/// What `witness lint` found.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(tag = "schema", rename = "witness.lint.v1")]
pub struct Lint {
    /// How many tests must cite a proof.
    pub checks: usize,
    /// How many of them say `guard:proof none`.
    pub none: usize,
    pub violations: Vec<Violation>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Violation {
    pub kind: ViolationKind,
    pub test: Option<String>,
    pub proof: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ViolationKind {
    MissingMarker,
    UnknownProof,
    WrongTest,
    NoWeaken,
    UncitedProof,
    NoChecks,
}

/// What `witness doctor` found.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(tag = "schema", rename = "witness.doctor.v1")]
pub struct Diagnosis {
    pub ok: bool,
    pub findings: Vec<Detected>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Detected {
    pub topic: String,
    pub detail: String,
    /// Null where nothing is missing.
    pub next_step: Option<String>,
}
