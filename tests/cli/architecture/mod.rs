//! Holds the source to what `docs/architecture.md` says of it.

mod languages;
mod layers;
mod style;

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::ROOT;

/// One Rust file of the product.
struct SourceFile {
    /// This is relative to `src`.
    path: PathBuf,
    /// This is the text above the file's own tests.
    code: String,
}

impl SourceFile {
    /// Returns the name of the top-level module that it belongs to.
    fn module(&self) -> &str {
        let first = self.path.iter().next().unwrap().to_str().unwrap();
        first.trim_end_matches(".rs")
    }

    /// Returns each line in which the pattern is found, with its place.
    fn lines_with(&self, pattern: &Regex) -> Vec<String> {
        let describe = |found: regex::Match| {
            let number = self.code[..found.start()].matches('\n').count();
            let line = self.code.lines().nth(number).unwrap().trim();
            format!("src/{}:{}: {line}", self.path.display(), number + 1)
        };
        pattern.find_iter(&self.code).map(describe).collect()
    }
}

fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    entries.into_iter().map(|entry| entry.unwrap().into_path())
}

/// Returns the files of `src`, but for those that only serve tests and fuzzing.
fn source_files() -> Vec<SourceFile> {
    let root = Path::new(ROOT).join("src");
    let is_for_tests = Regex::new(r"tests(/|\.rs$)|^(testing|fuzz)\b").unwrap();
    let own_tests = Regex::new(r"(?s)#\[cfg\(test\)\]\nmod \w+ \{.*").unwrap();
    let mut files = Vec::new();
    for file in files_below(&root) {
        let path = file.strip_prefix(&root).unwrap().to_owned();
        let name = path.to_str().unwrap();
        if name.ends_with(".rs") && !is_for_tests.is_match(name) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = own_tests.replace(&text, "").into_owned();
            files.push(SourceFile { path, code });
        }
    }
    assert!(files.len() > 100, "the source was not found");
    files
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
