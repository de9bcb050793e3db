//! What the steps of cutting share: the pieces so far, and the items that are still unexplained.

use std::collections::HashSet;
use std::ops::Range;

use super::item::Item;
use super::piece::{Piece, PieceKind};
use crate::ids::FileId;
use crate::syntax::{LineRange, Normalization, Splice};

/// Code that nests deeper than this is not taken apart any further, which bounds the stack.
pub const DEEPEST: usize = 50;

#[derive(Default)]
pub struct Cutter<'a> {
    pub drafts: Vec<DraftPiece>,
    /// These new items have no old self in their list.
    pub added: Vec<Item<'a>>,
    /// These old items have no new self in their list.
    pub removed: Vec<RemovedItem<'a>>,
    /// These old items are accounted for, but code may have been carried out of them.
    pub replaced: Vec<Item<'a>>,
    /// These items are or lie in `added`, and have been compared with their old selves after all.
    pub compared: HashSet<(FileId, usize)>,
    /// These are the words of the new text of edited items.
    pub edited_words: HashSet<u64>,
    pub cuts_below_statements: bool,
    /// This many lists lie around the one that is being worked on.
    pub depth: usize,
}

/// A piece whose hunks are not known yet.
pub struct DraftPiece {
    pub piece: Piece,
    /// These lines of the parent held what it replaces, if they are of the same file.
    pub old: Option<OldPlace>,
}

pub struct OldPlace {
    pub lines: LineRange,
    /// These are the lines of the function around them.
    pub function: Option<LineRange>,
}

pub struct RemovedItem<'a> {
    pub item: Item<'a>,
    /// This is the new version of its list.
    pub list: Item<'a>,
    pub restoration: Splice,
    pub replacement: Replacement,
}

/// What took the place of a removed item.
#[derive(Clone, Copy)]
pub enum Replacement {
    Nothing,
    /// New code gives a value to each name that the item did.
    SetsTheSameNames,
    Other,
}

impl Cutter<'_> {
    pub fn new(cuts_below_statements: bool) -> Self {
        Self {
            cuts_below_statements,
            ..Self::default()
        }
    }
}

impl DraftPiece {
    /// Starts a piece that is all of this new item.
    pub fn of(kind: PieceKind, item: Item) -> Self {
        let bytes = item.node.code_range();
        Self::at(kind, item, bytes.clone()).hidden_by(item.version.first_hiding(bytes))
    }

    /// Starts a piece that is these bytes of a new item.
    pub fn at(kind: PieceKind, item: Item, bytes: Range<usize>) -> Self {
        let piece = Piece {
            kind,
            file: item.version.file,
            hunks: Vec::new(),
            node: item.node.index,
            lines: item.version.source.lines.lines_of(&bytes),
            bytes,
            undos: Vec::new(),
            hidden_by: None,
            only_names_a_value: false,
            is_in_new_function: false,
        };
        Self { piece, old: None }
    }

    pub fn undone_by(mut self, splices: Vec<Splice>) -> Self {
        self.piece.undos.push(splices);
        self
    }

    pub fn undone_by_any(mut self, edits: Vec<Splice>) -> Self {
        let undos = edits.into_iter().map(|splice| vec![splice]);
        self.piece.undos.extend(undos);
        self
    }

    pub fn hidden_by(mut self, normalization: Option<Normalization>) -> Self {
        self.piece.hidden_by = normalization;
        self
    }

    /// Says that it takes the place of these bytes of an old item.
    pub fn replacing(mut self, old: Item, bytes: &Range<usize>) -> Self {
        if old.version.file == self.piece.file && !bytes.is_empty() {
            self.old = Some(OldPlace {
                lines: old.version.source.lines.lines_of(bytes),
                function: old.node.function().map(|function| function.lines()),
            });
        }
        self
    }
}
