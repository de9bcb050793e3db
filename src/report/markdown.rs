//! A checklist for a ticket or a pull request.

use super::outline::{Item, Level, Outline};
use super::text::Page;
use super::words::{count, plain};

/// Hosts refuse a comment of more than about 65,000 characters, so edits are left out past this length.
const ROOM_FOR_EDITS: usize = 40_000;
const MOST_EDIT_LINES: usize = 40;

pub fn render(outline: &Outline) -> String {
    let (mut page, whole) = (Page::default(), &outline.whole);
    page.line(format_args!("### witness: {}\n", escaped(&whole.result)));
    page.line(format_args!(
        "{}: {}\n",
        code(&whole.name),
        escaped(&whole.headline)
    ));
    whole
        .notes
        .iter()
        .for_each(|note| page.line(format_args!("> {}\n", escaped(note))));
    for item in &outline.items {
        entry(&mut page, item, "");
        item.parts
            .iter()
            .filter(|part| part.needs_attention())
            .for_each(|part| entry(&mut page, part, "  "));
    }
    for item in outline
        .items
        .iter()
        .filter(|item| item.needs_attention() && !item.diff.is_empty())
    {
        if page.0.len() < ROOM_FOR_EDITS {
            edit(&mut page, item);
        }
    }
    page.gap();
    whole
        .receipt_id
        .iter()
        .for_each(|id| page.line(format_args!("Receipt: {}", code(id))));
    page.0
}

fn entry(page: &mut Page, item: &Item, indent: &str) {
    let tick = match item.level {
        Level::Good => "[x] ",
        Level::Bad | Level::Unsure => "[ ] ",
        Level::Aside => "",
    };
    let receipt = item
        .receipt_id
        .as_ref()
        .map(|id| format!(" ({})", code(id)))
        .unwrap_or_default();
    let (result, name, headline) = (
        escaped(&item.result),
        code(&item.name),
        escaped(&item.headline),
    );
    page.line(format_args!(
        "{indent}- {tick}**{result}** {name}: {headline}{receipt}"
    ));
    item.notes
        .iter()
        .for_each(|note| page.line(format_args!("{indent}  - {}", escaped(note))));
}

fn edit(page: &mut Page, item: &Item) {
    let lines: Vec<String> = item.diff.lines().map(plain).collect();
    let fence = "`".repeat(longest_backticks(&item.diff).max(2) + 1);
    page.gap();
    page.line(format_args!(
        "The edit tried at {}:\n\n{fence}diff",
        code(&item.name)
    ));
    lines
        .iter()
        .take(MOST_EDIT_LINES)
        .for_each(|line| page.line(line));
    page.line(&fence);
    if lines.len() > MOST_EDIT_LINES {
        page.line(format_args!(
            "\nand {}",
            count(lines.len() - MOST_EDIT_LINES, "more line")
        ));
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

fn code(text: &str) -> String {
    let (fence, pad) = (
        "`".repeat(longest_backticks(text) + 1),
        if text.contains('`') { " " } else { "" },
    );
    format!("{fence}{pad}{}{pad}{fence}", plain(text))
}

/// Hosts turn `@name` and `#1` into a mention and a link even behind a backslash; an invisible joiner stops that.
fn escaped(text: &str) -> String {
    let shown = |letter: char| match letter {
        '@' | '#' => format!("\\{letter}&#8288;"),
        _ if "\\`*_[]<>|~&!$".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    plain(text).chars().map(shown).collect()
}
