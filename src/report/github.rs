//! Workflow commands, which GitHub Actions shows as annotations.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::outline::{Level, Outline, OutlineItem};
use crate::receipt::Receipt;
use crate::words::printable;

const ESCAPED_IN_MESSAGE: &AsciiSet = &CONTROLS.add(b'%');
const ESCAPED_IN_PROPERTY: &AsciiSet = &ESCAPED_IN_MESSAGE.add(b':').add(b',');

pub fn render(receipt: &Receipt) -> String {
    let outline = Outline::of(receipt);
    let mut items = outline.needing_attention();

    let mut summary = OutlineItem {
        level: Level::Neutral,
        span: None,
        ..outline.whole
    };
    for sentence in outline.left_out {
        if !summary.notes.contains(&sentence) {
            summary.notes.push(sentence);
        }
    }
    summary.notes.push(format!("receipt: {}", receipt.run_id));
    items.push(summary);

    let fails = receipt.exit_status != 0;
    items.iter().map(|item| annotation(item, fails)).collect()
}

/// Nothing is an error in a run that passes.
fn annotation(item: &OutlineItem, run_fails: bool) -> String {
    let command = match item.level {
        Level::Bad if run_fails => "error",
        Level::Bad | Level::Unsure => "warning",
        Level::Good | Level::Neutral => "notice",
    };
    let mut properties = String::new();
    let mut message = item.description();
    if let Some(span) = &item.span {
        let file = escaped(&span.path, ESCAPED_IN_PROPERTY);
        properties += &format!("file={file},line={},endLine={},", span.start, span.end);
    } else {
        message = format!("{}: {message}", printable(&item.name));
    }
    let title = printable(&format!("witness: {}", item.result));
    properties += &format!("title={}", escaped(&title, ESCAPED_IN_PROPERTY));

    let message = escaped(&message, ESCAPED_IN_MESSAGE);
    format!("::{command} {properties}::{message}\n")
}

/// GitHub decodes only the escapes of these sets, so letters outside ASCII stay as they are.
fn escaped(text: &str, set: &'static AsciiSet) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if letter.is_ascii() {
            escaped.extend(utf8_percent_encode(&letter.to_string(), set));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}
