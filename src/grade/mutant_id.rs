//! Names each mutant that the rules can ask for. `mutant::Catalogue` has the edits behind them.

use crate::ids::{HunkId, PieceId};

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
    StandIn {
        site: StandInSite,
        choice: usize,
    },
    Piece {
        piece: PieceId,
        edit: PieceEdit,
    },
}

/// What is done to a piece. Its undos and its near misses are each numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PieceEdit {
    Undo(usize),
    NearMiss(usize),
    /// Code that fails is put where the piece runs.
    Trap,
}

impl PieceEdit {
    pub fn of(self, piece: PieceId) -> MutantId {
        MutantId::Piece { piece, edit: self }
    }
}

impl MutantId {
    /// Whether it takes back whole hunks, and does not edit something inside one.
    pub fn reverts_hunks(&self) -> bool {
        self.reverted_hunks().is_some()
    }

    pub fn reverted_hunks(&self) -> Option<&[HunkId]> {
        match self {
            Self::Revert(hunk) => Some(std::slice::from_ref(hunk)),
            Self::Group(members) => Some(members),
            Self::Guard { .. } | Self::StandIn { .. } | Self::Piece { .. } => None,
        }
    }

    pub fn is_trap(&self) -> bool {
        matches!(
            self,
            Self::Piece {
                edit: PieceEdit::Trap,
                ..
            }
        )
    }

    /// Whether it brings back code of the parent's, or takes away code that the parent lacked.
    pub fn undoes_a_change(&self) -> bool {
        let is_undo = matches!(
            self,
            Self::Piece {
                edit: PieceEdit::Undo(_),
                ..
            }
        );
        is_undo || self.reverts_hunks()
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
