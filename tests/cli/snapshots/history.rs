//! Makes a repository of two commits from a file in `histories`.
//!
//! There, `=== PATH` opens a file. As in a diff, a line that starts with `-` is only in the first
//! commit, one with `+` is only in the second, and one with a space is in both.

use std::fs;

use crate::support::{ROOT, Repo};

/// The dates are fixed, so that the commit ids are the same on each run.
pub const COMMIT: &str = "export GIT_{AUTHOR,COMMITTER}_DATE=2026-01-01T12:00:00Z; \
    git add -A; git commit -q -m Change";

pub fn history(name: &str) -> Repo {
    let path = format!("{ROOT}/tests/cli/snapshots/histories/{name}.txt");
    let text = fs::read_to_string(path).unwrap();
    let mut repo = Repo::new();
    for mark in ['-', '+'] {
        repo = repo.write(&files(&text, mark));
        repo.ok(COMMIT);
    }
    repo
}

/// Returns the path and text of each file in the commit whose own lines start with `mark`.
fn files(history: &str, mark: char) -> Vec<(&str, String)> {
    let mut files = Vec::new();
    for section in history.split("=== ").skip(1) {
        let (path, lines) = section.split_once('\n').unwrap();
        let text: String = lines
            .split_inclusive('\n')
            .filter_map(|line| line.strip_prefix([' ', mark]))
            .collect();
        if !text.is_empty() {
            files.push((path, text));
        }
    }
    files
}
