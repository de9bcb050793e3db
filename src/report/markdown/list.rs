//! Writes lists of results, each within its share of the size that a host allows a comment.

use super::markup::{block, code, prose};
use crate::report::diff::{self, DiffLineKind};
use crate::report::excerpt::excerpt;
use crate::report::outline::{Level, OutlineItem};
use crate::report::page::Page;
use crate::words::brief;

const MOST_FILES: usize = 3;
const LONGEST_LINE: usize = 160;

/// One entry of a list. Each form is whole lines.
pub struct ListEntry {
    pub full: String,
    /// This is written once the list is long.
    pub short: String,
}

impl ListEntry {
    pub fn of_sentence(sentence: &str) -> Self {
        let line = format!("- {}\n", prose(sentence));
        Self {
            full: line.clone(),
            short: line,
        }
    }

    pub fn of_item(item: &OutlineItem) -> Self {
        let short = first_line(item, "");
        let mut full = short.clone();
        if item.needs_attention() {
            full += &edit(&item.diff, "  ");
        }
        if !item.example.is_empty() {
            full += &block("text", &item.example, "  ");
        }
        for note in &item.notes {
            full += &format!("  - {}\n", prose(note));
        }
        for part in item.parts_needing_attention() {
            full += &first_line(part, "  ");
        }
        Self { full, short }
    }

    pub fn under_heading(self, heading: &str) -> Self {
        Self {
            full: format!("\n{heading}\n\n{}", self.full),
            short: format!("\n{heading}\n\n{}", self.short),
        }
    }
}

/// Writes no more than `room` bytes of entries. The first two thirds of that are for full ones.
pub fn write_list(page: &mut Page, entries: &[ListEntry], room: usize) {
    let fits_whole = entries.iter().map(|entry| entry.full.len()).sum::<usize>() <= room;
    let mut text = String::new();
    for (written, entry) in entries.iter().enumerate() {
        if fits_whole || 3 * (text.len() + entry.full.len()) <= 2 * room {
            text += &entry.full;
        } else if text.len() + entry.short.len() <= room {
            text += &entry.short;
        } else {
            text += &format!(
                "- and {} more, which the receipt lists\n",
                entries.len() - written
            );
            break;
        }
    }
    if !text.is_empty() {
        page.gap();
        page.line(text.trim());
    }
}

fn first_line(item: &OutlineItem, indent: &str) -> String {
    let checkbox = match item.level {
        Level::Good => "[x] ",
        Level::Bad | Level::Unsure => "[ ] ",
        Level::Neutral => "",
    };
    let receipt = match &item.receipt_id {
        Some(id) => format!(" ({})", code(id)),
        None => String::new(),
    };
    let (result, name, headline) = (&item.result, code(&item.name), prose(&item.headline));
    format!("{indent}- {checkbox}**{result}** {name}: {headline}{receipt}\n")
}

/// Returns the lines of a patch that matter, as a block. There is none for an empty patch.
pub fn edit(patch: &str, indent: &str) -> String {
    let files = diff::parse(patch);
    let mut lines = Vec::new();
    for file in files.iter().take(MOST_FILES) {
        if files.len() > 1 {
            lines.push(format!("@@ {} @@", brief(&file.path, LONGEST_LINE)));
        }
        for line in excerpt(&file.lines) {
            let sign = match line.kind {
                DiffLineKind::Same => " ",
                DiffLineKind::Removed => "-",
                DiffLineKind::Added => "+",
                DiffLineKind::Gap => "...",
            };
            lines.push(format!("{sign}{}", brief(line.text, LONGEST_LINE)));
        }
    }
    if files.len() > MOST_FILES {
        lines.push("...".to_owned());
    }
    if lines.is_empty() {
        return String::new();
    }
    block("diff", &lines, indent)
}
