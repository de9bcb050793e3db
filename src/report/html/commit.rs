//! A commit's page: what needs attention, then the change with each hunk labelled.

use maud::{Markup, html};

use super::card::{CommitSide, badge, card, code_line};
use crate::receipt::{CommitReceipt, Span, word};
use crate::report::diff::{self, DiffLine, DiffLineKind, FileDiff};
use crate::report::outline::{Level, OutlineItem, by_group};
use crate::words::{self, count, printable};

/// A result that is shown among the lines of the change.
struct HunkLabel<'a> {
    span: &'a Span,
    level: Level,
    result: String,
}

impl HunkLabel<'_> {
    /// Whether this line, be it removed or added, has reached the label's first line.
    fn is_due_at(&self, line: &DiffLine) -> bool {
        line.kind != DiffLineKind::Gap && self.span.start <= line.new_number
    }
}

pub fn sections(receipt: &CommitReceipt, items: &[OutlineItem]) -> Markup {
    let (open, settled): (Vec<&OutlineItem>, Vec<&OutlineItem>) =
        items.iter().partition(|item| item.needs_attention());
    let files = diff::parse(&receipt.diff);
    let labels = labels(receipt, items);
    html! {
        @if !open.is_empty() {
            h2 { "Needs attention" }
            @for group in by_group(open) {
                @if let Some(title) = &group[0].group { h3 { (printable(title)) } }
                @for item in group { (card(item)) }
            }
        }
        @if !files.is_empty() {
            h2 { "The change" }
            @for file in &files { (labelled_file(file, &labels)) }
        }
        @if !settled.is_empty() {
            h2 { "Settled" }
            @for item in settled { (card(item)) }
        }
        h2 { "Tests" }
        p {
            "The change is " (words::receipt::extent(receipt)) ". "
            (count(receipt.baseline.tests, "test")) " ran."
            " On the commit: " (word(receipt.baseline.status)) "."
            " On its parent: " (word(receipt.parent_run.status)) "."
        }
        ul {
            @for module in &receipt.test_modules { li { code { (printable(module)) } } }
        }
        @if let Some(command) = &receipt.rerun {
            p { "To run this again: " code { (printable(command)) } }
        }
    }
}

fn labels<'a>(receipt: &'a CommitReceipt, items: &'a [OutlineItem]) -> Vec<HunkLabel<'a>> {
    let mut labels = Vec::new();
    for item in items {
        if let Some(span) = &item.span {
            labels.push(HunkLabel {
                span,
                level: item.level,
                result: item.result.clone(),
            });
        }
    }
    // The items open with the rows, in the same order.
    for (row, item) in receipt.rows.iter().zip(items) {
        for span in row.members.iter().filter(|member| **member != row.span) {
            labels.push(HunkLabel {
                span,
                level: item.level,
                result: format!("{} in a group", item.result),
            });
        }
    }
    // A skip with a note is a waiver, which is among the items.
    for skip in receipt.skipped.iter().filter(|skip| skip.note.is_none()) {
        labels.push(HunkLabel {
            span: &skip.span,
            level: Level::Neutral,
            result: format!("skipped: {}", word(skip.reason)),
        });
    }
    labels
}

fn labelled_file(file: &FileDiff, all_labels: &[HunkLabel]) -> Markup {
    let mut labels: Vec<&HunkLabel> = all_labels
        .iter()
        .filter(|label| label.span.path == file.path)
        .collect();
    labels.sort_by_key(|label| label.span.start);
    let mut pending = labels.into_iter().peekable();
    html! {
        h3 { code { (printable(&file.path)) } }
        .code {
            table {
                @for line in &file.lines {
                    @while let Some(label) = pending.next_if(|label| label.is_due_at(line)) {
                        tr.marker { td colspan="3" { (badge(label.level, &label.result)) } }
                    }
                    (code_line(line, CommitSide::New))
                }
            }
        }
    }
}
