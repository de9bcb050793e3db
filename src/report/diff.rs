//! Reads a receipt's patch back into numbered lines.
//!
//! The reader never refuses a patch. Masking a secret that ends with a line break joins two lines
//! of the patch, so a hunk may hold fewer lines than its header says. `diffy` drops such a file.

use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffLineKind {
    Same,
    Removed,
    Added,
    /// It stands for lines that are left out.
    Gap,
}

/// A line of a patch. On a side that lacks the line, its number is that of the next line.
#[derive(Clone, Copy, Debug)]
pub struct DiffLine<'a> {
    pub kind: DiffLineKind,
    pub old_number: usize,
    pub new_number: usize,
    pub text: &'a str,
}

impl DiffLine<'_> {
    pub const GAP: Self = Self {
        kind: DiffLineKind::Gap,
        old_number: 0,
        new_number: 0,
        text: "",
    };

    pub fn is_changed(&self) -> bool {
        matches!(self.kind, DiffLineKind::Removed | DiffLineKind::Added)
    }
}

#[derive(Clone, Debug)]
pub struct FileDiff<'a> {
    pub path: String,
    pub lines: Vec<DiffLine<'a>>,
}

pub fn parse(patch: &str) -> Vec<FileDiff<'_>> {
    let mut reader = PatchReader::default();
    for line in patch.split_terminator('\n') {
        let is_no_newline_remark = line.starts_with('\\');
        if is_no_newline_remark {
            continue;
        }
        if reader.is_inside_hunk() {
            reader.read_hunk_line(line);
        } else {
            reader.read_header(line);
        }
    }
    reader.files
}

#[derive(Default)]
struct PatchReader<'a> {
    files: Vec<FileDiff<'a>>,
    old: HunkSide,
    new: HunkSide,
}

/// How far the reader has come on one side of a hunk.
#[derive(Default)]
struct HunkSide {
    next_number: usize,
    lines_left: usize,
}

impl HunkSide {
    fn new(start: u32, length: u32) -> Self {
        Self {
            next_number: start as usize,
            lines_left: length as usize,
        }
    }

    fn advance(&mut self) {
        self.next_number += 1;
        self.lines_left = self.lines_left.saturating_sub(1);
    }
}

impl<'a> PatchReader<'a> {
    fn is_inside_hunk(&self) -> bool {
        self.old.lines_left > 0 || self.new.lines_left > 0
    }

    fn read_header(&mut self, line: &str) {
        if let Some(name) = line.strip_prefix("--- ") {
            self.files.push(FileDiff {
                path: path_in_header(name),
                lines: Vec::new(),
            });
            return;
        }
        let Some(file) = self.files.last_mut() else {
            return;
        };
        if let Some(name) = line.strip_prefix("+++ ") {
            if name != "/dev/null" {
                file.path = path_in_header(name);
            }
        } else if let Some((old, new)) = sides_in_hunk_header(line) {
            if !file.lines.is_empty() {
                file.lines.push(DiffLine {
                    old_number: old.next_number,
                    new_number: new.next_number,
                    ..DiffLine::GAP
                });
            }
            self.old = old;
            self.new = new;
        }
    }

    fn read_hunk_line(&mut self, line: &'a str) {
        let (sign, text) = line.split_at_checked(1).unwrap_or_default();
        let kind = match sign {
            "-" => DiffLineKind::Removed,
            "+" => DiffLineKind::Added,
            _ => DiffLineKind::Same,
        };
        if let Some(file) = self.files.last_mut() {
            file.lines.push(DiffLine {
                kind,
                old_number: self.old.next_number,
                new_number: self.new.next_number,
                text: text.trim_end_matches('\r'),
            });
        }
        if kind != DiffLineKind::Added {
            self.old.advance();
        }
        if kind != DiffLineKind::Removed {
            self.new.advance();
        }
    }
}

/// Reads a line such as `@@ -1,7 +1,8 @@`.
fn sides_in_hunk_header(line: &str) -> Option<(HunkSide, HunkSide)> {
    let numbers: Vec<u32> = line
        .strip_prefix("@@ ")?
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect();
    let [old_start, old_length, new_start, new_length] = numbers[..] else {
        return None;
    };
    Some((
        HunkSide::new(old_start, old_length),
        HunkSide::new(new_start, new_length),
    ))
}

/// Takes the quotes, the leading `a/` or `b/`, and the octal escapes out of a file's name.
fn path_in_header(name: &str) -> String {
    let escaped = name.trim_matches('"').get(2..).unwrap_or_default();
    let mut rest = escaped.as_bytes();
    let mut path = Vec::new();
    while let Some((&first, after)) = rest.split_first() {
        if let Some((byte, after_escape)) = split_octal_escape(rest) {
            path.push(byte);
            rest = after_escape;
        } else {
            path.push(first);
            rest = after;
        }
    }
    path.to_str_lossy().into_owned()
}

/// If the text opens with an escape such as `\303`, returns its byte and the text after it.
fn split_octal_escape(text: &[u8]) -> Option<(u8, &[u8])> {
    let (digits, rest) = text.strip_prefix(b"\\")?.split_at_checked(3)?;
    let byte = u8::from_str_radix(digits.to_str().ok()?, 8).ok()?;
    Some((byte, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::receipt::Secrets;

    #[test]
    fn lines_are_numbered_on_both_sides_with_a_gap_between_hunks() {
        let patch = "--- \"a/\\303\\251\"\n+++ /dev/null\n\
                     @@ -1,2 +1,1 @@\n--- a\r\n b\n@@ -9,0 +8,1 @@\n+c\n\\ No newline\n";
        let files = parse(patch);
        assert_eq!(files.len(), 1);
        assert_eq!(files[0].path, "é");

        let lines = files[0].lines.iter();
        let lines: Vec<_> = lines
            .map(|line| (line.kind, line.old_number, line.new_number, line.text))
            .collect();
        assert_eq!(
            lines,
            [
                (DiffLineKind::Removed, 1, 1, "-- a"),
                (DiffLineKind::Same, 2, 1, "b"),
                (DiffLineKind::Gap, 9, 8, ""),
                (DiffLineKind::Added, 9, 8, "c"),
            ]
        );
    }

    #[test]
    fn a_patch_is_still_shown_after_masking_has_joined_two_of_its_lines() {
        let secrets = Secrets::of([("API_TOKEN".into(), "hunter2hunter2\n".into())]);
        let patch = "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n-old\n+new\n hunter2hunter2\n end\n";
        let masked = secrets.mask_text(patch);

        let files = parse(&masked);
        let texts: Vec<&str> = files[0].lines.iter().map(|line| line.text).collect();
        assert_eq!(texts, ["old", "new", "[masked] end"]);
    }
}
