//! Writes unified diffs that `git apply` takes.
//!
//! They are made from the same diff as hunks are, so that a revert is shown as its hunk was cut.
//! `diffy` writes only a diff of its own making, which picks other lines now and then.

use bstr::ByteSlice;

use crate::change::{ChangedRun, changed_runs};
use crate::path::RepoPath;
use crate::syntax::LineRange;

/// This many unchanged lines are shown on each side of a change.
pub const CONTEXT: usize = 3;
pub const NO_LINE_END: &str = "\\ No newline at end of file\n";

/// `None` stands for a file that does not exist. Bytes that are not UTF-8 are replaced, as JSON
/// cannot hold them.
pub fn patch(path: &RepoPath, before: Option<&[u8]>, after: Option<&[u8]>) -> String {
    let old = lines_of(before);
    let new = lines_of(after);
    let runs = changed_runs(&old, &new);
    if runs.is_empty() {
        return String::new();
    }
    let name = |prefix: &str, text: Option<&[u8]>| match text {
        Some(_) => quoted(prefix, path),
        None => "/dev/null".to_owned(),
    };
    let mut patch = format!("--- {}\n+++ {}\n", name("a/", before), name("b/", after));
    let share_context =
        |one: &ChangedRun, next: &ChangedRun| next.old.start - one.old.end <= 2 * CONTEXT;
    for neighbours in runs.chunk_by(share_context) {
        patch += &section(neighbours, &old, &new);
    }
    patch
}

fn lines_of(text: Option<&[u8]>) -> Vec<&[u8]> {
    text.unwrap_or_default().lines_with_terminator().collect()
}

/// Returns one `@@` line, and these runs with their context.
fn section(runs: &[ChangedRun], old: &[&[u8]], new: &[&[u8]]) -> String {
    let changed = runs[0].through(&runs[runs.len() - 1]);
    let above = changed.old.start.min(CONTEXT);
    let below = (old.len() - changed.old.end).min(CONTEXT);
    let old_shown = changed.old.start - above..changed.old.end + below;
    let new_shown = changed.new.start - above..changed.new.end + below;

    let mut text = format!("@@ -{} +{} @@\n", span(&old_shown), span(&new_shown));
    let mut next_line = old_shown.start;
    for run in runs {
        push_lines(&mut text, ' ', &old[next_line..run.old.start]);
        push_lines(&mut text, '-', &old[run.old.clone()]);
        push_lines(&mut text, '+', &new[run.new.clone()]);
        next_line = run.old.end;
    }
    push_lines(&mut text, ' ', &old[next_line..old_shown.end]);
    text
}

/// Lines count from 1 here, and an empty range is known by the line before it.
fn span(lines: &LineRange) -> String {
    if lines.is_empty() {
        return format!("{},0", lines.start);
    }
    format!("{},{}", lines.start + 1, lines.len())
}

fn push_lines(text: &mut String, mark: char, lines: &[&[u8]]) {
    for line in lines {
        text.push(mark);
        text.push_str(&line.to_str_lossy());
        if !line.ends_with(b"\n") {
            text.push('\n');
            text.push_str(NO_LINE_END);
        }
    }
}

/// Writes a path as git does, which quotes one that holds anything unusual.
pub fn quoted(prefix: &str, path: &RepoPath) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    if path.bytes().iter().all(is_plain) {
        return format!("{prefix}{path}");
    }
    let mut escaped = String::new();
    for byte in path.bytes() {
        if is_plain(byte) || *byte == b' ' {
            escaped.push(char::from(*byte));
        } else {
            escaped += &format!("\\{byte:03o}");
        }
    }
    format!("\"{prefix}{escaped}\"")
}
