//! Turns the ladder's entries into a receipt's rows.

use super::Judged;
use crate::change::{Change, Skip};
use crate::grade::{Entry, Grade, MutantId, Unit};
use crate::mutant::Mutant;
use crate::receipt::{Row, Skipped, Span};
use crate::syntax::LineRange;

pub fn span(change: &Change, file: usize, lines: &LineRange) -> Span {
    let file = &change.files[file];
    let shown = file.new.lines.shown(lines);
    Span {
        path: file.path.to_string(),
        start: *shown.start(),
        end: *shown.end(),
    }
}

pub fn hunk_span(change: &Change, hunk: usize) -> Span {
    span(change, change.hunks[hunk].file, &change.hunks[hunk].cut.new)
}

pub fn skipped(span: Span, skip: &Skip) -> Skipped {
    Skipped {
        span,
        reason: skip.reason,
        note: skip.note.clone(),
    }
}

/// Where an entry is shown.
pub fn place(entry: &Entry, mutant: &Mutant) -> (usize, LineRange) {
    let hunk = &mutant.change.hunks[entry.hunk];
    match entry.shown {
        MutantId::Revert(_) | MutantId::Group(_) => (hunk.file, hunk.cut.new.clone()),
        MutantId::Guard { .. } | MutantId::StandIn { .. } => {
            (hunk.file, mutant.edits[0].lines[0].clone())
        }
    }
}

pub fn row(entry: &Entry, mutant: &Mutant, judged: &Judged, log: String) -> Row {
    let (change, finding) = (mutant.change, &judged.finding);
    let (file, lines) = place(entry, mutant);
    let source = &change.files[file].new;
    let first = source
        .logic_lines(&lines)
        .first()
        .copied()
        .unwrap_or(lines.start);
    let function = source.function_at(first).map(|function| function.name);
    let members = if let MutantId::Group(members) = &entry.shown {
        members
            .iter()
            .map(|&hunk| hunk_span(change, hunk))
            .collect()
    } else {
        Vec::new()
    };
    let reason = match (entry.unit, &entry.shown) {
        (Unit::Hunk, _) if lines.is_empty() => "deleted lines restored".to_owned(),
        (Unit::Hunk, _) => "reverted alone".to_owned(),
        (Unit::Statement, _) => format!("guard in {}", hunk_span(change, entry.hunk).label()),
        (Unit::Group, _) => format!("{} hunks reverted together", members.len()),
        (Unit::Placebo, MutantId::StandIn { spot, .. }) if spot.is_value => {
            "value replaced by a stand-in".to_owned()
        }
        (Unit::Placebo, _) => "body replaced by a stand-in".to_owned(),
        (Unit::Declaration, _) => "other code needs it, and it holds nothing to grade".to_owned(),
    };
    let cause = if let Grade::Inconclusive(cause) = finding.grade {
        Some(cause)
    } else {
        None
    };
    let span = span(change, file, &lines);
    Row {
        label: span.label(),
        span,
        unit: entry.unit,
        outcome: finding.grade.outcome(),
        reason,
        function,
        evidence: finding.evidence,
        killed_by: finding.killed_by.iter().map(ToString::to_string).collect(),
        reached: None,
        cause,
        message: finding.message.clone(),
        members,
        diff: mutant.diff(),
        log,
    }
}
