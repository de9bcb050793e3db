//! The comment for one change: the answer and what to do, the survivors, what a reviewer must look
//! at, and last the command to run again.

use super::list::{ListEntry, edit, write_list};
use super::markup::{block, code, prose};
use crate::grade::{Cause, Outcome, Verdict};
use crate::receipt::{CommitReceipt, Row};
use crate::report::outline::{Level, OutlineItem};
use crate::report::page::Page;
use crate::settings::FailOn;
use crate::words::{self, count, place, printable};

// GitHub refuses a comment of more than 65,536 characters. These are in bytes, and leave room for
// the opening. No list can crowd out another.
const ROOM_FOR_NOTES: usize = 2_000;
const ROOM_FOR_SURVIVORS: usize = 22_000;
const ROOM_FOR_TESTS: usize = 6_000;
const ROOM_FOR_UNGRADED: usize = 6_000;
const ROOM_FOR_SETTINGS: usize = 3_000;
const ROOM_FOR_WAIVERS: usize = 6_000;
const ROOM_FOR_FILES: usize = 4_000;
const ROOM_FOR_KILLS: usize = 6_000;
const ROOM_FOR_COMMAND: usize = 2_000;

/// `items` open with one for each row, in the receipt's order.
pub fn write(page: &mut Page, receipt: &CommitReceipt, items: &[OutlineItem], run_id: &str) {
    write_opening(page, receipt);
    write_survivors(page, &receipt.rows, items);
    write_suggested_tests(page, receipt);
    write_ungraded(page, receipt, items);
    write_left_out(page, receipt);
    write_settled(page, receipt, items);

    page.gap();
    page.line(format!("Receipt: {}", code(run_id)));
    if let Some(command) = &receipt.rerun
        && command.len() <= ROOM_FOR_COMMAND
    {
        page.line("\nTo run this again, after `git fetch` if you lack the base:\n");
        page.line(block("sh", &[printable(command)], "").trim_end());
    }
}

fn write_opening(page: &mut Page, receipt: &CommitReceipt) {
    let failed_on = receipt.failed_on.as_deref();
    let check = match words::receipt::against_policy(receipt.verdict, failed_on) {
        Some(result) => format!("**The check {}:**", prose(&result)),
        None => "**Result:**".to_owned(),
    };
    page.line(format!("{check} {}\n", prose(&receipt.detail)));

    let mut change = words::receipt::extent(receipt);
    if receipt.commit.is_some() {
        let id = words::receipt::short_id(receipt);
        change += &format!(", up to {id}: {}", prose(&words::receipt::subject(receipt)));
    }
    page.line(format!("**Change:** {change}\n"));
    page.line(format!("**What to do:** {}", what_to_do(receipt)));

    let remarks = words::receipt::remarks_on_the_run(receipt);
    write_list(page, &sentences(&remarks), ROOM_FOR_NOTES);
}

fn what_to_do(receipt: &CommitReceipt) -> String {
    let mut steps = Vec::new();
    if receipt.survivors().any(|row| row.difference.is_some()) {
        steps.push(
            "see that the commit's answer to each input below is right, and add its test"
                .to_owned(),
        );
    }
    let other = if steps.is_empty() { "" } else { "other " };
    // A check that fails only on shown survivors asks nothing for the others.
    let fails_on_any = receipt
        .failed_on
        .as_ref()
        .is_none_or(|list| list.contains(&FailOn::Survivor));
    let (asked, unshown): (Vec<&Row>, Vec<&Row>) = receipt
        .survivors()
        .partition(|row| fails_on_any || row.is_shown());
    let kind = if unshown.is_empty() {
        ""
    } else {
        " that no test runs"
    };
    let longest = asked
        .into_iter()
        .filter(|row| row.difference.is_none())
        .max_by_key(|row| row.span.end - row.span.start);
    if let Some(survivor) = longest {
        let (where_to, waiver) = words::row::waiver(survivor);
        steps.push(format!(
            "add a test for each {other}survivor below{kind}, or, if its behaviour is unchanged, say so {where_to} with {}",
            code(&waiver)
        ));
    }
    if !unshown.is_empty() {
        steps.push(format!(
            "read {} with no known difference, which the check lets through",
            count(unshown.len(), "survivor")
        ));
    }
    let not_run = receipt
        .rows
        .iter()
        .find(|row| row.cause == Some(Cause::DidNotRun));
    match words::receipt::next_step(receipt) {
        Some(step) => steps.push(prose(step)),
        None if let Some(row) = not_run => {
            steps.push(format!("make the tests run, since {}", prose(&row.message)));
        }
        None if receipt.rows.iter().any(Row::is_ungraded) => {
            steps.push("see why some of the change could not be graded".to_owned());
        }
        None if receipt.verdict == Verdict::Inconclusive => {
            steps.push("check the change by hand".to_owned());
        }
        None => {}
    }
    if !words::left_out::with_waivers(receipt).is_empty() {
        steps.push("have a reviewer read what is **left out of the verdict**".to_owned());
    }
    if steps.is_empty() {
        return "nothing.".to_owned();
    }
    steps.join("; and ") + "."
}

