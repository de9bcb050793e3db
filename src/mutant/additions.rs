//! Patches that only add lines. Several of them can be made into one without the files at hand.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::patch::{CONTEXT, NO_LINE_END, quoted};
use crate::path::RepoPath;
use crate::syntax::SyntaxTree;

/// The additions to each file, by the two lines that name the file in a patch.
#[derive(Default)]
pub struct AddedLines(BTreeMap<String, FileAdditions>);

/// Lines count from 0, and keep their ends.
#[derive(Default)]
struct FileAdditions {
    context: BTreeMap<usize, String>,
    /// These texts go before each line.
    added: BTreeMap<usize, Vec<String>>,
}

impl AddedLines {
    pub fn add(&mut self, path: &RepoPath, file: &SyntaxTree, line: usize, text: &str) {
        let header = format!("--- {}\n+++ {}\n", quoted("a/", path), quoted("b/", path));
        let additions = self.0.entry(header).or_default();
        for near in line.saturating_sub(CONTEXT)..file.lines.count().min(line + CONTEXT) {
            let shown = file.lines.line(near).to_str_lossy().into_owned();
            additions.context.insert(near, shown);
        }
        additions.add(line, text);
    }

    /// Takes in a patch that [`Self::patch`] wrote. What is there already is not added twice.
    pub fn merge(&mut self, patch: &str) {
        let lines: Vec<&str> = patch.split_inclusive('\n').collect();
        let [old_name, new_name, body @ ..] = &lines[..] else {
            return;
        };
        let additions = self.0.entry(format!("{old_name}{new_name}")).or_default();
        let mut next_line = 0;
        for run in body.chunk_by(|one, next| one.starts_with('+') && next.starts_with('+')) {
            if let Some(numbers) = run[0].strip_prefix("@@ -") {
                let first = numbers.split(',').next().unwrap_or_default();
                next_line = first.parse::<usize>().unwrap_or(0).saturating_sub(1);
            } else if let Some(text) = run[0].strip_prefix(' ') {
                additions.context.insert(next_line, text.to_owned());
                next_line += 1;
            } else if run[0] == NO_LINE_END {
                let last = additions.context.entry(next_line.saturating_sub(1));
                last.or_default().pop();
            } else {
                let texts = run.iter().filter_map(|line| line.strip_prefix('+'));
                additions.add(next_line, &String::from_iter(texts));
            }
        }
    }

    pub fn patch(&self) -> String {
        let files = self.0.iter();
        String::from_iter(files.map(|(header, file)| format!("{header}{}", file.sections())))
    }
}

impl FileAdditions {
    fn add(&mut self, line: usize, text: &str) {
        let texts = self.added.entry(line).or_default();
        if !texts.iter().any(|other| other == text) {
            texts.push(text.to_owned());
        }
    }

    fn sections(&self) -> String {
        let numbers: Vec<usize> = self.context.keys().copied().collect();
        let (mut patch, mut added_above) = (String::new(), 0);
        for run in numbers.chunk_by(|one, next| one + 1 == *next) {
            let (first, mut body, mut added) = (run[0], String::new(), 0);
            for line in first..=first + run.len() {
                let texts = self.added.get(&line).into_iter().flatten();
                for text in texts.flat_map(|text| text.split_inclusive('\n')) {
                    body += &format!("+{text}");
                    added += 1;
                }
                match self.context.get(&line) {
                    Some(text) if text.ends_with('\n') => body += &format!(" {text}"),
                    Some(text) => body += &format!(" {text}\n{NO_LINE_END}"),
                    None => {}
                }
            }
            let (old, new) = (first + 1, first + 1 + added_above);
            patch += &format!(
                "@@ -{old},{} +{new},{} @@\n{body}",
                run.len(),
                run.len() + added
            );
            added_above += added;
        }
        patch
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{NoGrammar, Source};
    use crate::testing::{Sample, git};

    /// Returns the file after git has applied one patch, merged from a patch for each addition.
    fn applied(text: &str, additions: &[(usize, &str)]) -> String {
        let source = Source::parse(&NoGrammar, text.into());
        let mut merged = AddedLines::default();
        for (line, added) in additions {
            let mut one = AddedLines::default();
            one.add(&RepoPath::new("a b"), &source, *line, added);
            merged.merge(&one.patch());
        }
        let sample = Sample::new();
        let folder = sample.folder.path();
        std::fs::write(folder.join("a b"), text).unwrap();
        std::fs::write(folder.join("patch"), merged.patch()).unwrap();
        assert!(git(folder, &["apply", "--whitespace=nowarn", "patch"]));
        std::fs::read_to_string(folder.join("a b")).unwrap()
    }

    #[test]
    fn additions_near_and_far_make_one_patch() {
        let text = "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n";
        let additions = [
            (12, "end\n"),
            (0, "top\n"),
            (2, "a\n"),
            (2, "b\n"),
            (2, "a\n"),
        ];
        let wanted = "top\n0\n1\na\nb\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\nend\n";
        assert_eq!(applied(text, &additions), wanted);
    }

    #[test]
    fn line_ends_stay_as_they_are() {
        assert_eq!(
            applied("a\r\nb", &[(1, "x\r\n"), (0, "y\r\n")]),
            "y\r\na\r\nx\r\nb"
        );
    }
}
