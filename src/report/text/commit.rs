//! A commit's receipt as text. What matters most comes last, where a terminal leaves it in view.

use std::collections::BTreeMap;

use super::diagnostic;
use super::style::{BAD, BOLD, GOOD, QUIET, UNSURE, style_of};
use crate::grade::{Cause, Outcome, RunStatus, SkipReason, Unit, Verdict};
use crate::receipt::{CommitReceipt, Row, Skipped, Span, word};
use crate::report::page::Page;
use crate::words::{self, place, some_of};

const MOST_UNTESTED: usize = 20;

pub fn render(receipt: &CommitReceipt, run_id: &str) -> String {
    let mut page = Page::default();
    write_header(&mut page, receipt);

    page.gap();
    for row in receipt.rows.iter().filter(|row| row.is_settled()) {
        write_settled_row(&mut page, row);
    }
    write_untested(&mut page, &receipt.untested);
    write_skips(&mut page, &receipt.skipped);
    write_open_rows(&mut page, &receipt.rows);

    page.gap();
    write_verdict(&mut page, receipt, run_id);
    page.into_text()
}

/// The shown survivors come first, and the inconclusive rows last.
fn write_open_rows(page: &mut Page, rows: &[Row]) {
    let names = words::rows::names(rows);
    let write = |page: &mut Page, index: usize| {
        page.gap();
        diagnostic::write(page, &rows[index], &names[index]);
    };
    let groups = words::rows::survivor_groups(rows);
    if groups.is_empty() {
        words::rows::survivors_in_order(rows)
            .into_iter()
            .for_each(|index| write(page, index));
    }
    for group in groups {
        page.gap();
        page.line(format!(
            "{BOLD}== {}{BOLD:#}",
            words::printable(&group.title)
        ));
        group.rows.into_iter().for_each(|index| write(page, index));
    }

    let (untried, inconclusive): (Vec<usize>, Vec<usize>) = (0..rows.len())
        .filter(|&index| rows[index].is_ungraded())
        .partition(|&index| rows[index].cause == Some(Cause::Budget));
    if !untried.is_empty() {
        page.gap();
        let places = Vec::from_iter(untried.into_iter().map(|index| names[index].clone()));
        page.entry(
            UNSURE,
            "not graded",
            &format!("{}: the budget was spent", some_of(&places)),
        );
    }
    inconclusive
        .into_iter()
        .for_each(|index| write(page, index));
}

fn ran_and_was_not_green(status: RunStatus) -> bool {
    !matches!(status, RunStatus::NotRun | RunStatus::Green)
}

fn write_header(page: &mut Page, receipt: &CommitReceipt) {
    let label = match receipt.commit {
        Some(_) => "commit",
        None => "tree",
    };
    let id = words::receipt::short_id(receipt);
    page.entry(
        BOLD,
        label,
        &format!("{id} {}", words::receipt::subject(receipt)),
    );
    if receipt.spanned.is_some() {
        page.entry(BOLD, "change", &words::receipt::extent(receipt));
    }

    let baseline = &receipt.baseline;
    if baseline.status != RunStatus::NotRun {
        let mut runs = format!("{} run, {}", baseline.tests, word(baseline.status));
        if ran_and_was_not_green(receipt.parent_run.status) {
            runs += &format!("; {} on the parent", word(receipt.parent_run.status));
        }
        let modules = match &receipt.test_modules[..] {
            [] => "the whole suite".to_owned(),
            modules => some_of(modules),
        };
        page.entry(BOLD, "tests", &format!("{modules} ({runs})"));
    }

    for remark in words::receipt::remarks(receipt) {
        page.entry(UNSURE, "note", &remark);
    }
}

fn write_settled_row(page: &mut Page, row: &Row) {
    let mut text = place(&row.span);
    if !matches!(row.unit, Unit::Hunk | Unit::Declaration) {
        text += &format!(" ({})", word(row.unit));
    }
    text += &format!(": {}", words::row::headline(row));

    if row.outcome == Outcome::Killed {
        page.entry(GOOD, "killed", &text);
    } else {
        page.entry(QUIET, "declaration", &text);
    }
    for note in words::row::notes(row) {
        page.continuation(&note);
    }
}

fn write_untested(page: &mut Page, untested: &[Span]) {
    for span in untested.iter().take(MOST_UNTESTED) {
        page.entry(BAD, "untested", &place(span));
    }
    if untested.len() > MOST_UNTESTED {
        let left_out = untested.len() - MOST_UNTESTED;
        page.entry(BAD, "", &format!("and {left_out} more"));
    }
}

/// Waivers are listed, as a reader must be able to question them. So are deletions, in case one
/// matters after all. The other skips are only counted.
fn write_skips(page: &mut Page, skipped: &[Skipped]) {
    let mut deletions = Vec::new();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for skip in skipped {
        if let Some(why) = &skip.note {
            page.entry(UNSURE, "waived", &format!("{}: {why}", place(&skip.span)));
        } else if skip.reason == SkipReason::Deletion {
            deletions.push(place(&skip.span));
        } else {
            *counts.entry(word(skip.reason)).or_default() += 1;
        }
    }
    if !deletions.is_empty() {
        let places = some_of(&deletions);
        let text = format!("deletion at {places} (--deep grades deletions)");
        page.entry(QUIET, "skipped", &text);
    }
    if !counts.is_empty() {
        let tallies = words::tallies(&counts).join(", ");
        page.entry(QUIET, "skipped", &format!("hunks, by reason: {tallies}"));
    }
}

fn write_verdict(page: &mut Page, receipt: &CommitReceipt, run_id: &str) {
    let style = match receipt.verdict {
        Verdict::NoProductionHunks => GOOD,
        other => style_of(other),
    };
    let verdict = word(receipt.verdict);
    page.heading(style, &verdict, &receipt.detail);
    let failed_on = receipt.failed_on.as_deref();
    if let Some(result) = words::receipt::against_policy(receipt.verdict, failed_on) {
        page.line(format!("{BOLD}check{BOLD:#}: {result}"));
    }
    if let Some(step) = words::receipt::next_step(receipt) {
        page.help(step);
    }
    if let Some(command) = &receipt.suggest {
        page.line(format!(
            "{BOLD}tests{BOLD:#}: {}",
            words::printable(command)
        ));
    }
    if let Some(command) = words::receipt::rerun_if_needed(receipt) {
        page.line(format!(
            "{BOLD}again{BOLD:#}: {}",
            words::printable(command)
        ));
    }
    if ran_and_was_not_green(receipt.baseline.status) {
        page.line(format!(
            "{BOLD}log{BOLD:#}: logs/{run_id}/ in the store (.git/witness, unless you named another)"
        ));
    }
    let id = words::receipt::short_id(receipt);
    page.line(format!(
        "witness commit={id} verdict={verdict} receipt={run_id}"
    ));
}
