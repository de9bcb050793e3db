//! Names the ways to change the conditions under which code is built.

/// How a version differs from another that has the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConditionChange {
    /// It has more conditions. Whatever a build has of it, that build has of the other too.
    Narrowed,
    /// It may bring code into a build.
    Rewritten,
}
