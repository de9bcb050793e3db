//! Unified diffs that `git apply` takes.

use std::fmt::Write;

use bstr::ByteSlice;

use crate::change::changed_runs;
use crate::path::RepoPath;

const CONTEXT: usize = 3;

/// `None` stands for a file that does not exist. Bytes that are not UTF-8 are replaced, as JSON cannot hold them.
pub fn patch(path: &RepoPath, before: Option<&[u8]>, after: Option<&[u8]>) -> String {
    let [old, new] = [before, after].map(|text| {
        text.unwrap_or_default()
            .lines_with_terminator()
            .collect::<Vec<_>>()
    });
    let runs = changed_runs(&old, &new);
    if runs.is_empty() {
        return String::new();
    }
    let name = |side: &str, text: Option<&[u8]>| {
        text.map_or_else(|| "/dev/null".to_owned(), |_| quoted(side, path))
    };
    let mut patch = format!("--- {}\n+++ {}\n", name("a/", before), name("b/", after));
    for near in runs.chunk_by(|one, next| next.0.start - one.0.end <= 2 * CONTEXT) {
        let (first, last) = (&near[0], &near[near.len() - 1]);
        let (above, below) = (
            first.0.start.min(CONTEXT),
            (old.len() - last.0.end).min(CONTEXT),
        );
        let span = |start: usize, end: usize| {
            let count = end - start + above + below;
            format!("{},{count}", start - above + usize::from(count > 0))
        };
        let _ = writeln!(
            patch,
            "@@ -{} +{} @@",
            span(first.0.start, last.0.end),
            span(first.1.start, last.1.end)
        );
        let mut done = first.0.start - above;
        for (removed, added) in near {
            push(&mut patch, ' ', &old[done..removed.start]);
            push(&mut patch, '-', &old[removed.clone()]);
            push(&mut patch, '+', &new[added.clone()]);
            done = removed.end;
        }
        push(&mut patch, ' ', &old[done..done + below]);
    }
    patch
}

fn push(patch: &mut String, mark: char, lines: &[&[u8]]) {
    for line in lines {
        let ending = if line.ends_with(b"\n") {
            ""
        } else {
            "\n\\ No newline at end of file\n"
        };
        let _ = write!(patch, "{mark}{}{ending}", line.as_bstr());
    }
}

/// As git writes a name that holds anything unusual.
fn quoted(side: &str, path: &RepoPath) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    if path.bytes().iter().all(is_plain) {
        return format!("{side}{path}");
    }
    let escape = |byte: &u8| {
        if is_plain(byte) || *byte == b' ' {
            char::from(*byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    format!(
        "\"{side}{}\"",
        path.bytes().iter().map(escape).collect::<String>()
    )
}
