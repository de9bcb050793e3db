//! The report for a terminal. It always holds colour, which the stream removes where it does not belong.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use super::diff::{self, Line, Mark};
use super::words::{self, brief, count, place, plain, some_of};
use crate::grade::SkipReason;
use crate::grade::{Outcome, RunStatus, Unit, Verdict};
use crate::receipt::{CommitReceipt, Plan, Row, Skipped, Summary, short, word};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
const FRAME: Style = AnsiColor::BrightBlue.on_default().bold();

/// Of a longer edit, the start and the end are shown.
const MOST_LINES: usize = 24;

/// Lines of text, some of it styled.
#[derive(Default)]
pub struct Page(pub String);

impl Page {
    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.0, "{text}");
    }

    /// A word in a column of its own, then text that may come from a user.
    pub fn entry(&mut self, style: Style, label: &str, text: &str) {
        self.line(format_args!("{style}{label:>13}{style:#} {}", plain(text)));
    }

    pub fn heading(&mut self, style: Style, label: &str, text: &str) {
        self.line(format_args!(
            "{style}{label}{style:#}{BOLD}: {}{BOLD:#}",
            plain(text)
        ));
    }

    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.line("");
        }
    }
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Driven | Verdict::NoProductionHunks => GOOD,
        Verdict::Undriven | Verdict::NoTests => BAD,
        Verdict::Inconclusive => UNSURE,
    }
}

pub fn commit(receipt: &CommitReceipt, run_id: &str) -> String {
    let (mut page, id) = (
        Page::default(),
        short(receipt.commit.as_ref().unwrap_or(&receipt.tree)),
    );
    page.entry(
        BOLD,
        if receipt.commit.is_some() {
            "commit"
        } else {
            "tree"
        },
        &format!("{id} {}", receipt.subject),
    );
    if receipt.baseline.status != RunStatus::NotRun {
        let parent = Some(receipt.parent_run.status)
            .filter(|status| *status > RunStatus::Green)
            .map(|status| format!("; {} on the parent", word(status)));
        let run = format!(
            "{} run, {}{}",
            receipt.baseline.tests,
            word(receipt.baseline.status),
            parent.unwrap_or_default()
        );
        page.entry(
            BOLD,
            "tests",
            &format!("{} ({run})", some_of(&receipt.test_modules)),
        );
    }
    words::remarks(receipt)
        .iter()
        .for_each(|remark| page.entry(UNSURE, "note", remark));

    page.gap();
    let needs_attention =
        |row: &&Row| row.outcome != Outcome::Killed && row.unit != Unit::Declaration;
    for row in receipt.rows.iter().filter(|row| !needs_attention(row)) {
        let (style, label) = if row.outcome == Outcome::Killed {
            (GOOD, "killed")
        } else {
            (QUIET, "declaration")
        };
        let unit = if matches!(row.unit, Unit::Hunk | Unit::Declaration) {
            String::new()
        } else {
            format!(" ({})", word(row.unit))
        };
        page.entry(
            style,
            label,
            &format!("{}{unit}: {}", place(&row.span), words::headline(row)),
        );
        words::notes(row)
            .iter()
            .for_each(|note| page.entry(QUIET, "", note));
    }
    receipt
        .untested
        .iter()
        .take(20)
        .for_each(|span| page.entry(BAD, "untested", &place(span)));
    if receipt.untested.len() > 20 {
        page.entry(
            BAD,
            "",
            &format!("and {} more", receipt.untested.len() - 20),
        );
    }
    skips(&mut page, &receipt.skipped);

    let mut open: Vec<&Row> = receipt.rows.iter().filter(needs_attention).collect();
    open.sort_by_key(|row| row.outcome == Outcome::Survived);
    open.into_iter().for_each(|row| diagnostic(&mut page, row));

    page.gap();
    page.heading(
        verdict_style(receipt.verdict),
        &word(receipt.verdict),
        &receipt.detail,
    );
    if let Some(step) = words::next_step(receipt) {
        page.line(format_args!("{BOLD}help{BOLD:#}: {step}"));
    }
    if receipt.baseline.status > RunStatus::Green {
        page.line(format_args!(
            "{BOLD}log{BOLD:#}: logs/{run_id}/ in the store (.git/witness, unless you named another)"
        ));
    }
    page.line(format_args!(
        "witness commit={id} verdict={} receipt={run_id}",
        word(receipt.verdict)
    ));
    page.0
}

/// Waivers are listed, as a reader must be able to question them, and so are deletions, which may hold a fix.
/// The rest are counted.
fn skips(page: &mut Page, skipped: &[Skipped]) {
    let (mut counts, mut deletions) = (BTreeMap::<String, usize>::new(), Vec::new());
    for skip in skipped {
        match &skip.note {
            Some(why) => page.entry(UNSURE, "waived", &format!("{}: {why}", place(&skip.span))),
            None if skip.reason == SkipReason::Deletion => deletions.push(place(&skip.span)),
            None => *counts.entry(word(skip.reason)).or_default() += 1,
        }
    }
    if !deletions.is_empty() {
        page.entry(
            QUIET,
            "skipped",
            &format!(
                "deletion at {} (--deep grades deletions)",
                some_of(&deletions)
            ),
        );
    }
    if !counts.is_empty() {
        page.entry(
            QUIET,
            "skipped",
            &counts
                .iter()
                .map(|(reason, number)| format!("{number} {reason}"))
                .collect::<Vec<_>>()
                .join(", "),
        );
    }
}

