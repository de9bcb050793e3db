//! Works out what the rules are told about each piece.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use rayon::prelude::*;

use super::PieceInFile;
use crate::change::{Change, Piece, PieceKind};
use crate::grade::{FunctionId, PieceFacts, PiecePurpose, SkipReason};
use crate::ids::{FileId, HunkId, PieceId};
use crate::mutant::edits::{FileEdit, Mutant};
use crate::mutant::harmless::{harmless_reason, reason_for};
use crate::syntax::{LineRange, Node, NodeRole, Normalization, Probe};

/// `hunks` are in order.
pub fn of_pieces_in(change: &Change, hunks: &[HunkId]) -> BTreeMap<PieceId, PieceFacts> {
    let is_swept = |hunk: &HunkId| hunks.binary_search(hunk).is_ok();
    let mut listed = Vec::new();
    let mut pieces_in: HashMap<HunkId, usize> = HashMap::new();
    for (id, piece) in change.pieces.iter_enumerated() {
        let Some(placed) = PieceInFile::of(change, id) else {
            continue;
        };
        let can_be_asked =
            purpose(piece.kind) != PiecePurpose::Path || placed.probe(Probe::Trap).is_some();
        if piece.hunks.iter().any(is_swept) && can_be_asked {
            listed.push((id, placed));
            for &hunk in &piece.hunks {
                *pieces_in.entry(hunk).or_default() += 1;
            }
        }
    }

    keep_wanted(change, &mut listed);

    let describe = |&(id, placed): &(PieceId, PieceInFile)| {
        let piece = placed.piece;
        let mut hunks = piece.hunks.clone();
        hunks.retain(is_swept);
        let mut own_hunks = hunks.clone();
        own_hunks.retain(|&hunk| {
            pieces_in[&hunk] == 1 && holds_new_code_of(placed, &change.hunks[hunk].lines.new)
        });
        let facts = PieceFacts {
            hunks,
            purpose: purpose(piece.kind),
            function: function_of(placed),
            is_in_new_function: piece.is_in_new_function,
            is_logic: is_logic(placed),
            is_plain_constant: is_plain_constant(placed),
            skip: skip_reason(change, placed),
            after: None,
            undos: placed.undos().count(),
            has_unchecked_undos: !placed.unchecked_undos().is_empty(),
            own_hunks,
        };
        (id, facts)
    };
    let mut facts: BTreeMap<PieceId, PieceFacts> = listed.par_iter().map(describe).collect();
    listed.retain(|(id, _)| facts[id].skip.is_none());
    for (id, after) in order_of_running(&listed) {
        facts
            .entry(id)
            .and_modify(|facts| facts.after = Some(after));
    }
    facts
}

/// Keeps what `--only` asks about: the pieces on its lines, and all in a branch that starts there.
fn keep_wanted(change: &Change, listed: &mut Vec<(PieceId, PieceInFile)>) {
    let mut branches: Vec<&Piece> = Vec::new();
    listed.retain(|(_, placed)| {
        let piece = placed.piece;
        let is_named = piece.hunks.iter().map(|&id| &change.hunks[id]).any(|hunk| {
            let lines = &hunk.wanted_lines;
            hunk.is_wanted && (lines.is_empty() || lines.iter().any(|&line| piece.is_on(line)))
        });
        if is_named && piece.kind == PieceKind::Branch {
            branches.push(piece);
        }
        let holds_it = |branch: &&Piece| {
            branch.file == piece.file && branch.bytes.contains(&piece.bytes.start)
        };
        is_named || branches.iter().any(holds_it)
    });
}

/// A hunk may also hold code that has no piece, since it only moved there.
fn holds_new_code_of(placed: PieceInFile, hunk_lines: &LineRange) -> bool {
    let code_lines = placed.source.code_lines(hunk_lines);
    let is_removal = placed.piece.kind == PieceKind::Removed;
    code_lines
        .iter()
        .all(|line| !is_removal && placed.piece.lines.contains(line))
}

