//! An audit's receipt as text: a line for each commit, then the totals.

use super::style::{BAD, BOLD, style_of};
use crate::grade::{Outcome, Verdict};
use crate::receipt::{AuditReceipt, AuditedCommit, Row, short};
use crate::report::page::Page;
use crate::words::{self, brief, count, place, printable};

const MOST_SURVIVORS: usize = 5;
const LONGEST_SUBJECT: usize = 70;
const LONGEST_REASON: usize = 200;

pub fn render(receipt: &AuditReceipt, run_id: &str) -> String {
    let commits: String = receipt.commits.iter().map(audited_commit).collect();
    commits + &totals(receipt, run_id)
}

pub fn audited_commit(commit: &AuditedCommit) -> String {
    let mut page = Page::default();
    write_commit(&mut page, commit);
    page.into_text()
}

pub fn totals(receipt: &AuditReceipt, run_id: &str) -> String {
    let commits = &receipt.commits;
    let mut page = Page::default();
    if !commits.is_empty() {
        page.line("");
    }
    let reused = commits.iter().filter(|commit| commit.reused).count();
    let mut totals = words::tallies(&receipt.counts);
    totals.push(format!("{reused} from earlier receipts"));
    page.heading(BOLD, &count(commits.len(), "commit"), &totals.join(", "));

    let is_undriven = |commit: &&AuditedCommit| commit.verdict == Some(Verdict::Undriven);
    if let Some(first) = commits.iter().find(is_undriven) {
        let id = short(&first.commit);
        page.help(&format!(
            "`witness show {id}` shows that commit's survivors"
        ));
    }
    page.line(format!(
        "witness range={} commits={} receipt={run_id}",
        printable(&receipt.range),
        commits.len()
    ));
    page.into_text()
}

fn write_commit(page: &mut Page, commit: &AuditedCommit) {
    let id = printable(&short(&commit.commit));
    let style = commit.verdict.map_or(BAD, style_of);
    let result = words::receipt::audited_result(commit);
    let subject = brief(&commit.subject, LONGEST_SUBJECT);
    page.line(format!("{id} {style}{result:19}{style:#} {subject}"));

    if let Some(result) = words::receipt::audited_against_policy(commit) {
        page.continuation(&result);
    }
    write_survivors(page, &commit.rows);
    for sentence in &commit.left_out {
        page.continuation(&brief(sentence, LONGEST_REASON));
    }

    if let Some(error) = &commit.error {
        let reason = words::receipt::error_and_hint(error);
        page.continuation(&brief(&reason, LONGEST_REASON));
    } else if commit.verdict == Some(Verdict::Inconclusive) {
        page.continuation(&brief(&commit.detail, LONGEST_REASON));
    }
}

fn write_survivors(page: &mut Page, rows: &[Row]) {
    let survivors: Vec<&Row> = rows
        .iter()
        .filter(|row| row.outcome == Outcome::Survived)
        .collect();
    for row in survivors.iter().take(MOST_SURVIVORS) {
        page.continuation(&format!("survived: {}", place(&row.span)));
    }
    if survivors.len() > MOST_SURVIVORS {
        page.continuation(&format!("and {} more", survivors.len() - MOST_SURVIVORS));
    }
}