fn diagnostic(page: &mut Page, row: &Row) {
    let files = diff::parse(&row.diff);
    let width = files
        .iter()
        .flat_map(|file| &file.lines)
        .map(|line| line.old.to_string().len())
        .max()
        .unwrap_or(1);
    let blank = " ".repeat(width);
    page.gap();
    page.heading(
        if row.outcome == Outcome::Survived {
            BAD
        } else {
            UNSURE
        },
        &word(row.outcome),
        &words::headline(row),
    );
    let inside = row
        .function
        .as_ref()
        .map(|name| format!(" in {name}"))
        .unwrap_or_default();
    page.line(format_args!(
        "{blank}{FRAME}-->{FRAME:#} {}",
        plain(&format!("{}{inside}", place(&row.span)))
    ));
    for file in files.iter().take(4) {
        if files.len() > 1 {
            page.line(format_args!(
                "{blank}{FRAME}:::{FRAME:#} {}",
                plain(&file.path)
            ));
        }
        page.line(format_args!("{blank} {FRAME}|{FRAME:#}"));
        for line in excerpt(&file.lines) {
            let (number, text) = (line.old, brief(line.text, 200));
            let (red, green) = (AnsiColor::Red.on_default(), AnsiColor::Green.on_default());
            let shown = match line.mark {
                Mark::Same => {
                    format!(
                        "{FRAME}{number:>width$} |{FRAME:#}{}{text}",
                        if text.is_empty() { "" } else { " " }
                    )
                }
                Mark::Removed => format!("{FRAME}{number:>width$}{FRAME:#} {red}- {text}{red:#}"),
                Mark::Added => format!("{blank} {green}+ {text}{green:#}"),
                Mark::Gap => format!("{FRAME}...{FRAME:#}"),
            };
            page.line(shown);
        }
    }
    page.line(format_args!("{blank} {FRAME}|{FRAME:#}"));
    let more = (files.len() > 4).then(|| {
        format!(
            "the edit goes on in {}",
            count(files.len() - 4, "more file")
        )
    });
    let notes = more
        .into_iter()
        .chain(words::notes(row))
        .map(|note| ("note", note));
    let waiver = (row.outcome == Outcome::Survived).then(|| words::waiver(row));
    for (label, text) in notes.chain(
        words::advice(row)
            .into_iter()
            .chain(waiver)
            .map(|help| ("help", help)),
    ) {
        page.line(format_args!(
            "{blank} {FRAME}={FRAME:#} {BOLD}{label}{BOLD:#}: {}",
            plain(&text)
        ));
    }
}

/// The changed lines, with one line of context on each side.
fn excerpt<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let is_changed = |at: usize| {
        lines
            .get(at)
            .is_some_and(|line| matches!(line.mark, Mark::Removed | Mark::Added))
    };
    let is_context = |at: usize| {
        !lines[at].text.trim().is_empty() && (is_changed(at + 1) || at > 0 && is_changed(at - 1))
    };
    let mut kept: Vec<usize> = (0..lines.len())
        .filter(|&at| is_changed(at) || is_context(at))
        .collect();
    if kept.len() > MOST_LINES {
        kept.drain(MOST_LINES / 2..kept.len() - MOST_LINES / 2 + 1);
    }
    let gap = Line {
        mark: Mark::Gap,
        old: 0,
        new: 0,
        text: "",
    };
    kept.chunk_by(|a, b| a + 1 == *b)
        .map(|run| run.iter().map(|&at| lines[at].clone()).collect::<Vec<_>>())
        .collect::<Vec<_>>()
        .join(&gap)
}

pub fn plan(plan: &Plan) -> String {
    let mut page = Page::default();
    plan.test_modules
        .iter()
        .for_each(|module| page.entry(BOLD, "test module", module));
    plan.hunks
        .iter()
        .for_each(|hunk| page.entry(BOLD, "hunk", &place(&hunk.span)));
    for skip in &plan.skipped {
        page.entry(
            QUIET,
            "skipped",
            &format!(
                "{} ({})",
                place(&skip.span),
                [word(skip.reason)]
                    .into_iter()
                    .chain(skip.note.clone())
                    .collect::<Vec<_>>()
                    .join(": ")
            ),
        );
    }
    plan.blind_to
        .iter()
        .for_each(|sentence| page.entry(UNSURE, "not covered", sentence));
    page.gap();
    page.line(format_args!(
        "dry run: {} to witness with {}; nothing was run",
        count(plan.hunks.len(), "hunk"),
        count(plan.test_modules.len(), "test module")
    ));
    page.0
}

pub fn list(receipts: &[Summary]) -> String {
    let mut page = Page::default();
    for summary in receipts {
        let result = summary
            .verdict
            .as_ref()
            .or(summary.failure_class.as_ref())
            .map_or(
                if summary.schema.is_empty() {
                    "unreadable"
                } else {
                    "audit"
                },
                String::as_str,
            );
        let time = summary
            .timestamp_utc
            .get(..19)
            .unwrap_or_default()
            .replace('T', " ");
        let about = summary
            .subject
            .as_ref()
            .or(summary.req_id.as_ref())
            .map_or("", String::as_str);
        page.line(
            plain(&format!(
                "{time:19}  {result:19}  {}  {}",
                summary.run_id,
                brief(about, 60)
            ))
            .trim_end(),
        );
    }
    page.0
}
