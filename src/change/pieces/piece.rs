//! One piece of a change, and the edits that undo it.

use std::ops::Range;

use crate::ids::{FileId, HunkId};
use crate::syntax::{LineRange, Normalization, Splice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// A new statement, arm, field, constant, decorator or import.
    Added,
    /// A statement or arm that gives the result of a new function.
    Result,
    /// A new parameter with a default.
    Parameter,
    Edited,
    Removed,
    /// A statement that stands elsewhere in its function than it did.
    Moved,
    /// A new block that runs only sometimes. The statements in it are pieces of their own.
    Branch,
    /// A new way for an error to leave a function.
    ErrorExit,
    /// Something below the statement, which only `--deep` tries.
    Part,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub kind: PieceKind,
    pub file: FileId,
    /// It lies in these, of which there is at least one.
    pub hunks: Vec<HunkId>,
    /// This is the index, in the commit's tree, of the node that the piece is or lies in.
    pub node: usize,
    /// These bytes of the commit are new. For what was removed, they are the empty place that it left.
    pub bytes: Range<usize>,
    pub lines: LineRange,
    /// These are the ways to take the piece back, nearest first. Each is a set of splices.
    pub undos: Vec<Vec<Splice>>,
    /// This is the first normalization under which its words have not changed, if there is one.
    pub hidden_by: Option<Normalization>,
    /// Whether it only uses a new local variable in place of the expression that this is set to.
    pub only_names_a_value: bool,
    pub is_in_new_function: bool,
}

impl Piece {
    /// A branch is on the line of its head. The lines below that have pieces of their own.
    pub fn is_on(&self, line: usize) -> bool {
        match self.kind {
            PieceKind::Branch => self.lines.start == line,
            _ => self.lines.contains(&line),
        }
    }
}
