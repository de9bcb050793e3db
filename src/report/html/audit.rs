//! An audit's page: verdicts over time, the files with most survivors, and each commit.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use maud::{Markup, html};

use super::{badge, card};
use crate::grade::Outcome;
use crate::receipt::AuditReceipt;
use crate::report::outline::{Item, Level};
use crate::report::words::plain;

const MOST_BARS: usize = 40;
const MOST_FILES: usize = 10;
/// From the foot of a bar upwards.
const LEGEND: [(Level, &str); 4] = [
    (Level::Good, "driven"),
    (Level::Bad, "undriven, no-tests or error"),
    (Level::Unsure, "inconclusive"),
    (Level::Aside, "no-production-hunks"),
];

pub fn sections(receipt: &AuditReceipt, items: &[Item]) -> Markup {
    let days: Vec<&str> = receipt
        .commits
        .iter()
        .map(|entry| entry.committed_utc.get(..10).unwrap_or(""))
        .collect();
    let dated: Vec<(Date, Level)> = days
        .iter()
        .zip(items)
        .filter_map(|(day, item)| Some((day.parse().ok()?, item.level)))
        .collect();
    let files = files_by_survivors(receipt);
    html! {
        @if let Some(chart) = chart(&dated) { h2 { "Verdicts over time" } (chart) }
        @if let Some(&(_, most)) = files.first() {
            h2 { "Files with most survivors" }
            table.files { @for (path, survivors) in files.iter().take(MOST_FILES) { tr {
                td { code { (plain(path)) } }
                td.number { (survivors) }
                td.meter { .fill.bad style={ "width:" (100 * survivors / most) "%" } {} }
            } } }
        }
        h2 { "Commits, newest first" }
        input #open-only type="checkbox";
        label for="open-only" { " Only those that need attention" }
        .commits { @for (item, day) in items.iter().zip(&days).rev() {
            details.(item.level.class()) {
                summary { (badge(item.level, &item.result)) " " time { (day) } " " (plain(&item.name)) }
                p { (plain(&item.headline)) }
                @for part in &item.parts { (card(part)) }
                @if let Some(id) = &item.receipt_id { p { "Receipt " code { (plain(id)) } } }
            }
        } }
    }
}

fn files_by_survivors(receipt: &AuditReceipt) -> Vec<(&str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let rows = receipt.commits.iter().flat_map(|entry| &entry.rows);
    rows.filter(|row| row.outcome == Outcome::Survived)
        .for_each(|row| *counts.entry(&row.span.path).or_default() += 1);
    let mut files = Vec::from_iter(counts);
    files.sort_by_key(|(_, survivors)| std::cmp::Reverse(*survivors));
    files
}

fn chart(dated: &[(Date, Level)]) -> Option<Markup> {
    let (first, last) = (
        dated.iter().map(|(day, _)| *day).min()?,
        dated.iter().map(|(day, _)| *day).max()?,
    );
    let periods = [
        ("day", first, 1.day()),
        ("week", first, 1.week()),
        ("month", first.first_of_month(), 1.month()),
        ("quarter", first.first_of_month(), 3.months()),
        ("year", first.first_of_year(), 1.year()),
        ("decade", first.first_of_year(), 10.years()),
    ];
    let (period, starts) = periods.into_iter().find_map(|(name, start, step)| {
        let starts: Vec<Date> = start
            .series(step)
            .take_while(|day| *day <= last)
            .take(MOST_BARS + 1)
            .collect();
        (starts.len() <= MOST_BARS).then_some((name, starts))
    })?;
    let mut bars = vec![[0usize; LEGEND.len()]; starts.len()];
    for (day, level) in dated {
        let kind = LEGEND.iter().position(|(known, _)| known == level)?;
        bars[starts.partition_point(|start| start <= day) - 1][kind] += 1;
    }
    let tallest = bars.iter().map(|bar| bar.iter().sum::<usize>()).max()?;
    let told = |start: &Date, bar: &[usize]| {
        let counts = LEGEND
            .iter()
            .zip(bar)
            .map(|((_, name), commits)| format!("{commits} {name}"));
        format!(
            "{period} from {start}: {}",
            counts.collect::<Vec<_>>().join("; ")
        )
    };
    Some(html! {
        figure {
            .axis { span { (tallest) " commits" } }
            .chart { @for (start, bar) in starts.iter().zip(&bars) {
                .bar role="img" aria-label=(told(start, bar)) title=(told(start, bar)) {
                    @for ((level, _), commits) in LEGEND.iter().zip(bar).filter(|(_, commits)| **commits > 0) {
                        .fill.(level.class()) style=(format!("height:{:.1}%", 100.0 * *commits as f64 / tallest as f64)) {}
                    }
                }
            } }
            .axis { span { (first) } span { "one bar for each " (period) } span { (last) } }
            figcaption { @for (level, name) in LEGEND { span { i.fill.(level.class()) {} (name) } } }
        }
    })
}
