//! Workflow commands, which GitHub Actions shows as annotations.

use percent_encoding::{AsciiSet, CONTROLS};

use super::outline::{Item, Level, Outline};
use super::words::plain;

const IN_MESSAGE: &AsciiSet = &CONTROLS.add(b'%');
const IN_PROPERTY: &AsciiSet = &IN_MESSAGE.add(b':').add(b',');

pub fn render(outline: &Outline) -> String {
    let whole = &outline.whole;
    let receipt = whole.receipt_id.iter().map(|id| format!("receipt: {id}"));
    let summary = Item {
        level: Level::Aside,
        span: None,
        notes: whole.notes.iter().cloned().chain(receipt).collect(),
        ..whole.clone()
    };
    outline
        .findings()
        .iter()
        .chain([&summary])
        .map(annotation)
        .collect()
}

fn annotation(item: &Item) -> String {
    let command = match item.level {
        Level::Bad => "error",
        Level::Unsure => "warning",
        Level::Good | Level::Aside => "notice",
    };
    let title = escaped(&plain(&format!("witness: {}", item.result)), IN_PROPERTY);
    let (place, story) = match &item.span {
        Some(span) => (
            format!(
                "file={},line={},endLine={},",
                escaped(&span.path, IN_PROPERTY),
                span.start,
                span.end
            ),
            item.story(),
        ),
        None => (
            String::new(),
            format!("{}: {}", plain(&item.name), item.story()),
        ),
    };
    format!(
        "::{command} {place}title={title}::{}\n",
        escaped(&story, IN_MESSAGE)
    )
}

/// The runner decodes only these escapes, so letters outside ASCII stay as they are.
fn escaped(text: &str, set: &'static AsciiSet) -> String {
    let shown = |letter: char| match letter.to_string() {
        text if letter.is_ascii() => percent_encoding::utf8_percent_encode(&text, set).to_string(),
        text => text,
    };
    text.chars().map(shown).collect()
}
