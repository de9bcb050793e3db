//! A commit's page: what needs attention, then the change with each hunk marked.

use maud::{Markup, html};

use super::{badge, card, code_line};
use crate::receipt::{CommitReceipt, Span, word};
use crate::report::diff::{self, FileDiff, Mark};
use crate::report::outline::{Item, Level};
use crate::report::words::{count, plain};

struct Marker<'a> {
    span: &'a Span,
    level: Level,
    result: String,
}

pub fn sections(receipt: &CommitReceipt, items: &[Item]) -> Markup {
    let (open, settled): (Vec<&Item>, Vec<&Item>) =
        items.iter().partition(|item| item.needs_attention());
    let (files, markers) = (diff::parse(&receipt.diff), markers(receipt, items));
    html! {
        @if !open.is_empty() { h2 { "Needs attention" } @for item in open { (card(item)) } }
        @if !files.is_empty() { h2 { "The change" } @for file in &files { (marked(file, &markers)) } }
        @if !settled.is_empty() { h2 { "Settled" } @for item in settled { (card(item)) } }
        h2 { "Tests" }
        p {
            (count(receipt.baseline.tests, "test")) " ran. On the commit: " (word(receipt.baseline.status))
            ". On its parent: " (word(receipt.parent_run.status)) "."
        }
        ul { @for module in &receipt.test_modules { li { code { (plain(module)) } } } }
    }
}

fn markers<'a>(receipt: &'a CommitReceipt, items: &'a [Item]) -> Vec<Marker<'a>> {
    let own = items.iter().filter_map(|item| {
        Some(Marker {
            span: item.span.as_ref()?,
            level: item.level,
            result: item.result.clone(),
        })
    });
    let grouped = receipt.rows.iter().zip(items).flat_map(|(row, item)| {
        let others = row.members.iter().filter(|member| **member != row.span);
        others.map(|span| Marker {
            span,
            level: item.level,
            result: format!("{} in a group", item.result),
        })
    });
    let skipped = receipt
        .skipped
        .iter()
        .filter(|skip| skip.note.is_none())
        .map(|skip| Marker {
            span: &skip.span,
            level: Level::Aside,
            result: format!("skipped: {}", word(skip.reason)),
        });
    own.chain(grouped).chain(skipped).collect()
}

/// Each marker stands above the first line that reaches its own, be that a removed line or an added one.
fn marked(file: &FileDiff, markers: &[Marker]) -> Markup {
    let mut own: Vec<&Marker> = markers
        .iter()
        .filter(|marker| marker.span.path == file.path)
        .collect();
    own.sort_by_key(|marker| marker.span.start);
    let mut pending = own.into_iter().peekable();
    html! {
        h3 { code { (plain(&file.path)) } }
        .code { table {
            @for line in &file.lines {
                @while let Some(marker) = pending.next_if(|next| line.mark != Mark::Gap && next.span.start <= line.new) {
                    tr.marker { td colspan="3" { (badge(marker.level, &marker.result)) } }
                }
                (code_line(line, line.new, Mark::Removed))
            }
        } }
    }
}
