//! Names each mutant that the ladder can ask for. `mutant::Catalogue` has the edits behind them.

use crate::ids::HunkId;

/// Mutants that are asked for together are tried in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MutantId {
    /// The hunk is reverted alone.
    Revert(HunkId),
    /// One of the hunk's guards is disarmed, by one of that guard's edits.
    Guard {
        hunk: HunkId,
        guard: usize,
        edit: usize,
    },
    /// These hunks, which are in order, are reverted together.
    Group(Vec<HunkId>),
    /// A body or a value is replaced by one of its stand-ins.
    StandIn { site: StandInSite, choice: usize },
}

impl MutantId {
    /// Whether it takes back whole hunks, and does not edit something inside one.
    pub fn reverts_hunks(&self) -> bool {
        matches!(self, Self::Revert(_) | Self::Group(_))
    }
}

/// New code that stand-ins can replace, known by the hunk and the line where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StandInSite {
    pub hunk: HunkId,
    pub line: usize,
    pub kind: StandInKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StandInKind {
    /// It replaces the whole body of a function.
    Body,
    /// It replaces the value of an arm or of a field.
    Value,
}