fn purpose(kind: PieceKind) -> PiecePurpose {
    match kind {
        PieceKind::Branch | PieceKind::ErrorExit => PiecePurpose::Path,
        PieceKind::Result => PiecePurpose::Result,
        PieceKind::Edited | PieceKind::Removed => PiecePurpose::Edit,
        PieceKind::Added | PieceKind::Parameter | PieceKind::Moved | PieceKind::Part => {
            PiecePurpose::Other
        }
    }
}

/// A function's signature and attributes count as part of it.
fn function_of(placed: PieceInFile) -> Option<FunctionId> {
    let node = placed.node();
    let attributed = if node.is(NodeRole::Attribute) {
        node.later().find(|next| next.is(NodeRole::Function))
    } else {
        None
    };
    let function = attributed.unwrap_or(node).outermost_function_around()?;
    Some(FunctionId {
        file: placed.piece.file,
        line: function.lines().start,
    })
}

fn is_logic(placed: PieceInFile) -> bool {
    let piece = placed.piece;
    match piece.kind {
        PieceKind::Parameter | PieceKind::Part => false,
        PieceKind::Removed => placed.node().function().is_some(),
        _ => !placed.source.logic_lines(&piece.lines).is_empty(),
    }
}

fn is_plain_constant(placed: PieceInFile) -> bool {
    let node = placed.node();
    let is_held = |holder: Node| holder.is(NodeRole::Function) || holder.is(NodeRole::Container);
    placed.piece.kind == PieceKind::Added
        && !node.upwards().any(is_held)
        && matches!(placed.dialect.values_of(node)[..], [only] if only.is(NodeRole::Literal))
}

fn skip_reason(change: &Change, placed: PieceInFile) -> Option<SkipReason> {
    let piece = placed.piece;
    if change.files[piece.file].waiver(&piece.lines).is_some() {
        return Some(SkipReason::Waived);
    }
    if piece.only_names_a_value {
        return Some(SkipReason::Rename);
    }
    let normalization = piece.hidden_by?;
    // Its words only suggest that it is harmless. Undoing it must leave the whole tree the same.
    if let Some(undo) = piece.undos.first() {
        let edit = FileEdit {
            file: piece.file,
            splices: undo.clone(),
            lines: vec![piece.lines.clone()],
        };
        let edits = vec![edit];
        harmless_reason(&Mutant { change, edits })?;
    }
    Some(match normalization {
        Normalization::Format => SkipReason::Format,
        Normalization::Annotation => SkipReason::Annotation,
        later => reason_for(later),
    })
}

/// Pairs each piece with the latest one that must have run before it can.
fn order_of_running(listed: &[(PieceId, PieceInFile)]) -> Vec<(PieceId, PieceId)> {
    let mut pairs = Vec::new();
    let mut open: Vec<(PieceId, FileId, Range<usize>)> = Vec::new();
    for &(id, placed) in listed {
        let (file, start) = (placed.piece.file, placed.piece.bytes.start);
        open.retain(|(_, of_file, scope)| *of_file == file && start < scope.end);
        if let Some((earlier, ..)) = open.iter().rfind(|(.., scope)| scope.contains(&start)) {
            pairs.push((id, *earlier));
        }
        if let Some(scope) = scope(placed) {
            // This piece comes after the others of its branch, so it stands for them from here on.
            open.retain(|(.., other)| other.end != scope.end || other.start > scope.start);
            open.push((id, file, scope));
        }
    }
    pairs
}

/// Returns the bytes that run only once this piece has: the rest of the branch that it is or lies in.
fn scope(placed: PieceInFile) -> Option<Range<usize>> {
    // The errors of one statement that no test provokes are one gap to the reader.
    if placed.piece.kind == PieceKind::ErrorExit {
        let statement = placed.node().upwards().find(|node| node.is_statement())?;
        return Some(placed.piece.bytes.start..statement.range().end);
    }
    let site = super::trace::site(placed)?;
    let mut holders = site.upwards();
    let branch = holders.find(|node| node.is(NodeRole::Branch) || node.is(NodeRole::Arm))?;
    Some(placed.piece.bytes.start..branch.range().end)
}
