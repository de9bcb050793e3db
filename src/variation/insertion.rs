//! Whole lines that are added to a test module.

use crate::syntax::{Source, Splice, TestFunction};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Insertion {
    /// The text goes before this line, which counts from 0.
    pub line: usize,
    pub text: String,
}

impl Insertion {
    /// `text` has `\n` for its line ends, and gets those of the module.
    pub fn at(module: &Source, line: usize, text: &str) -> Self {
        let text = if module.lines.line(0).ends_with(b"\r\n") {
            text.replace('\n', "\r\n")
        } else {
            text.to_owned()
        };
        Self { line, text }
    }

    /// Puts code next to a test, as far in as that is, with this many blank lines between them.
    pub fn beside(module: &Source, test: &TestFunction, code: &str, blank_lines: usize) -> Self {
        let first = module.lines.line(test.lines.start);
        let indent = &first[..first.len() - first.trim_ascii_start().len()];
        let code = indented(code, &String::from_utf8_lossy(indent));
        let gap = "\n".repeat(blank_lines);
        // Nothing can follow a last line that has no end, without a change to that line.
        if module.lines.line(test.lines.end - 1).ends_with(b"\n") {
            Self::at(module, test.lines.end, &format!("{gap}{code}\n"))
        } else {
            Self::at(module, test.lines.start, &format!("{code}\n{gap}"))
        }
    }

    pub fn splice(&self, module: &Source) -> Splice {
        let at = module.lines.start(self.line);
        Splice::new(at..at, self.text.clone())
    }
}

pub fn indented(code: &str, indent: &str) -> String {
    let lines = code.split('\n').map(|line| match line {
        "" => String::new(),
        _ => format!("{indent}{line}"),
    });
    Vec::from_iter(lines).join("\n")
}
