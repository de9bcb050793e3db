//! Tests that users' text is safe in each format, and of what only one format does.

use super::*;
use crate::grade::{Cause, Outcome, SkipReason, Unit};
use crate::receipt::{Body, CommitReceipt, Secrets, Skipped, Span};
use crate::words;

const STORED: &[u8] = include_bytes!("../../fixtures/stored/v1/commit.json");
/// This holds something that each format would take for markup.
const ODD: &str = "a, b: <x> & `%0A` @me\n::error::\u{1b}[2J]]>";

/// Renders the stored receipt of a commit, after this edit.
fn rendered(format: Format, edit: impl FnOnce(&mut CommitReceipt)) -> String {
    let mut receipt = Sealed::open(STORED, "").unwrap().receipt;
    let Body::Commit(commit) = &mut receipt.body else {
        panic!("not a commit's receipt")
    };
    edit(commit);
    let sealed = Sealed::seal(&receipt, &Secrets::default()).unwrap();
    render(&sealed, format).unwrap()
}

fn with_odd_text(format: Format) -> String {
    let odd_line = ODD.replace('\n', " ");
    rendered(format, |receipt| {
        receipt.subject = ODD.into();
        for row in &mut receipt.rows {
            row.span.path = ODD.into();
            row.killed_by = vec![ODD.into()];
            row.function = Some(ODD.into());
            row.diff = format!("--- a/a\n+++ b/a\n@@ -1,1 +1,1 @@\n-```\n+{odd_line}\n");
        }
    })
}

#[test]
fn users_text_cannot_drive_a_terminal_or_start_a_workflow_command() {
    for format in [
        Format::Text,
        Format::Markdown,
        Format::Html,
        Format::Github,
        Format::Junit,
        Format::Sarif,
    ] {
        let text = with_odd_text(format);
        assert!(
            !text.contains("\u{1b}[2J") && !text.contains("\n::error::"),
            "{text}"
        );
    }
}

#[test]
fn users_text_stays_text_in_each_markup() {
    let html = with_odd_text(Format::Html);
    assert!(html.contains("&lt;x&gt; &amp;") && !html.contains("<x>"));
    let markdown = with_odd_text(Format::Markdown);
    assert!(
        markdown.contains("#### `` a, b: <x> & `%0A` @me"),
        "{markdown}"
    );
    assert!(
        markdown.contains("a, b: `<x>` `&` `%0A` `@me`"),
        "{markdown}"
    );
    assert!(markdown.contains("\n  ````diff\n"));
    assert!(
        with_odd_text(Format::Github)
            .starts_with("::error file=a%2C b%3A <x> & `%250A` @me%0A%3A%3Aerror")
    );
    assert!(with_odd_text(Format::Sarif).contains("\"a%2C%20b%3A%20%3Cx%3E"));
    let junit = with_odd_text(Format::Junit);
    let cases = roxmltree::Document::parse(&junit).unwrap();
    assert!(
        cases
            .descendants()
            .any(|case| case.attribute("classname") == Some(&words::printable(ODD)))
    );
}

#[test]
fn the_page_marks_each_hunk_above_its_first_changed_line() {
    let html = rendered(Format::Html, |_| {});
    let change = html.split("The change").nth(1).unwrap();
    assert!(
        change.contains("survived</span></td></tr><tr class=\"removed\">"),
        "{change}"
    );
}

#[test]
fn gzkit_gets_only_its_own_units_and_outcomes() {
    let line = rendered(Format::Gzkit, |receipt| {
        let row = &mut receipt.rows[0];
        row.unit = Unit::Placebo;
        row.outcome = Outcome::Inconclusive;
        row.cause = Some(Cause::Broken);
    });
    let hunk = &serde_json::from_str::<serde_json::Value>(&line).unwrap()["hunks"][0];
    assert_eq!([&hunk["unit"], &hunk["outcome"]], ["statement", "invalid"]);
    assert!(line.starts_with("{\"commit\":"));
    assert!(hunk["reason"].as_str().unwrap().starts_with("placebo"));
}

#[test]
fn a_comment_stays_under_the_limit_and_keeps_each_kind_of_entry() {
    let long = "é_ ".repeat(2000);
    let comment = rendered(Format::Markdown, |receipt| {
        let waiver = Skipped {
            span: Span::top_of(&long),
            reason: SkipReason::Waived,
            note: Some(long.clone()),
        };
        receipt.skipped = vec![waiver; 100];
        receipt.left_out.excluded = vec![long.clone(); 100];
        (receipt.subject, receipt.detail) = (long.clone(), long.clone());
        receipt.notes = vec![long.clone(); 100];
        receipt.rerun = Some("witness --base main".to_owned());
        let mut rows = Vec::new();
        for (number, mut row) in receipt.rows.iter().cloned().cycle().take(300).enumerate() {
            row.function = Some(format!("{number}{long}"));
            row.killed_by = vec![long.clone()];
            row.diff = format!(
                "--- a/a\n+++ b/a\n@@ -1,9 +1,0 @@\n{}",
                format!("-{long}\n").repeat(9)
            );
            if number % 3 == 0 {
                row.outcome = Outcome::Inconclusive;
            }
            rows.push(row);
        }
        receipt.rows = rows;
    });
    assert!(comment.len() < 65_000, "{}", comment.len());
    for part in [
        "**survived**",
        "**inconclusive**",
        "**waived**",
        "excluded:",
        "**killed**",
        "more, which",
    ] {
        assert!(comment.contains(part), "{part}");
    }
    assert!(comment.ends_with("```sh\nwitness --base main\n```\n"));
}