fn write_survivors(page: &mut Page, rows: &[Row], items: &[OutlineItem]) {
    let mut entries = Vec::new();
    for group in words::rows::survivors_by_function(rows) {
        let first = &rows[group[0]];
        let heading = match &first.function {
            Some(function) => format!("#### {} in {}", code(function), code(&first.span.path)),
            None => format!("#### {}, outside functions", code(&first.span.path)),
        };
        let mut of_group = group.iter().map(|&index| ListEntry::of_item(&items[index]));
        entries.extend(of_group.next().map(|entry| entry.under_heading(&heading)));
        entries.extend(of_group);
    }
    if !entries.is_empty() {
        write_list(page, &entries, ROOM_FOR_SURVIVORS);
        page.line("\n<sub>In each edit, `-` is the code of this change, and `+` is what was tried in its place.</sub>");
    }
}

/// Whoever reads the comment may not have the receipt, and so cannot run `witness suggest`.
fn write_suggested_tests(page: &mut Page, receipt: &CommitReceipt) {
    let patch = receipt.suggested_patch();
    let lines = Vec::from_iter(patch.lines().map(str::to_owned));
    let text = block("diff", &lines, "");
    if !patch.is_empty() && text.len() <= ROOM_FOR_TESTS {
        page.gap();
        page.line(
            "<details><summary>Suggested tests, which pin what the code does now</summary>\n",
        );
        page.line(text);
        page.line("</details>");
    }
}

fn write_ungraded(page: &mut Page, receipt: &CommitReceipt, items: &[OutlineItem]) {
    let mut entries = Vec::new();
    let mut untried = Vec::new();
    for (row, item) in receipt.rows.iter().zip(items) {
        if row.cause == Some(Cause::Budget) {
            untried.push(item.name.clone());
        } else if row.is_ungraded() {
            entries.push(ListEntry::of_item(item));
        }
    }
    if !untried.is_empty() {
        let sentence = format!("the budget was spent before {}", words::some_of(&untried));
        entries.insert(0, ListEntry::of_sentence(&sentence));
    }
    let other_items = items[receipt.rows.len()..].iter();
    let untested = other_items.filter(|item| item.level == Level::Bad);
    entries.extend(untested.map(ListEntry::of_item));

    if !entries.is_empty() {
        page.gap();
        page.line("#### Not graded");
        write_list(page, &entries, ROOM_FOR_UNGRADED);
    }
}

fn write_left_out(page: &mut Page, receipt: &CommitReceipt) {
    let mut settings = Vec::new();
    for settings_edit in &receipt.left_out.settings_edits {
        let mut entry = ListEntry::of_sentence(&words::left_out::settings_edit(settings_edit));
        entry.full += &edit(&settings_edit.diff, "  ");
        settings.push(entry);
    }
    let mut waivers = Vec::new();
    for skip in receipt.waivers() {
        let why = skip.note.as_deref().unwrap_or_default();
        let line = format!(
            "- **waived** {}: {}\n",
            code(&place(&skip.span)),
            prose(why)
        );
        waivers.push(ListEntry {
            full: line.clone(),
            short: line,
        });
    }
    let files = sentences(&words::left_out::files(
        &receipt.left_out,
        &receipt.blind_to,
    ));

    if settings.len() + waivers.len() + files.len() > 0 {
        page.gap();
        page.line("#### Left out of the verdict");
        write_list(page, &settings, ROOM_FOR_SETTINGS);
        write_list(page, &waivers, ROOM_FOR_WAIVERS);
        write_list(page, &files, ROOM_FOR_FILES);
    }
}

fn write_settled(page: &mut Page, receipt: &CommitReceipt, items: &[OutlineItem]) {
    let rows = &receipt.rows;
    let settled = rows.iter().zip(items).filter(|(row, _)| row.is_settled());
    let entries = Vec::from_iter(settled.map(|(_, item)| ListEntry::of_item(item)));
    if entries.is_empty() {
        return;
    }
    let killed = rows
        .iter()
        .filter(|row| row.outcome == Outcome::Killed)
        .count();
    let mut summary = format!("{killed} killed");
    if entries.len() > killed {
        summary += &format!(", {}", count(entries.len() - killed, "declaration"));
    }
    page.gap();
    page.line(format!("<details><summary>{summary}</summary>"));
    write_list(page, &entries, ROOM_FOR_KILLS);
    page.line("\n</details>");
}

fn sentences(texts: &[String]) -> Vec<ListEntry> {
    texts
        .iter()
        .map(|text| ListEntry::of_sentence(text))
        .collect()
}
