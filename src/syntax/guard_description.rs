//! How a language describes a guard, which is a statement that decides whether other code runs.

use super::splice::Splice;

/// What the rules for guards need to know of a guard's kind, in any language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardForm {
    Return,
    Match,
    /// It is one arm of a `Match`.
    Arm,
    Other,
}

/// The facts about a guard that only its language knows.
pub struct GuardDescription {
    /// Guards that play one part share a kind, as the first and the later tests of an `if` do.
    pub kind: &'static str,
    pub form: GuardForm,
    /// The edit that takes all of it away, if `--classic` counts it as a guard.
    pub removal: Option<Splice>,
    /// The ways to disarm it, nearest first. There are none where that could not change behaviour.
    pub edits: Vec<Splice>,
}
