//! The catalogue of a change's pieces: what the rules are told of each, and the edits behind its
//! mutants.

#[cfg(test)]
mod accounting_tests;
mod facts;
#[cfg(test)]
mod near_miss_tests;
mod near_misses;
mod trace;

use std::collections::BTreeMap;

pub use trace::{Trace, TraceProbes};

use super::catalogue::Catalogue;
use super::edits::{FileEdit, Mutant};
use crate::change::{Change, Piece, PieceKind};
use crate::grade::{FunctionId, MutantId, NearMissCounts, PieceCandidates, PieceEdit, PieceFacts};
use crate::ids::{HunkId, PieceId};
use crate::syntax::{LineRange, Node, NodeRole, PieceDialect, Probe, Source, Splice, overlap};
use near_misses::NearMisses;

/// The pieces of one sweep.
pub struct PieceCatalogue<'a> {
    change: &'a Change,
    facts: BTreeMap<PieceId, PieceFacts>,
    /// This is empty until the tests have run with the probes.
    pub trace: Trace,
}

/// A piece, with the commit's version of its file.
#[derive(Clone, Copy)]
struct PieceInFile<'a> {
    piece: &'a Piece,
    source: &'a Source,
    dialect: &'static dyn PieceDialect,
}

impl<'a> PieceInFile<'a> {
    fn of(change: &'a Change, id: PieceId) -> Option<Self> {
        let piece = &change.pieces[id];
        let source = &change.files[piece.file].new;
        let dialect = source.dialect.pieces()?;
        Some(Self {
            piece,
            source,
            dialect,
        })
    }

    fn node(self) -> Node<'a> {
        self.source.node(self.piece.node)
    }

    /// Returns the edits that take it back, and then those that do so with no check of types.
    fn undos(self) -> impl Iterator<Item = Vec<Splice>> {
        self.piece
            .undos
            .iter()
            .cloned()
            .chain(self.unchecked_undos())
    }

    /// A restored piece has none, as its lines are found by their place.
    fn unchecked_undos(self) -> Vec<Vec<Splice>> {
        match self.dialect.without_type_checks(self.source) {
            Some(splice) if self.piece.kind != PieceKind::Removed => {
                let with_splice =
                    |undo: &Vec<Splice>| [std::slice::from_ref(&splice), undo].concat();
                self.piece.undos.iter().map(with_splice).collect()
            }
            _ => Vec::new(),
        }
    }

    fn probe(self, probe: Probe) -> Option<Vec<Splice>> {
        let site = trace::site(self)?;
        if self.piece.kind == PieceKind::ErrorExit {
            self.dialect.error_probe(site, probe)
        } else {
            self.dialect.probe(site, probe)
        }
    }

    /// A statement that is all of its branch is shown with the condition that leads to it.
    fn shown_lines(self) -> LineRange {
        let node = self.node();
        let is_whole = self.piece.bytes == node.code_range();
        let branch = node.parent().filter(|block| block.is(NodeRole::Branch));
        let head = branch.and_then(Node::parent);
        match (branch, head) {
            (Some(branch), Some(head))
                if is_whole
                    && branch.only_child() == Some(node)
                    && !head.is(NodeRole::Function) =>
            {
                head.lines().start..self.piece.lines.end
            }
            _ => self.piece.lines.clone(),
        }
    }
}

/// Returns the lines that a row for this piece spans.
pub fn shown_lines(change: &Change, id: PieceId) -> LineRange {
    match PieceInFile::of(change, id) {
        Some(placed) => placed.shown_lines(),
        None => change.pieces[id].lines.clone(),
    }
}

