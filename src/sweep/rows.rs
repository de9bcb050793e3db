//! Writes graded rows and skips as a receipt has them.

use std::num::NonZeroUsize;

use super::piece_rows;
use crate::change::{Change, WhySkipped};
use crate::grade::{GradedRow, LateSkip, MutantId, SkipReason, StandInKind, Unit};
use crate::ids::{FileId, HunkId};
use crate::mutant::{self, Catalogue, Mutant};
use crate::receipt::{Row, Skipped, Span};
use crate::syntax::LineRange;

fn span(change: &Change, file: FileId, lines: &LineRange) -> Span {
    let file = &change.files[file];
    let shown = file.new.lines.shown(lines);
    Span {
        path: file.path.to_string(),
        start: *shown.start(),
        end: *shown.end(),
    }
}

pub fn hunk_span(change: &Change, hunk: HunkId) -> Span {
    let hunk = &change.hunks[hunk];
    span(change, hunk.file, &hunk.lines.new)
}

pub fn skipped(span: Span, skip: &WhySkipped) -> Skipped {
    Skipped {
        span,
        reason: skip.reason,
        note: skip.note.clone(),
    }
}

/// A piece's skip is left out where it lies within another for the same reason.
pub fn late_skips<'s>(
    change: &Change,
    catalogue: &Catalogue,
    skips: impl Iterator<Item = &'s LateSkip>,
) -> Vec<Skipped> {
    let (of_pieces, others): (Vec<_>, Vec<_>) =
        skips.partition(|skip| matches!(skip, LateSkip::Piece(..)));
    let written = |skip| late_skip(change, catalogue, skip);
    let mut listed: Vec<Skipped> = others.into_iter().flat_map(written).collect();
    for skip in of_pieces.into_iter().flat_map(written) {
        let holds_it =
            |other: &Skipped| other.reason == skip.reason && other.span.holds(&skip.span);
        if !listed.iter().any(holds_it) {
            listed.push(skip);
        }
    }
    listed
}

fn late_skip(change: &Change, catalogue: &Catalogue, skip: &LateSkip) -> Vec<Skipped> {
    match skip {
        LateSkip::Piece(piece, reason) => {
            let piece = &change.pieces[*piece];
            let why = match change.files[piece.file].waiver(&piece.lines) {
                Some(why) => WhySkipped::waived(why),
                None => WhySkipped::new(*reason),
            };
            vec![skipped(span(change, piece.file, &piece.lines), &why)]
        }
        LateSkip::Hunk(hunk, reason) => {
            vec![skipped(hunk_span(change, *hunk), &WhySkipped::new(*reason))]
        }
        LateSkip::Unbuilt(id) => {
            let edit = &catalogue.mutant(id).edits[0];
            let span = span(change, edit.file, &edit.lines[0]);
            vec![skipped(span, &WhySkipped::new(SkipReason::NotBuilt))]
        }
        LateSkip::WaivedInside(hunk) => {
            let file = change.hunks[*hunk].file;
            let waived = catalogue.waived_inside(*hunk).iter();
            waived
                .map(|(lines, skip)| skipped(span(change, file, lines), skip))
                .collect()
        }
    }
}

/// `mutant` is the one that stands for the row, and `log` is the path of its log in the store.
pub fn row(graded: &GradedRow, mutant: &Mutant, log: String) -> Row {
    let change = mutant.change;
    let hunk = &change.hunks[graded.hunk];
    let (lines, edit) = match graded.mutant {
        MutantId::Revert(_) | MutantId::Group(_) => (&hunk.lines.new, None),
        MutantId::Guard { .. } | MutantId::StandIn { .. } => (&mutant.edits[0].lines[0], None),
        MutantId::Piece { piece, edit } => (
            &mutant::shown_lines(change, piece),
            Some(piece_rows::row_edit(change, piece, edit)),
        ),
    };
    let source = &change.files[hunk.file].new;
    let first_logic = source.logic_lines(lines).first().copied();
    let function = source.function_at(first_logic.unwrap_or(lines.start));
    let members = match &graded.mutant {
        MutantId::Group(members) => members.iter().map(|&id| hunk_span(change, id)).collect(),
        _ => Vec::new(),
    };

    let finding = &graded.finding;
    let span = span(change, hunk.file, lines);
    Row {
        label: span.label(),
        span,
        unit: graded.unit,
        outcome: finding.grade.outcome(),
        reason: reason(graded, change),
        edit,
        function: function.map(|function| function.name),
        evidence: finding.evidence,
        killed_by: finding.killed_by.iter().map(ToString::to_string).collect(),
        pieces: NonZeroUsize::new(graded.pieces),
        reached: None,
        closest_tests: Vec::new(),
        difference: None,
        searched: None,
        cause: finding.grade.cause(),
        test_file: None,
        headline: None,
        notes: Vec::new(),
        help: Vec::new(),
        message: finding.message.clone(),
        members,
        diff: mutant.diff(),
        log,
    }
}

/// Says what was done to get the row.
fn reason(graded: &GradedRow, change: &Change) -> String {
    match &graded.mutant {
        MutantId::Revert(_) if graded.unit == Unit::Declaration => {
            "other code needs it, and it holds nothing to grade".to_owned()
        }
        MutantId::Revert(hunk) if change.hunks[*hunk].lines.new.is_empty() => {
            "deleted lines restored".to_owned()
        }
        MutantId::Revert(_) => "reverted alone".to_owned(),
        MutantId::Guard { hunk, .. } => format!("guard in {}", hunk_span(change, *hunk).label()),
        MutantId::Group(members) => format!("{} hunks reverted together", members.len()),
        MutantId::Piece { piece, edit } => {
            piece_rows::reason(piece_rows::row_edit(change, *piece, *edit)).to_owned()
        }
        MutantId::StandIn { site, .. } => match site.kind {
            StandInKind::Body => "body replaced by a stand-in".to_owned(),
            StandInKind::Value => "value replaced by a stand-in".to_owned(),
        },
    }
}
