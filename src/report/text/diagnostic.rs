//! Shows a row that needs attention as a compiler shows an error: the place, the edit that was
//! tried, then notes and help.

use crate::report::excerpt::excerpt;
use anstyle::{AnsiColor, Style};

use super::style::{BOLD, style_of};
use crate::receipt::{Row, word};
use crate::report::diff::{self, DiffLine, DiffLineKind, FileDiff};
use crate::report::page::Page;
use crate::words::{self, brief, count, printable};

const FRAME: Style = AnsiColor::BrightBlue.on_default().bold();
const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();

const MOST_FILES: usize = 4;
const LONGEST_LINE: usize = 200;

/// `name` is the row's among those of its receipt.
pub fn write(page: &mut Page, row: &Row, name: &str) {
    let files = diff::parse(&row.diff);
    let margin = " ".repeat(widest_line_number(&files));

    let headline = words::row::headline(row);
    page.heading(style_of(row.outcome), &word(row.outcome), &headline);

    let mut location = name.to_owned();
    if let Some(function) = &row.function {
        location += &format!(" in {function}");
    }
    let location = printable(&location);
    page.line(format!("{margin}{FRAME}-->{FRAME:#} {location}"));

    write_edit(page, &files, &margin);

    for line in row.difference.iter().flat_map(words::difference::example) {
        page.line(format!("{margin} {FRAME}={FRAME:#} {BOLD}{line}{BOLD:#}"));
    }
    let mut remark = |label: &str, text: &str| {
        let text = printable(text);
        page.line(format!(
            "{margin} {FRAME}={FRAME:#} {BOLD}{label}{BOLD:#}: {text}"
        ));
    };
    if files.len() > MOST_FILES {
        let left_out = count(files.len() - MOST_FILES, "more file");
        remark("note", &format!("the edit goes on in {left_out}"));
    }
    for note in words::row::notes(row) {
        remark("note", &note);
    }
    for help in words::row::help(row) {
        remark("help", &help);
    }
}

fn widest_line_number(files: &[FileDiff]) -> usize {
    let lines = files.iter().flat_map(|file| &file.lines);
    let highest = lines.map(|line| line.old_number).max().unwrap_or(0);
    highest.to_string().len()
}

fn write_edit(page: &mut Page, files: &[FileDiff], margin: &str) {
    let empty_line = format!("{margin} {FRAME}|{FRAME:#}");
    for file in files.iter().take(MOST_FILES) {
        if files.len() > 1 {
            let path = printable(&file.path);
            page.line(format!("{margin}{FRAME}:::{FRAME:#} {path}"));
        }
        page.line(&empty_line);
        for line in excerpt(&file.lines) {
            page.line(numbered(line, margin));
        }
    }
    page.line(&empty_line);
}

fn numbered(line: DiffLine, margin: &str) -> String {
    let number = format!("{:>width$}", line.old_number, width = margin.len());
    let text = brief(line.text, LONGEST_LINE);
    match line.kind {
        DiffLineKind::Same if text.is_empty() => format!("{FRAME}{number} |{FRAME:#}"),
        DiffLineKind::Same => format!("{FRAME}{number} |{FRAME:#} {text}"),
        DiffLineKind::Removed => format!("{FRAME}{number}{FRAME:#} {REMOVED}- {text}{REMOVED:#}"),
        DiffLineKind::Added => format!("{margin} {ADDED}+ {text}{ADDED:#}"),
        DiffLineKind::Gap => format!("{FRAME}...{FRAME:#}"),
    }
}
