//! Counts, lists and places as phrases, and users' text made safe to show.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::receipt::Span;

static WHOLE_ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b([0-9a-f]{12})([0-9a-f]{28}|[0-9a-f]{52})\b").expect("a fixed pattern")
});

/// Cuts each whole id of a commit down to its start.
pub fn with_short_ids(text: &str) -> String {
    WHOLE_ID.replace_all(text, "$1").into_owned()
}

/// Returns `1 hunk` or `2 hunks`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Returns a phrase such as `3 driven` for each name.
pub fn tallies(counts: &BTreeMap<String, usize>) -> Vec<String> {
    counts
        .iter()
        .map(|(name, number)| format!("{number} {name}"))
        .collect()
}

/// Returns the first few names, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    match names {
        [] => "none".to_owned(),
        [first, second, third, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second}, {third} and {} more", rest.len())
        }
        all => all.join(", "),
    }
}

/// Returns `path:line`, or `path:start-end`.
pub fn place(span: &Span) -> String {
    if span.start == span.end {
        format!("{}:{}", span.path, span.start)
    } else {
        span.label()
    }
}

/// Cuts the fraction of a second and the zone from a receipt's timestamp.
pub fn to_the_second(timestamp: &str) -> &str {
    let length = "2000-01-01T00:00:00".len();
    timestamp.get(..length).unwrap_or_default()
}

/// Returns text from a repository or a test, with nothing in it that a terminal would obey or
/// that would reorder a line.
pub fn printable(text: &str) -> String {
    const BYTE_ORDER_MARK: char = '\u{feff}';

    let mut shown = String::new();
    for letter in text.chars() {
        match letter {
            '\t' => shown += "    ",
            BYTE_ORDER_MARK => {}
            _ if needs_escape(letter) => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown
}

fn needs_escape(letter: char) -> bool {
    let changes_direction = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_illegal_in_xml = matches!(letter, '\u{fffe}' | '\u{ffff}');
    letter.is_control() || changes_direction || is_illegal_in_xml
}

/// Returns the start of a text's first line, made printable.
pub fn brief(text: &str, most_letters: usize) -> String {
    let line = printable(text.lines().next().unwrap_or_default());
    if line.chars().count() <= most_letters {
        return line;
    }
    let start: String = line.chars().take(most_letters).collect();
    start + "..."
}