impl<'a> PieceCatalogue<'a> {
    /// Lists the wanted pieces that lie in any of these hunks.
    pub fn new(change: &'a Change, hunks: &[HunkId]) -> Self {
        Self {
            change,
            facts: facts::of_pieces_in(change, hunks),
            trace: Trace::default(),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = PieceId> {
        self.facts.keys().copied()
    }

    pub fn mutant(&self, id: PieceId, edit: PieceEdit) -> Mutant<'a> {
        let piece = &self.change.pieces[id];
        let placed = PieceInFile::of(self.change, id);
        let splices = match edit {
            PieceEdit::Undo(index) => placed.and_then(|placed| placed.undos().nth(index)),
            PieceEdit::NearMiss(index) => self.near_misses(id).into_edit(index),
            PieceEdit::Trap => placed.and_then(|placed| placed.probe(Probe::Trap)),
        };
        // The head of a branch may run, or be built, where the branch is not.
        let lines = match placed {
            Some(placed) if piece.kind == PieceKind::Branch => placed.node().lines(),
            _ => piece.lines.clone(),
        };
        let edit = FileEdit {
            file: piece.file,
            splices: splices.unwrap_or_default(),
            lines: vec![lines],
        };
        Mutant {
            change: self.change,
            edits: vec![edit],
        }
    }

    /// Returns the mutants that the rules may come to ask for, if this piece is reached.
    pub fn likely_mutants(&self, id: PieceId) -> Vec<MutantId> {
        let counts = self.near_misses(id).counts();
        let near_misses = counts.whole + counts.inner + counts.last_resorts;
        let undos = (0..self.facts[&id].undos).map(PieceEdit::Undo);
        let edits = undos.chain((0..near_misses).map(PieceEdit::NearMiss));
        edits.map(|edit| edit.of(id)).collect()
    }

    /// Whether a hunk's revert is unlikely to settle this piece.
    pub fn may_need_a_trial(&self, id: PieceId) -> bool {
        let facts = &self.facts[&id];
        facts.skip.is_none() && facts.own_hunks.is_empty()
    }

    fn near_misses(&self, id: PieceId) -> NearMisses {
        let placed = PieceInFile::of(self.change, id);
        let near_misses = placed.map(|placed| NearMisses::of(placed, &self.trace));
        near_misses.unwrap_or_default()
    }
}

impl Catalogue<'_> {
    /// Returns the piece's lines and those that a mutant edits, if they are of one file.
    fn lines_beside(&self, piece: PieceId, mutant: &MutantId) -> Option<(LineRange, LineRange)> {
        let piece = &self.change.pieces[piece];
        let edit = self.mutant(mutant).edits.into_iter().next()?;
        let edited = edit.lines.into_iter().next()?;
        (edit.file == piece.file).then(|| (piece.lines.clone(), edited))
    }
}

fn is_within(inner: &LineRange, outer: &LineRange) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl PieceCandidates for Catalogue<'_> {
    fn pieces(&self) -> Vec<PieceId> {
        self.pieces.ids().collect()
    }

    fn facts(&self, piece: PieceId) -> &PieceFacts {
        &self.pieces.facts[&piece]
    }

    fn is_reached(&self, piece: PieceId) -> Option<bool> {
        self.pieces.trace.is_reached(piece)
    }

    fn near_misses(&self, piece: PieceId) -> NearMissCounts {
        self.pieces.near_misses(piece).counts()
    }

    fn lies_in(&self, piece: PieceId, inner_mutant: &MutantId) -> bool {
        let lines = self.lines_beside(piece, inner_mutant);
        lines.is_some_and(|(own, edited)| is_within(&own, &edited))
    }

    fn holds(&self, piece: PieceId, inner_mutant: &MutantId) -> bool {
        let lines = self.lines_beside(piece, inner_mutant);
        lines.is_some_and(|(own, edited)| is_within(&edited, &own))
    }

    fn edits_function(&self, mutant: &MutantId, function: FunctionId) -> bool {
        if let MutantId::Piece { piece, .. } = mutant {
            return self.facts(*piece).function == Some(function);
        }
        let source = &self.change.files[function.file].new;
        let Some(whole) = source.outermost_function_at(function.line) else {
            return false;
        };
        // Lines that are put back may lie at the very end of a function.
        let touches = |lines: &LineRange| {
            overlap(lines, &whole.lines) || (lines.is_empty() && is_within(lines, &whole.lines))
        };
        let edits = self.mutant(mutant).edits;
        edits
            .iter()
            .any(|edit| edit.file == function.file && edit.lines.iter().any(touches))
    }
}
