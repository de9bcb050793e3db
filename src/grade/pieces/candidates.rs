//! What the rules are told about each piece. They never see source, only what could be tried.

use crate::grade::mutant_id::MutantId;
use crate::grade::skip::SkipReason;
use crate::ids::{FileId, HunkId, PieceId};

pub trait PieceCandidates {
    /// Returns the pieces to grade, in order.
    fn pieces(&self) -> Vec<PieceId>;

    fn facts(&self, piece: PieceId) -> &PieceFacts;

    /// Says whether any test that judges runs it, if that is known.
    fn is_reached(&self, piece: PieceId) -> Option<bool>;

    fn near_misses(&self, piece: PieceId) -> NearMissCounts;

    /// Whether the piece lies within the guard, function or value that this mutant edits.
    fn lies_in(&self, piece: PieceId, inner_mutant: &MutantId) -> bool;

    /// Whether what that mutant edits lies within the piece.
    fn holds(&self, piece: PieceId, inner_mutant: &MutantId) -> bool;

    /// Whether this mutant edits that function.
    fn edits_function(&self, mutant: &MutantId, function: FunctionId) -> bool;
}

#[derive(Clone, Debug)]
pub struct PieceFacts {
    /// There is at least one.
    pub hunks: Vec<HunkId>,
    pub purpose: PiecePurpose,
    /// This is the outermost function around it.
    pub function: Option<FunctionId>,
    pub is_in_new_function: bool,
    /// Whether it does something, and does not only declare or store.
    pub is_logic: bool,
    /// Whether it is a new constant whose value is one literal.
    pub is_plain_constant: bool,
    /// The source shows that no test should mind it, for this reason.
    pub skip: Option<SkipReason>,
    /// It runs only after this earlier piece has.
    pub after: Option<PieceId>,
    /// There are this many edits that take it back.
    pub undos: usize,
    /// Whether some of those switch off the check of types, which no revert does.
    pub has_unchecked_undos: bool,
    /// These of its hunks are nothing but this piece.
    pub own_hunks: Vec<HunkId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PiecePurpose {
    /// It is a branch or an error exit, of which it is only asked that a test takes it.
    Path,
    /// It gives the result of a new function.
    Result,
    /// It is an edit of old code.
    Edit,
    Other,
}

/// A function of the commit, known by where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId {
    pub file: FileId,
    pub line: usize,
}

/// A piece's near misses are numbered in the order of these fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct NearMissCounts {
    /// These vary its value as a whole.
    pub whole: usize,
    /// These vary something that its value is made of.
    pub inner: usize,
    /// These are tried only where none of the others says anything.
    pub last_resorts: usize,
}
