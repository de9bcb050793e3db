//! A checklist for a ticket or a pull request.

use super::outline::{Level, Outline, OutlineItem, by_group};
use super::page::Page;
use crate::receipt::Receipt;
use crate::words::{count, printable};

/// Hosts refuse a comment of more than about 65,000 characters, so edits are left out once the
/// page is this long.
const ROOM_FOR_EDITS: usize = 40_000;
const MOST_EDIT_LINES: usize = 40;
const SHORTEST_FENCE: usize = 3;

pub fn render(receipt: &Receipt) -> String {
    let Outline { whole, items, .. } = Outline::of(receipt);
    let mut page = Page::default();
    page.line(format!("### witness: {}\n", escaped(&whole.result)));
    let headline = escaped(&whole.headline);
    page.line(format!("{}: {headline}\n", inline_code(&whole.name)));
    for note in &whole.notes {
        page.line(format!("> {}\n", escaped(note)));
    }

    for group in by_group(&items) {
        if let Some(title) = &group[0].group {
            page.gap();
            page.line(format!("#### {}\n", escaped(title)));
        }
        for item in group {
            write_list_item(&mut page, item, "");
            for part in item.parts_needing_attention() {
                write_list_item(&mut page, part, "  ");
            }
        }
    }

    for item in &items {
        let has_room = page.size_in_bytes() < ROOM_FOR_EDITS;
        if item.needs_attention() && !item.diff.is_empty() && has_room {
            write_edit(&mut page, item);
        }
    }

    page.gap();
    page.line(format!("Receipt: {}", inline_code(&receipt.run_id)));
    page.into_text()
}

fn write_list_item(page: &mut Page, item: &OutlineItem, indent: &str) {
    let checkbox = match item.level {
        Level::Good => "[x] ",
        Level::Bad | Level::Unsure => "[ ] ",
        Level::Neutral => "",
    };
    let mut line = format!(
        "{indent}- {checkbox}**{}** {}: {}",
        escaped(&item.result),
        inline_code(&item.name),
        escaped(&item.headline)
    );
    if let Some(id) = &item.receipt_id {
        line += &format!(" ({})", inline_code(id));
    }
    page.line(line);
    for note in &item.notes {
        page.line(format!("{indent}  - {}", escaped(note)));
    }
}

fn write_edit(page: &mut Page, item: &OutlineItem) {
    let lines: Vec<String> = item.diff.lines().map(printable).collect();
    let fence = "`".repeat(SHORTEST_FENCE.max(longest_run_of_backticks(&item.diff) + 1));

    page.gap();
    page.line(format!("The edit tried at {}:\n", inline_code(&item.name)));
    page.line(format!("{fence}diff"));
    for line in lines.iter().take(MOST_EDIT_LINES) {
        page.line(line);
    }
    page.line(&fence);
    if lines.len() > MOST_EDIT_LINES {
        let left_out = count(lines.len() - MOST_EDIT_LINES, "more line");
        page.line(format!("\nand {left_out}"));
    }
}

fn longest_run_of_backticks(text: &str) -> usize {
    let runs = text.split(|letter| letter != '`');
    runs.map(str::len).max().unwrap_or(0)
}

fn inline_code(text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        if "\\`*_[]<>|~&!$@#".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
        // Hosts turn `@name` into a mention and `#1` into a link even behind a backslash. An
        // invisible joiner stops that.
        if matches!(letter, '@' | '#') {
            escaped += "&#8288;";
        }
    }
    escaped
}
