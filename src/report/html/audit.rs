//! An audit's page: verdicts over time, the files with most survivors, and each commit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::card::{badge, card, css_class, notes};
use super::chart::{self, DatedVerdict};
use crate::grade::Outcome;
use crate::receipt::{AuditReceipt, AuditedCommit};
use crate::report::outline::OutlineItem;
use crate::words::printable;

const MOST_FILES: usize = 10;

/// `items` holds one item for each commit of the receipt, in the same order.
pub fn sections(receipt: &AuditReceipt, items: &[OutlineItem]) -> Markup {
    let mut verdicts = Vec::new();
    for (commit, item) in receipt.commits.iter().zip(items) {
        if let Ok(day) = day_of(commit).parse() {
            let level = item.level;
            verdicts.push(DatedVerdict { day, level });
        }
    }
    html! {
        @if let Some(chart) = chart::render(&verdicts) {
            h2 { "Verdicts over time" }
            (chart)
        }
        (files_section(receipt))
        h2 { "Commits, newest first" }
        input #open-only type="checkbox";
        label for="open-only" { " Only those that need attention" }
        .commits {
            @for (commit, item) in receipt.commits.iter().zip(items).rev() {
                (folded_commit(item, day_of(commit)))
            }
        }
    }
}

fn day_of(commit: &AuditedCommit) -> &str {
    let length = "2000-01-01".len();
    commit.committed_utc.get(..length).unwrap_or_default()
}

fn folded_commit(item: &OutlineItem, day: &str) -> Markup {
    html! {
        details.(css_class(item.level)) {
            summary {
                (badge(item.level, &item.result)) " " time { (day) } " " (printable(&item.name))
            }
            p { (printable(&item.headline)) }
            (notes(item))
            @for part in &item.parts { (card(part)) }
            @if let Some(id) = &item.receipt_id {
                p { "Receipt " code { (printable(id)) } }
            }
        }
    }
}

fn files_section(receipt: &AuditReceipt) -> Markup {
    let files = survivors_by_file(receipt);
    let Some(&(_, most_survivors)) = files.first() else {
        return html! {};
    };
    html! {
        h2 { "Files with most survivors" }
        table.files {
            @for (path, survivors) in files.iter().take(MOST_FILES) {
                @let percent = 100 * survivors / most_survivors;
                tr {
                    td { code { (printable(path)) } }
                    td.number { (survivors) }
                    td.meter { .fill.bad style={ "width:" (percent) "%" } {} }
                }
            }
        }
    }
}

/// Returns each file that has survivors with their number, the highest first.
fn survivors_by_file(receipt: &AuditReceipt) -> Vec<(&str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for row in receipt.commits.iter().flat_map(|commit| &commit.rows) {
        if row.outcome == Outcome::Survived {
            *counts.entry(&row.span.path).or_default() += 1;
        }
    }
    let mut files = Vec::from_iter(counts);
    files.sort_by_key(|&(_, survivors)| Reverse(survivors));
    files
}
