//! Reads a receipt's patch back into numbered lines.

use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Same,
    Removed,
    Added,
    /// Lines that the patch leaves out.
    Gap,
}

#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub mark: Mark,
    /// On each side, the number of this line or, if it is not on that side, of the next.
    pub old: usize,
    pub new: usize,
    pub text: &'a str,
}

#[derive(Clone, Debug)]
pub struct FileDiff<'a> {
    pub path: String,
    pub lines: Vec<Line<'a>>,
}

pub fn parse(patch: &str) -> Vec<FileDiff<'_>> {
    let mut files: Vec<FileDiff> = Vec::new();
    // The next line's number on each side, and how many the hunk still holds.
    let (mut old, mut new) = ((0, 0), (0, 0));
    for line in patch.split_terminator('\n') {
        let (head, text) = line.split_at_checked(1).unwrap_or_default();
        let mark = match head {
            "\\" => continue,
            _ if old.1 + new.1 == 0 => {
                match (line.split_at_checked(4), files.last_mut()) {
                    (Some(("--- ", name)), _) => files.push(FileDiff {
                        path: unquoted(name),
                        lines: Vec::new(),
                    }),
                    (Some(("+++ ", name)), Some(file)) if name != "/dev/null" => {
                        file.path = unquoted(name)
                    }
                    (_, Some(file)) if line.starts_with("@@ ") => {
                        let numbers: Vec<usize> = line
                            .split(|letter: char| !letter.is_ascii_digit())
                            .filter_map(|number| number.parse::<u32>().ok())
                            .map(|number| number as usize)
                            .collect();
                        let &[a, b, c, d] = &numbers[..] else {
                            continue;
                        };
                        (old, new) = ((a, b), (c, d));
                        file.lines.extend((!file.lines.is_empty()).then_some(Line {
                            mark: Mark::Gap,
                            old: a,
                            new: c,
                            text: "",
                        }));
                    }
                    _ => {}
                }
                continue;
            }
            "-" => Mark::Removed,
            "+" => Mark::Added,
            _ => Mark::Same,
        };
        if let Some(file) = files.last_mut() {
            file.lines.push(Line {
                mark,
                old: old.0,
                new: new.0,
                text: text.trim_end_matches('\r'),
            });
        }
        for (side, _) in [(&mut old, Mark::Added), (&mut new, Mark::Removed)]
            .into_iter()
            .filter(|(_, other)| mark != *other)
        {
            *side = (side.0 + 1, side.1.saturating_sub(1));
        }
    }
    files
}

fn unquoted(name: &str) -> String {
    let mut rest = name
        .trim_matches('"')
        .get(2..)
        .unwrap_or_default()
        .as_bytes();
    let mut bytes = Vec::new();
    while let [first, after @ ..] = rest {
        let escaped = after
            .get(..3)
            .filter(|_| *first == b'\\')
            .and_then(|digits| u8::from_str_radix(digits.to_str().ok()?, 8).ok());
        bytes.push(escaped.unwrap_or(*first));
        rest = &after[if escaped.is_some() { 3 } else { 0 }..];
    }
    bytes.to_str_lossy().into_owned()
}
