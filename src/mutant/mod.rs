//! Mutants, as edits to the bytes of a commit's files. Nothing here does I/O.
//!
//! The ladder in `grade` knows a mutant only by its id. The [`Catalogue`] tells the ladder what
//! each hunk holds, and turns an id into a [`Mutant`]. These files find what a hunk holds:
//!
//! | file | what it finds |
//! | --- | --- |
//! | `added_functions.rs` | which functions of a file are new |
//! | `hunk_logic.rs` | which lines of a hunk are logic to grade, and whether they are in old code |
//! | `stand_ins.rs` | a hunk's new functions and values, and their stand-ins |
//! | `guard_origin.rs` | which guards the parent had |
//! | `hunk_guards.rs` | the guards of a hunk that get rows |
//! | `pieces/` | the near misses and probes of each piece, and what the rules are told of it |

mod added_functions;
mod additions;
mod catalogue;
mod edits;
mod guard_origin;
mod harmless;
mod hunk_guards;
mod hunk_logic;
mod joining;
mod patch;
mod pieces;
mod stand_ins;
mod stub;
#[cfg(test)]
mod tests;

pub use additions::AddedLines;
pub use catalogue::Catalogue;
pub use edits::{FileEdit, Mutant};
pub use harmless::{apparent_harmless_reason, harmless_reason};
pub use joining::Footprint;
pub use patch::patch;
pub use pieces::{Trace, TraceProbes, shown_lines};
