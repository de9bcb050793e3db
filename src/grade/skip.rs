//! The reasons for which a hunk is skipped.
//!
//! The tables in `src/change/skips/mod.rs` lead from each reason to the file that finds it. Most
//! are found from the source alone, before any test runs. `not-built` and the last five are given
//! only to a survivor, by [`excuse`](super::excuse()).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a hunk has no row.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    Comment,
    Format,
    Annotation,
    Deletion,
    NotBuilt,
    Waived,
    Moved,
    Rename,
    Import,
    Typing,
    Logging,
    Equivalent,
    Routine,
}
