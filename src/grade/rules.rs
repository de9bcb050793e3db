//! The rules that flags can change.

/// When a test that crashes on a mutant kills it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrashRules {
    /// It kills if it crashes in the same way on the parent.
    pub reproduced_kills: bool,
    /// It kills whatever it does on the parent.
    pub any_kills: bool,
}
