//! The card that shows one item, and the pieces of it that other sections use too.

use maud::{Markup, html};

use crate::report::diff::{self, DiffLine, DiffLineKind};
use crate::report::outline::{Level, OutlineItem};
use crate::words::printable;

/// The side of a patch that is the commit's text, whose line numbers are the ones shown.
#[derive(Clone, Copy)]
pub enum CommitSide {
    /// A mutant's patch starts from the commit.
    Old,
    /// The commit's own patch ends at the commit.
    New,
}

pub fn css_class(level: Level) -> &'static str {
    match level {
        Level::Good => "good",
        Level::Bad => "bad",
        Level::Unsure => "unsure",
        Level::Neutral => "aside",
    }
}

pub fn badge(level: Level, result: &str) -> Markup {
    html! { span.badge.(css_class(level)) { (result) } }
}

pub fn notes(item: &OutlineItem) -> Markup {
    html! {
        @if !item.notes.is_empty() {
            ul.notes {
                @for note in &item.notes { li { (printable(note)) } }
            }
        }
    }
}

pub fn card(item: &OutlineItem) -> Markup {
    let files = diff::parse(&item.diff);
    html! {
        article.(css_class(item.level)) {
            p {
                (badge(item.level, &item.result))
                " " code { (printable(&item.name)) }
                " " (printable(&item.headline))
            }
            @for file in &files {
                @if files.len() > 1 {
                    p { code { (printable(&file.path)) } }
                }
                .code {
                    table {
                        @for line in &file.lines { (code_line(line, CommitSide::Old)) }
                    }
                }
            }
            @if !item.example.is_empty() {
                pre.example { (item.example.join("\n")) }
            }
            (notes(item))
        }
    }
}

pub fn code_line(line: &DiffLine, side: CommitSide) -> Markup {
    let number = match (side, line.kind) {
        (CommitSide::Old, DiffLineKind::Same | DiffLineKind::Removed) => Some(line.old_number),
        (CommitSide::New, DiffLineKind::Same | DiffLineKind::Added) => Some(line.new_number),
        _ => None,
    };
    let (class, sign) = match line.kind {
        DiffLineKind::Same => ("same", ""),
        DiffLineKind::Removed => ("removed", "-"),
        DiffLineKind::Added => ("added", "+"),
        DiffLineKind::Gap => ("gap", "⋮"),
    };
    html! {
        tr.(class) {
            td.number { @if let Some(number) = number { (number) } }
            td.sign { (sign) }
            td { (printable(line.text)) }
        }
    }
}
