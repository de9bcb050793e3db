//! Starts of lines that help the line diff to keep a statement in one hunk.
//!
//! The diff is not told what kind of text it is given, so these lists serve for every file. They
//! only choose among diffs that are all correct.

/// A line that starts so goes with the lines above it.
pub const CONTINUATIONS: &[&str] = &["}", ")", "]", "else", "elif", "except"];

/// A line that starts so goes with the line below it.
pub const LEAD_INS: &[&str] = &["@", "#", "//"];
